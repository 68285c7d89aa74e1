#!/usr/bin/env bats
# Long lists, big arrays and chains of dependencies, on a clock that can be moved.

load ../support/helpers

setup() {
    common_setup
    simulate default
}

job() { sbatch --parsable -t 1 --wrap true "$@"; }
starts() { sacct -XnP -j "$1" -o Start | cut -c15-16 | paste -sd ' '; }

@test "a list shows what is still unfulfilled after each end, and keeps that when it is cancelled" {
    a=$(job -a 1-3%1)
    b=$(job -d "afterok:${a}_1:${a}_2:${a}_3")
    c=$(job -d "afterok:${a}_1:${a}_2:${a}_3")
    mocksched advance 1m
    prints "afterok:${a}_2(unfulfilled),afterok:${a}_3(unfulfilled)" squeue -h -j "$b" -o %E
    scancel "$c"
    mocksched advance 1m
    prints "afterok:${a}_3(unfulfilled)" squeue -h -j "$b" -o %E
    prints "afterok:${a}_2(unfulfilled),afterok:${a}_3(unfulfilled)" squeue -h -t all -j "$c" -o %E
    mocksched advance 1m
    prints 03 starts "$b"
}

@test "alternatives fail one by one, and only the last makes the job hopeless" {
    a=$(job -a 1-2%1)
    b=$(job -d "afternotok:${a}_1?afternotok:${a}_2")
    mocksched advance 1m
    prints "Dependency afternotok:${a}_1(failed)?afternotok:${a}_2(unfulfilled)" squeue -h -j "$b" -o '%r %E'
    mocksched advance 1m
    prints DependencyNeverSatisfied squeue -h -j "$b" -o %r
}

@test "after waits for an array's last start, and for one task's" {
    a=$(job -a 1-4%1)
    ids="$(job -d "after:$a"),$(job -d "after:${a}_2"),$(job -d "after:$a+2")"
    mocksched advance 10m
    prints "03 01 05" starts "$ids"
}

@test "tasks with no counterpart start when the other array is over" {
    a=$(job -a 1-2%1)
    during=$(job -a 1-30 -d "aftercorr:$a")
    mocksched advance 2m
    later=$(job -a 1-30 -d "aftercorr:$a")
    prints "01 02 02" starts "${during}_1,${during}_2,${during}_30"
    prints "02 02" starts "${later}_1,${later}_30"
}

@test "a singleton still waits for older namesakes when the one just before it goes" {
    ids=$(for _ in 1 2 3 4; do job -J x -d singleton; done | paste -sd,)
    IFS=, read -r _ second third last <<<"$ids"
    scancel "$third"
    scontrol update job="$second" name=y
    prints Dependency squeue -h -j "$last" -o %r
    mocksched advance 1m
    prints "00 01" starts "$second,$last"
}
