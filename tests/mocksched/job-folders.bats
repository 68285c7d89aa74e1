#!/usr/bin/env bats
# The folders that a site's MockFolder lines make for each job.
# shellcheck disable=SC2016

load ../support/helpers

@test "a job's folder may have the name of a file in its spool" {
    use_site default --set MockFolder=ONE=%j/scratch --set MockFolder=TWO=%j/report --set MockFolder=THREE=%j/slurm_script
    prints 1 sbatch --parsable -o out --wrap 'touch "$ONE/a" "$TWO/b" "$THREE/c" && srun ls "$ONE" && echo "$ONE" >own'
    mocksched wait --timeout 60s
    prints a cat out
    [[ -s own && ! -e $(<own) ]]
}
