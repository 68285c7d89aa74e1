#!/usr/bin/env bats
load clients

# cromwell BACKEND NUMBERS [SUBMIT OPTIONS]
cromwell() {
    use_tools cromwell
    echo "{\"squares.numbers\": [$2]}" >inputs.json
    BACKEND=$1 EXTRA=${3-} client java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djava.io.tmpdir="$TMPDIR" \
        -Dconfig.file="$CLIENTS/cromwell.conf" -jar "$CLIENTS_CACHE/cromwell/share/cromwell/cromwell.jar" \
        run "$CLIENTS/squares.wdl" --inputs inputs.json
}

lists_a_job() { [[ -n $("$@") ]]; }

# Cromwell learns of a job that never ran only by asking the scheduler.
notices_the_loss() {
    local status=0
    wait "$1" || status=$?
    cat log
    same "$status" 1
    grep -q 'Return file not found after 2 seconds, assuming external kill' log
}

@test "Cromwell scatters and gathers on Slurm" {
    use_site default
    run -0 cromwell slurm 2,3
    [[ $output == *'"squares.total": 13'* ]]
    same "$(slurm_jobs Partition,State | uniq -c | xargs)" "3 short|COMPLETED"
}

@test "Cromwell fails a workflow whose Slurm job is cancelled" {
    use_site default --set MinJobAge=2
    cromwell slurm 2 --hold >log 2>&1 3>&- &
    PATIENCE=300 eventually lists_a_job squeue -h
    scancel --me
    notices_the_loss $!
}

@test "Cromwell scatters and gathers on Grid Engine" {
    use_site default-sge
    run -0 cromwell sge 2,3
    [[ $output == *'"squares.total": 13'* ]]
    same "$(sge_jobs | xargs)" "0 0 0"
}

@test "Cromwell fails a workflow whose Grid Engine job is deleted" {
    use_site default-sge
    cromwell sge 2 -h >log 2>&1 3>&- &
    PATIENCE=300 eventually lists_a_job qstat
    qdel -u "$USER"
    notices_the_loss $!
}
