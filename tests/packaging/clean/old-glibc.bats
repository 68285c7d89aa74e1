#!/usr/bin/env bats
# The binary tarball and the wheel, unchanged, on a system whose glibc is 2.28.
# shellcheck disable=SC2016,SC2154

load clean

# Not plainly, since the old system lies among the files of whoever runs the tests.
setup() {
    enter "$(mktemp -d -p "$SHARED")"
    tar -xf "$SHARED"/dist/*-linux-"$(uname -m)".tar.gz --strip-components=1
}

# in_cluster [CLUSTER OPTION...] SCRIPT
in_cluster() { on_old_glibc bin/mocksched run "${@:1:$#-1}" -- bash -ec "${*: -1}"; }

@test "the old system is too old for the ordinary executable" {
    prints "glibc 2.28" on_old_glibc getconf GNU_LIBC_VERSION
    run -1 on_old_glibc "$SHARED/prefix/bin/mocksched" --version
    [[ $output == *"version \`GLIBC_2."*"' not found"* ]]
}

@test "sbatch and srun run jobs, for a user who is looked up" {
    prints $'1\n1|olduser|oldgroup|COMPLETED\n0: 0\n1: 1' in_cluster '
        sbatch --parsable --wait -n2 --wrap "srun --label printenv SLURM_PROCID | sort"
        sacct -XnP -o jobid,user,group,state
        cat slurm-1.out'
}

@test "lines come out in order, whichever function prints them" {
    prints "$(bin/mocksched --help)" on_old_glibc bin/mocksched --help
    prints "$(bin/mocksched completion)" on_old_glibc bin/mocksched completion
    prints $'1\n2' in_cluster 'sbatch --parsable -H --wrap true; sbatch --parsable -H --wrap true; scancel 1 2'
}

@test "nodes have their names" {
    prints $'node01\nnode02\n127.0.0.1       node02' in_cluster 'srun -N2 uname -n | sort; getent hosts node02'
}

@test "qsub runs a job, and names the signal that ended another" {
    run -1 in_cluster --site default-sge 'qsub -terse -sync y -cwd -o out.txt -b y uname -n
        echo "kill -USR1 \$\$" | qsub -terse -sync y'
    same "$output" $'1\n2\nJob 2 exited because of signal SIGUSR1'
    prints node01 cat out.txt
}

@test "a site's Lua runs, with its mathematics" {
    printf '%s\n' NodeName=n1 'PartitionName=p Nodes=n1 Default=YES' JobSubmitPlugins=lua >slurm.conf
    cat >job_submit.lua <<'END'
function slurm_job_submit(job)
    job.comment = string.format("%.3f %.3f %.1f", math.exp(1), math.log(10), 2 ^ 10 % 1000)
    return slurm.SUCCESS
end
function slurm_job_modify() return slurm.SUCCESS end
END
    prints "2.718 2.303 24.0" in_cluster --site ./slurm.conf --simulate 'sbatch -Q -H --wrap true; squeue -h -o %k; scancel 1'
}

@test "srun loads libpmix, with its threads" {
    cp "$ROOT/tests/slurm/pmix_rank.py" .
    prints $'0 in slurm.pmix.1.0\n1 in slurm.pmix.1.0' in_cluster 'srun --mpi=pmix -N2 python3 pmix_rank.py | sort'
}

@test "commands that wait for each other's lock all get their turn" {
    prints "$(seq 20)" in_cluster 'for _ in {1..20}; do sbatch --parsable -o /dev/null --wrap true & done | sort -n; mocksched wait'
}

@test "pip takes the wheel, and its command runs a job" {
    on_old_glibc python3 -m pip --quiet install --user --no-index --no-warn-script-location "$SHARED"/dist/*.whl
    prints node01 on_old_glibc .local/bin/mocksched run -- srun uname -n
}
