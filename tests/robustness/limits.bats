#!/usr/bin/env bats
# Each limit of docs/limits.md, at it and past it, under a cap on memory and time.
# shellcheck disable=SC2154
load ../support/helpers

MIB=1048576

# Sanitizers reserve terabytes of addresses.
capped() (
    [[ -n ${SANITIZED-} ]] || ulimit -v 1048576
    ulimit -t 10
    exec timeout 60 "$@"
)

# takes COMMAND...: it succeeds, whatever it prints.
takes() { capped "$@" >/dev/null; }
refuses() { fails "$1" "$2" capped "${@:3}"; }

# list FORMAT COUNT [SEPARATOR] and rows FORMAT COUNT: %g counts from 1.
list() { seq -s "${3:-,}" -f "$1" "$2"; }
rows() { seq -f "$1" "$2"; }
letters() { head -c "$1" /dev/zero | tr '\0' "${2:-x}"; }
script() { printf '%s\n' '#!/bin/sh' "$@" >job.sh; }

# directive_of SIZE TEXT: a script with one directive of that many bytes, its line end included.
directive_of() { { printf '#!/bin/sh\n%s' "$2" && letters $(($1 - ${#2} - 1)) ' ' && echo; } >job.sh; }

site() { { printf '%s\n' 'NodeName=n CPUs=1' 'PartitionName=p Nodes=n' && cat; } >site.conf; }
site_is_taken() { takes mocksched init --force --site site.conf; }
site_is_refused() { refuses 2 "mocksched: error: $1" mocksched init --force --site site.conf; }

@test "script size" {
    { echo '#!/bin/sh' && letters $((64 * MIB - 10)); } >job.sh
    simulate default --set SchedulerParameters=max_script_size=$((64 * MIB))
    takes sbatch --test-only job.sh
    takes mocksched check job.sh
    simulate default-sge --force
    takes qsub -w v job.sh
    echo >>job.sh
    refuses 4 "Unable to read script file because of error: the script is larger than 67108864 bytes" qsub job.sh
    refuses 1 "sbatch: error: Batch script is larger than 67108864 bytes" sbatch job.sh
    refuses 1 "sbatch: error: Batch script is larger than 67108864 bytes" sbatch </dev/zero
    refuses 2 "mocksched: error: cannot read job.sh: it is larger than 67108864 bytes" mocksched check job.sh
}

@test "check searches 100,000 lines, and says so if there are more" {
    { echo '#!/bin/sh' && letters 99998 '\n' && echo '# SBATCH -n 2'; } >job.sh
    codes() { capped mocksched check --site default --json job.sh | jq -r '[.. | .code? // empty] | join(" ")'; }
    [[ $(codes) == *near-miss ]]
    yes : | head -8000000 >>job.sh
    [[ $(codes) == *"near-miss long-script" ]]
}

@test "the size of Slurm's directives, and the components of a job" {
    simulate default
    directive_of $MIB '#SBATCH -H'
    takes sbatch job.sh
    echo '#SBATCH' >>job.sh
    refuses 1 "sbatch: fatal: job.sh: line 3: the directives are longer than 1048576 bytes in all" sbatch job.sh
    directive_of 32768 '#PBS -N name'
    takes sbatch job.sh
    directive_of 32769 '#PBS -N name'
    refuses 1 "sbatch: fatal: job.sh: line 2: the directives are longer than 32768 bytes in all" sbatch job.sh
    script "$(rows '#SBATCH -H -J %g hetjob' 127)" '#SBATCH -n1'
    takes sbatch job.sh
    echo '#SBATCH hetjob -n1' >>job.sh
    refuses 1 "sbatch: error: A heterogeneous job has at most 128 components" sbatch job.sh
}

@test "the size of Grid Engine's directives, with the files that they include" {
    local message="the directives are longer than 1048576 bytes in all"
    simulate default-sge
    directive_of $MIB '#$ -h'
    takes qsub job.sh
    directive_of $((MIB + 1)) '#$ -h'
    refuses 2 "Unable to read script file because of error: $message" qsub job.sh
    refuses 2 "qsub: $message" qsub -@ /dev/zero -b y true
    for level in {1..7}; do rows "-@ level$((level + 1)) # %0100g" 50 >"level$level"; done
    touch level8
    refuses 2 "qsub: $message" qsub -@ level1 -b y true
}

@test "Grid Engine's lists of names" {
    local message="the options name more than 5000 resources, variables, paths and addresses"
    simulate default-sge
    script "#$ -v $(list V%g=1 5000)"
    takes qsub job.sh
    script "$(rows '#$ -l r%g=1' 5000)"
    refuses 1 $'Unable to run job: unknown resource "r1"\nExiting.' qsub job.sh
    script "$(rows '#$ -l r%g=1' 50000)"
    refuses 2 "Unable to read script file because of error: $message" qsub job.sh
    run capped mocksched check job.sh
    [[ $status == 1 && $output == *"job.sh:5002: error: "*"$message"* ]]
    for option in -l -v -ac -o -M; do
        refuses 2 "qsub: $message" qsub "$option" "$(list n%g 5001)" -b y true
    done
    refuses 2 "qsub: $message" qsub -binding "explicit:$(list 0,%g 5000 :)" -b y true
}

@test "Slurm's lists of names" {
    simulate default --set Licenses=matlab:5000
    takes sbatch --export "$(list V%g=1 5000)" --wrap true
    refuses 1 "sbatch: error: --export names more than 5000 variables" sbatch --export "$(list V%g=1 5001)" --wrap true
    rows V%g=1 5001 | tr '\n' '\0' >variables
    refuses 1 "sbatch: error: --export-file names more than 5000 variables" sbatch --export-file variables --wrap true
    takes sbatch -L "$(yes matlab | head -5000 | paste -sd,)" --wrap true
    refuses 1 "sbatch: error: Batch job submission failed: Invalid license specification" \
        sbatch -L "$(yes matlab:0 | head -5001 | paste -sd,)" --wrap true
}

@test "lists without a limit of their own cost no more than their length" {
    simulate default
    takes sbatch -H --wrap true
    script "#SBATCH -d afterany:1:$(seq -s : 140000 -1 10),afterok:1,afterany:1"
    takes sbatch job.sh
    prints "afterany:1(unfulfilled),afterok:1(unfulfilled)" squeue -h -j 2 -o %E
    script "#SBATCH --tres-per-task=$(list gres/g%g=1 50000)"
    refuses 1 "sbatch: error: Invalid Trackable RESource (TRES) specification" sbatch job.sh
    simulate default-sge --force
    mapfile -t variables < <(rows V%g=1 40000)
    takes env "${variables[@]}" qsub -V -v V7=given -b y true
}

@test "array size" {
    local invalid="sbatch: error: Batch job submission failed: Invalid job array specification"
    simulate default --set MaxArraySize=4000001
    takes sbatch -H -a 0-4000000 --wrap true
    refuses 1 "$invalid" sbatch -H -a 0-4000001 --wrap true
    takes sbatch -H -a 1-4000000,1-194304 --wrap true
    refuses 1 "$invalid" sbatch -H -a 1-4000000,1-194305 --wrap true
    takes squeue -j "1_[$(seq -s , 30000 -2 1)]"
    takes squeue -j "$(list '1_[1-3999999,%g]' 2000)"
    refuses 1 "scancel: error: Invalid job id 1_[1-4000000,1-194305]" scancel '1_[1-4000000,1-194305]'
    refuses 2 "mocksched: error: --set MaxArraySize=4000002: MaxArraySize can be at most 4000001" \
        mocksched init --force --set MaxArraySize=4000002
    simulate default-sge --force
    takes qsub -h -t 1-75000 -b y true
    refuses 1 $'Unable to run job: job rejected: you tried to submit a job with more than 75000 tasks\nExiting.' \
        qsub -t 1-75001 -b y true
}

@test "node and task counts" {
    simulate default
    takes sbatch -O -n 2000000000 --wrap true
    refuses 1 "sbatch: error: Batch job submission failed: Requested node configuration is not available" \
        sbatch -N 2000000000 --wrap true
    takes sbatch -C "$(yes ib | head -128 | paste -sd'&')" --wrap true
    refuses 1 "sbatch: error: Batch job submission failed: Invalid feature specification" \
        sbatch -C "$(yes ib | head -129 | paste -sd'&')" --wrap true
    use_site default --force --set MaxTasksPerNode=5000
    refuses 1 "srun: error: mocksched really runs at most 4096 tasks in a step, not 4097" srun -Q -O -n 4097 true
}

@test "host lists" {
    simulate default
    hosts() { capped scontrol show hostnames "$1" 2>errors | wc -l; }
    same "$(hosts 'n[1-65536]x[1-16]')" 1048576
    same "$(hosts "$(letters 507)[10000-75535]")" 65536
    same "$(hosts "$(letters 1023)")" 1
    for list in 'n[1-65536]x[1-16],m' 'n[1-65537]' "$(letters 508)[10000-75535]" "$(letters 1024)"; do
        same "$(hosts "$list") $(tail -1 errors)" "0 Invalid hostlist: $list"
    done
}

@test "field width" {
    local field="error: a field can be at most 100000 characters wide"
    local row="error: the fields of a row can be at most 1000000 characters wide together"
    simulate default
    takes sbatch --wrap true
    same "$(capped squeue -h -o "$(printf '%%100000i%.0s' {1..10})" | wc -c)" 1000001
    same "$(capped sacct -Xn -o JobID%-100000 | wc -c)" 100002
    refuses 1 "squeue: $field" squeue -o %100001i
    refuses 1 "sinfo: $field" sinfo -O Partition:99999999999999999999
    refuses 1 "sacct: $field" sacct -o JobID%-100001
    refuses 1 "squeue: $row" squeue -o "$(printf '%%100000i%.0s' {1..10})%1i"
    refuses 1 "sacct: $row" sacct -o "$(printf 'JobID%%100000,%.0s' {1..10})State"
}

@test "the entries of a site" {
    rows QOS=q%g 1000 | site && site_is_taken
    rows QOS=q%g 1001 | site && site_is_refused "site.conf:1003: a site can have at most 1000 entries of this kind"
    rows User=u%g 5000 | site && site_is_taken
    rows User=u%g 5001 | site && site_is_refused "site.conf:5003: a site can have at most 5000 entries of this kind"
    rows MockVariable=V%g=1 5000 | site && site_is_taken
    rows MockVariable=V%g=1 5001 | site && site_is_refused "site.conf:5003: a site can have at most 5000 settings"
    echo "NodeName=$(list m%g 10000)" | site && site_is_taken
    echo "NodeName=$(list m%g 10001)" | site
    site_is_refused "site.conf:3: a line can have at most 10000 keys and list entries"
}

@test "a cluster may outgrow the limits on a site file" {
    rows QOS=q%g 1000 | site
    echo AccountingStorageType=accounting_storage/slurmdbd >>site.conf
    simulate ./site.conf
    as slurm sacctmgr -i add qos more
    prints more sacctmgr -nP show qos more format=Name
}

@test "the nodes and files of a site" {
    echo 'NodeName=m[1-65536],o[1-65535]' | site && site_is_taken
    echo 'NodeName=m[1-65536],o[1-65536]' | site && site_is_refused "site.conf:3: a site can have at most 131072 nodes"
    { echo 'NodeName=m[1-65535]' && rows 'PartitionName=q%g Nodes=ALL' 64; } | site
    site_is_refused "site.conf:67: partitions, queues and reservations can list at most 4194304 nodes together"
    echo 'Include half' | site
    { letters $((8 * MIB)) '#' && echo; } >half
    site_is_taken
    echo 'Include half' >>site.conf
    site_is_refused "site.conf:4: cannot read half: a site's files can hold at most 16777216 bytes together"
}

@test "expression cost" {
    charge() { echo "MockCharge PerHour=\"$1\"" | site; }
    costly() { charge "$1" && site_is_refused "site.conf:3: bad expression \"$1\": $2"; }
    local thousand
    thousand="'$(letters 1000)'"

    charge "length('$(letters 4086)')" && site_is_taken
    charge "length('$(letters 4087)')" && site_is_refused "site.conf:3: an expression can be at most 4096 bytes long"
    charge "length(replace($thousand, 'x', '$(letters 65)'))" && site_is_taken
    costly "length(replace($thousand, 'x', '$(letters 66)'))" "string or blob too big"
    charge "name GLOB '$(letters 1024)'" && site_is_taken
    costly "name GLOB '$(letters 1025)'" "LIKE or GLOB pattern too complex"
    charge "name = 'select values'" && site_is_taken
    costly "WITH t0(x) AS (SELECT 1)$(for n in {1..40}; do printf ', t%d AS (SELECT 1 FROM t%d, t%d b)' "$n" $((n - 1)) $((n - 1)); done) SELECT 1 FROM t40" \
        "it must be one plain expression, without SELECT or VALUES"
}
