#!/usr/bin/env bats
# The sites any and any-sge, and MockGrow
# The jobs expand their own variables.
# shellcheck disable=SC2016

load ../support/helpers

# job COMMAND OPTIONS...: runs it, and prints its output.
job() { sbatch -QW -o out "${@:2}" --wrap "$1" && cat out; }

# starts OPTIONS...: a simulated job starts at once, and is then cancelled.
starts() {
    local id
    id=$(sbatch --parsable "$@" --wrap true)
    same "$*: $(squeue -hj "$id" -o %T | sort -u)" "$*: RUNNING"
    scancel "$id"
}

# places EXPECTED OPTIONS...: a simulated job starts at once in that queue instance, with those slots.
places() {
    local id
    id=$(qsub -terse -b y "${@:2}" true)
    same "${*:2}: $(qstat | awk 'NR > 2 { print $5, $8, $9 }')" "${*:2}: r $1"
    qdel "$id" >/dev/null
}

slurm_site() { sinfo -hNo '%P %N %c %m %f %G' && scontrol show reservations && scontrol show licenses; }
cell() { qconf -sql -spl -sc -sel -sprjl 2>&1 || true; }

@test "another centre's job runs with its steps, and every command shows its names" {
    use_site any
    prints "cm2 standard-g boost p46 course node[17-18] 0,1,2,3
0: 0
1: 0" job 'echo $SLURM_CLUSTER_NAME $SLURM_JOB_PARTITION $SLURM_JOB_QOS $SLURM_JOB_ACCOUNT $SLURM_JOB_RESERVATION \
$SLURM_JOB_NODELIST $CUDA_VISIBLE_DEVICES; srun -l -n2 -c64 printenv SLURM_LOCALID | sort' -M cm2 -p standard-g -q boost \
        -A p46 --reservation=course -C 'gpu&hbm' -N2 --gpus-per-node=mi250:4 -L ansys@db:2 -t 14-0
    prints "cm2|standard-g|boost|p46|course|gpu&hbm|14-00:00:00" \
        sacct -M cm2 -nXPo cluster,partition,qos,account,reservation,constraints,timelimit
    prints "standard-g gpu,hbm gpu:mi250:4" sinfo -h -n node17 -p standard-g -o '%P %f %G'
    prints "CLUSTER: cm2
JOBID" squeue -M cm2 -o %i
    prints inter srun -p inter --gres=gpu:h100:1 printenv SLURM_JOB_PARTITION
    prints shell salloc -Q -p shell -N 20 printenv SLURM_JOB_PARTITION
}

@test "a job that gives only its nodes gets them whole, and one that counts its tasks gets those" {
    use_site any
    prints "256(x2)" job 'echo $SLURM_JOB_CPUS_PER_NODE; srun -n4 -c128 true' -N2 --hint=nomultithread
    prints 4 job 'echo $SLURM_JOB_CPUS_PER_NODE' -N1 -n4
}

@test "nodes that are added leave a running job and the records their own" {
    simulate any
    sbatch -Q -w zeta,node02 --wrap true
    sbatch -Q -w alpha -x 'a[1-2]' --wrap true
    sbatch -Q -w zeta --gres=gpu:2 --mem=3T --wrap true
    prints $'1 node02,zeta node02\n2 alpha alpha\n3 zeta zeta' squeue -h -S i -o '%i %N %B'
    prints $'alpha 1/255/0/256\nzeta 2/254/0/256' sinfo -hN -n alpha,zeta -o '%N %C'
}

@test "any size starts, whatever came before" {
    simulate any
    starts -N1024 --ntasks-per-node=288
    starts -n 100000
    starts -N2 --threads-per-core=4 --sockets-per-node=8 --cores-per-socket=200
    starts --mem=12T --tmp=30T -t 90-0
    starts --exclusive --mem-per-cpu=9G --ntasks-per-socket=4 -N 2-3
    starts --gres=gpu:1
    starts --gres=gpu:a100:8,lscratch:500
    starts --gpus=512
    starts --gpus=30 -n2
    starts --gpus-per-task=1 -n64 -c72 --hint=nomultithread
    starts --gpus-per-node=4 --cpus-per-gpu=3 -n128 --mem-per-gpu=400G
    starts -C '[a*2&b*3]' --prefer=c -N5
    starts -x 'node[01-99]' --contiguous -N30
    starts -L x:5
    starts -L x:50000
    starts -p a,b -N 20
    starts -p h -N10 : -p h -N12 : -p h -N12 --gres=gpu:4
    prints 2000000 sh -c 'sbatch -QH -a 2000000 --wrap true && squeue -ho %K'
}

@test "a whole node has no more GPUs than its job asks for" {
    simulate any
    starts -N1 --gres=gpu:8
    sbatch -Q -N1 --gres=gpu:2 --wrap true
    same "$(mocksched sql --csv 'SELECT gpus FROM jobs' | xargs)" "gpus 8 2"
}

@test "what no cluster takes is refused, and neither that nor a test leaves anything behind" {
    simulate any
    local before options
    before=$(slurm_site)
    for options in '-N2 -n9 --ntasks-per-node=4' '-C a&&b' '--gres=gpu:a:b' --gres=2 --gres=gpu:100 '-N 1000000' '-p $X' \
        '--reservation=<name>' '-w n1 -x n1' '-w n[2-1]' '-L x:y' '--mem=1 --mem-per-cpu=1' '-a 5-1' '-d afterok:9' '-M $X' \
        '-N1 : -C ||'; do
        # shellcheck disable=SC2086
        run ! sbatch -p new -C big --gres=fpga $options --wrap true
    done
    sbatch --test-only -p new -N 50 --wrap true 2>/dev/null
    same "$(slurm_site)" "$before"
}

@test "scontrol update takes new names and sizes" {
    simulate any
    sbatch -QH -t 5 --wrap true
    run -1 scontrol update job 1 Partition=never 'Features=a&&b'
    scontrol update job 1 Partition=later TimeLimit=10 Features=big Gres=gpu:k80:2 Licenses=z NumNodes=40 ReservationName=r
    scontrol release 1
    prints "RUNNING later 40 big r 10:00" squeue -ho '%T %P %D %f %v %l'
    prints $'any*\nlater' sinfo -hso %P
}

@test "submissions at the same time each keep their names" {
    simulate any
    local n submitters=()
    for n in 1 2 3 4 5 6; do
        sbatch -Q -p "p$n" -w "n$n" -C "f$n" --wrap true &
        submitters+=($!)
    done
    wait "${submitters[@]}"
    prints "$(for n in 1 2 3 4 5 6; do echo "p$n n$n RUNNING"; done)" squeue -h -S P -o '%P %N %T'
}

@test "another centre's Grid Engine job runs, and every command shows its names" {
    use_site any-sge
    qsub -sync y -cwd -o out -N j -b y -q long.q@big7 -P proj -pe smp 128 -ckpt blcr -l h_rt=300:0:0,mem=4G,excl \
        'echo $QUEUE $HOSTNAME $PE $NSLOTS $SGE_CKPT_ENV' >/dev/null
    prints "long.q big7 smp 128 blcr" cat out
    prints $'all.q\nlong.q\nsmp\nproj\nblcr' qconf -sql -spl -sprjl -sckptl
    same "$(qconf -sc | awk '$1 == "mem" || $1 == "excl" { print $1, $3 }')" $'excl BOOL\nmem MEMORY'
    prints inter qrsh -q inter printenv QUEUE
}

@test "any place, pattern, resource and number of slots starts, whatever came before" {
    simulate any-sge
    places "all.q@node01 300" -pe threads 300
    places "gpu@g1 1024" -q 'gpu*@g?' -pe 'mpi*' 1024
    places "other.q@g1 1" -q other.q@g1
    places "all.q@foo 1" -l h=foo
    places "q2@node02 1" -l q=q2
    places "m.q@node02 4000" -pe orte 4000 -q m.q
    places "all.q@node01 4" -l slots=4,h=node01
    places "all.q@node01 1" -l h=node01,gpu=2,kind=1,mem_free=3T,arch=sol,tmp=10G
    places "all.q@node01 1" -l h=node01,kind=zen -soft -l gpu=1
    places "all.q@node01 1" -l h=node01,gpu=a100 -w e -l virtual_free=1G
}

@test "qalter takes new names, and what no cell takes leaves nothing behind" {
    simulate any-sge
    qsub -h -b y true >/dev/null
    local before options
    before=$(cell)
    for options in '-l h_rt=abc' '-l load_avg=1' '-l foo=' '-pe mpi 0' '-q $Q' '-P a:b' '-N 1x' '-l h=a|'; do
        # shellcheck disable=SC2086
        run ! qsub -q new.q -pe new 900 -l new=1 $options -b y true
    done
    qsub -w v -q new.q -b y true >/dev/null
    run ! qalter -l new=1 -N 1x 1
    same "$(cell)" "$before"
    qalter -q alt.q -pe pe2 900 -l bar=1:0:0 -P p2 -ckpt c 1 >/dev/null
    qrls 1 >/dev/null
    same "$(qstat | awk 'NR > 2 { print $5, substr($8, 1, 6), $9 }')" "r alt.q@ 900"
    same "$(qstat -j 1 | grep checkpoint_object)" "checkpoint_object:          c"
}
