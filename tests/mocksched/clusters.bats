#!/usr/bin/env bats
# Making, finding and removing clusters: init, env, destroy and run.
# shellcheck disable=SC2016,SC2154

load ../support/helpers
load ../support/processes

@test "init makes a private cluster once, and --force replaces it" {
    prints "Made a Slurm cluster from the site default in $MOCKSCHED_HOME" mocksched init --set FirstJobId=70
    same "$(stat -c %a "$MOCKSCHED_HOME")" 700
    prints 70 sbatch --parsable --hold --wrap true
    fails 1 "mocksched: error: there is already a cluster at $MOCKSCHED_HOME; --force replaces it" mocksched init
    mocksched init --force
    prints "" squeue -h
}

@test "init --force starts the same cluster afresh, even a damaged one" {
    local options='--speed 0 --start 2030-01-01 --set FirstJobId=70'
    # shellcheck disable=SC2086
    use_site classroom $options
    sbatch -t 1 --wrap true
    mocksched env >/dev/null
    echo damaged >"$MOCKSCHED_HOME/cluster.db"
    run --separate-stderr mocksched init --force
    [[ -x $MOCKSCHED_HOME/bin.guards/sbatch ]]
    same "$output" "Made a Slurm cluster from the site classroom in $MOCKSCHED_HOME
It has the options of the cluster before it: $options"
    sbatch -t 1 --hold --wrap true
    prints "70 2030-01-01T00:00:00" squeue -h -o '%i %V'
    prints "Made a Slurm cluster from the site classroom in $MOCKSCHED_HOME
It has only the options that you gave now. These were dropped: $options" mocksched init --force --simulate
    prints 1 sbatch --parsable -t 1 --wrap true
    prints "Made a Slurm cluster from the site default in $MOCKSCHED_HOME" mocksched init --force --site default
}

@test "init --force reads the site file again from any folder, and keeps the cluster if that is gone" {
    local file=$PWD/mine.conf
    echo 'Include builtin:default-sge' >mine.conf
    use_site mine.conf
    echo 'MockName=edited' >>mine.conf
    cd "$HOME"
    prints "Made a Grid Engine cluster from the site edited in $MOCKSCHED_HOME" mocksched init --force
    rm "$file"
    fails 1 "mocksched: error: the cluster in $MOCKSCHED_HOME stays, unless you name a site with --site: cannot read its site file $file: No such file or directory" \
        mocksched init --force
    prints "" qstat
}

@test "init --force with options names those that it drops, and says if scripts now run" {
    local made="Made a Slurm cluster from the site default in $MOCKSCHED_HOME"
    simulate default --set MinJobAge=1 --set FirstJobId=7
    prints "$made
It has only the options that you gave now. These were dropped: --simulate --start 2030-01-01T00:00:00 --set FirstJobId=7
Scripts now really run. To go on simulating, give --simulate too." mocksched init --force --speed 2 --set minjobage=2
    prints "$made" mocksched init --force --speed 0 --set MinJobAge=3 --simulate
    prints "$made" mocksched init --force --speed 0 --set MinJobAge=3 --execute
}

@test "init --force keeps the folders that a shell may stand in, and whose they are" {
    use_site default --set MockFolder=WORK=work
    eval "$(mocksched env)"
    for folder in "$MOCKSCHED_HOME" "$WORK"; do
        cd "$folder"
        mocksched init --force
        [[ . -ef $folder ]]
    done
    cd "$MOCKSCHED_HOME"
    echo '#!/bin/sh' >job.sh
    mocksched init --force
    prints 1 sbatch --parsable --hold job.sh
    rm job.sh && cd "$HOME"
    mocksched destroy
    [[ ! -e $MOCKSCHED_HOME ]]

    mkdir "$MOCKSCHED_HOME" && touch "$MOCKSCHED_HOME/mine"
    mocksched init
    rm "$MOCKSCHED_HOME/mine"
    mocksched init --force
    mocksched destroy
    [[ -d $MOCKSCHED_HOME ]]
}

@test "init --force reads no site from a stream, and finds the prolog that was meant" {
    local stays="mocksched: error: the cluster in $MOCKSCHED_HOME stays, unless you name a site with --site"
    echo 'Include builtin:default' >mine.conf
    use_site /dev/stdin <mine.conf
    fails 1 "$stays: its site came from /dev/stdin, which is not a regular file" mocksched init --force <mine.conf
    mocksched init --force --site mine.conf
    rm mine.conf && mkfifo mine.conf
    fails 1 "$stays: its site came from $PWD/mine.conf, which is not a regular file" mocksched init --force

    printf '#!/bin/sh\necho print first\n' >e.sh && chmod +x e.sh
    mocksched init --force --site default --set MockRunHooks=yes --set TaskProlog=e.sh
    sed s/first/second/ e.sh >"$HOME/e.sh" && chmod +x "$HOME/e.sh"
    cd "$HOME"
    mocksched init --force
    prints first srun true
}

@test "with both default clusters, no command takes one of them without a word" {
    local state=$HOME/.local/state/mocksched
    local refusal="mocksched: error: you have two default clusters; choose one with MOCKSCHED_HOME='$state/slurm' or MOCKSCHED_HOME='$state/sge'"
    unset MOCKSCHED_HOME
    simulate classroom
    sbatch --wrap true
    simulate default-sge
    same "$(mocksched status | sed -n '2p;$p')" "Site:      classroom
Other:     a Grid Engine cluster, which MOCKSCHED_HOME='$state/sge' chooses"
    same "$(mocksched status --json | jq -r .other_folder)" "$state/sge"
    fails 1 "$refusal" mocksched init --force
    fails 1 "$refusal" mocksched init --force --speed 0
    fails 1 "$refusal" mocksched snapshot saved
    MOCKSCHED_HOME=$state/sge mocksched init --force
    mocksched init --force --site default-sge
    prints 1 squeue -h -o %i
    fails 0 "mocksched: removed the cluster in $state/slurm; your default Grid Engine cluster stays" mocksched destroy
    prints "Made a Grid Engine cluster from the site default-sge in $state/sge" mocksched init --force
}

@test "init --force asks the database of a cluster that has no record of its options" {
    local warning="mocksched: warning: the cluster in $MOCKSCHED_HOME has no record of how it was made, so the new one has the built-in site"
    local advice="if you gave a site file, --set or --start, give them again"
    mkdir "$MOCKSCHED_HOME"
    gunzip <"$ROOT/tests/mocksched/formats/1-busy-classroom.db.gz" >"$MOCKSCHED_HOME/cluster.db"
    fails 0 "$warning classroom; $advice" mocksched init --force
    same "${lines[1]}" "It has the options of the cluster before it: --simulate --speed 0"
    mocksched init --force --site jean-zay --execute --speed 2.5
    rm "$MOCKSCHED_HOME/made.from"
    fails 0 "$warning jean-zay; $advice" mocksched init --force
    same "${lines[1]}" "It has the options of the cluster before it: --execute --speed 2.5"
    mocksched init --force --site default
    mocksched init --force --set MockName=mine
    rm "$MOCKSCHED_HOME/made.from"
    fails 2 "mocksched: error: the cluster in $MOCKSCHED_HOME has the site mine, but no record of its file; name a site with --site" mocksched init --force
    echo damaged >"$MOCKSCHED_HOME/cluster.db"
    fails 0 "mocksched: warning: the cluster in $MOCKSCHED_HOME is too damaged to tell its site, so the new one has the site default" mocksched init --force
}

@test "mistakes in the cluster options make nothing" {
    fails 2 "mocksched: error: give either --execute or --simulate, not both" mocksched init --execute --simulate
    fails 2 "mocksched: error: --timing takes instant or real, not 'slow'" mocksched init --timing slow
    for speed in -1 nan fast ''; do
        fails 2 "mocksched: error: --speed takes a number from 0 to 1000000, not '$speed'" mocksched init --speed="$speed"
    done
    for time in 2030-02-30 tomorrow 1960-01-01; do
        fails 2 "mocksched: error: --start takes a time after 1970-01-01T00:00:00, in that form, not '$time'" mocksched init --start $time
    done
    [[ ! -e $MOCKSCHED_HOME ]]
    fails 1 "squeue: error: there is no cluster at $MOCKSCHED_HOME; \`mocksched init\` makes one" squeue
}

@test "a centre's site says that it simulates" {
    run --separate-stderr mocksched init --site jean-zay
    same "$stderr" "mocksched: the site jean-zay simulates its jobs: no script runs unless you give --execute"
}

@test "a cluster speaks one dialect, and its bin finds it" {
    use_site default --set FirstJobId=70
    fails 1 "qstat: error: the cluster at $MOCKSCHED_HOME is a Slurm cluster, and this is a Grid Engine command" qstat
    [[ ! -e $MOCKSCHED_HOME/bin/qsub ]]
    prints 70 env -u MOCKSCHED_HOME "$MOCKSCHED_HOME/bin/sbatch" --parsable --hold --wrap true
    prints "$MOCKSCHED_HOME/bin/sbatch $MOCKSCHED_HOME" env -u MOCKSCHED_HOME sh -c "$(mocksched env)"'
        echo "$(command -v sbatch) $MOCKSCHED_HOME"'
}

@test "32 first commands make one default cluster between them" {
    seq 32 | env -u MOCKSCHED_HOME xargs -P 32 -n 1 sbatch --parsable --hold --wrap true -J >ids 2>errors
    same "$(<errors)" ""
    same "$(sort -n ids)" "$(seq 32)"
    [[ -d $HOME/.local/state/mocksched/slurm ]]
    env -u MOCKSCHED_HOME mocksched destroy
    same "$(ls -A "$HOME/.local/state/mocksched")" ""
}

@test "a cluster that another command begins during a look at the folder does not pass for a whole one" {
    mkdir "$MOCKSCHED_HOME" && cd "$MOCKSCHED_HOME"
    mkfifo mocksched.tag.unfinished
    mocksched init >"$HOME/out" 2>&1 3>&- &
    # It has found no tag, and waits in the pipe, while a creator gets this far and dies.
    exec 8>mocksched.tag.unfinished
    rm mocksched.tag.unfinished
    echo 'This folder holds a mocksched cluster.' >mocksched.tag.unfinished
    mkdir bin && ln -s "$(command -v mocksched)" bin/ && touch setup.lock write.lock
    exec 8>&-
    wait $! || true
    same "$(<"$HOME/out")" "Made a Slurm cluster from the site default in $MOCKSCHED_HOME"
    prints 1 sbatch --parsable --hold --wrap true
}

@test "a folder of another Unix user is refused" {
    if ((EUID == 0)); then mkdir theirs && chown 65534 theirs; else ln -s /usr theirs; fi
    for command in squeue 'mocksched init' 'mocksched destroy'; do
        # shellcheck disable=SC2086
        MOCKSCHED_HOME=theirs fails 1 \
            "${command% *}: error: $PWD/theirs belongs to another Unix user; a cluster has one owner, and MOCKSCHED_USER names its users" $command
    done
}

@test "destroy kills the jobs, works on a damaged cluster, and keeps what is not its own" {
    use_site default
    submit <<<'trap "" TERM; echo $$ >ready; read <never'
    script=$(meet)
    touch "$MOCKSCHED_HOME/notes" "$MOCKSCHED_HOME/bin/tool"
    echo rubbish >"$MOCKSCHED_HOME/cluster.db"
    fails 0 "mocksched: kept $MOCKSCHED_HOME, which holds files that mocksched did not make" mocksched destroy
    is_dead "$script"
    same "$(cd "$MOCKSCHED_HOME" && find . | sort | paste -sd ' ')" ". ./bin ./bin/tool ./notes"
    fails 1 "mocksched: error: there is no cluster at $MOCKSCHED_HOME" mocksched destroy
}

@test "init takes over none of a folder's files" {
    mkdir -p "$MOCKSCHED_HOME/storage"
    fails 1 "mocksched: error: cannot make a cluster in $MOCKSCHED_HOME: $MOCKSCHED_HOME/storage is in the way" mocksched init
}

@test "run gives its command a cluster, exits as it did, and leaves nothing" {
    mkdir tmp
    export TMPDIR=$PWD/tmp
    run -7 mocksched run sh -c 'srun echo hello; exit 7'
    same "$output" hello
    run -143 mocksched run -- sh -c 'kill $$'
    run -127 mocksched run no-such-command
    same "$output" "mocksched: error: cannot run no-such-command: No such file or directory"
    SHELL=/bin/sh prints 1 mocksched run <<<'sbatch --parsable --wait --wrap true'
    fails 0 "mocksched: warning: ending unfinished jobs: 1 (wrap); --wait lets them finish" \
        mocksched run sh -c 'sbatch --wrap "echo \$\$ >ready; read x <never"; cat ready >script'
    is_dead "$(<script)"
    same "$(ls tmp)" ""
}

@test "run passes a signal on, and still cleans up" {
    mocksched run sh -c 'echo "$MOCKSCHED_HOME" >ready; read x <never' 3>&- &
    home=$(meet)
    kill $!
    wait $! || status=$?
    same "$status" 143
    [[ ! -e $home ]]
}

@test "run --wait, --keep and --fault" {
    prints "" mocksched run --wait sbatch -Q --begin now+3days --wrap 'touch ran'
    [[ -e ran ]]
    fails 1 "mocksched: job 1 (wrap) ended as FAILED, with exit code 4" mocksched run --wait sbatch --wrap 'exit 4'
    fails 9 broken mocksched run --fault 'error --stderr broken --exit 9' squeue
    run -2 mocksched run --fault nonsense touch started
    [[ ! -e started ]]
    TMPDIR=$PWD run --separate-stderr mocksched run --keep sbatch --hold --wrap true
    MOCKSCHED_HOME=${stderr#mocksched: kept the cluster: MOCKSCHED_HOME=} prints 1 squeue -ho %i
}
