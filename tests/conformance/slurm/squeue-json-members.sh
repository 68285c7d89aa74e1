# Every member of the controller's JSON that is the same from run to run, one to a line.
members() {
  jq -r 'del(.meta.client, .meta.command, .last_update, .last_backfill) | tostream | select(length == 2) | "\(.[0][1:] | map(tostring) | join("."))=\(.[1] | tojson)"' |
    grep -Ev '_time\.number|_id=[0-9]{1,5}$|last_sched|billable_tres.number|\.flags|job_resources.*(used|status)|(^|\.)(port|architecture|operating_system|cpu_load|tres_weighted)=|free|load\.|last_busy|reason.time|changed_at'
}
occupy -J running -p gpu --gres=gpu:2 -c 2 --mem=3G -t 30 --mail-type=END,FAIL
running=$job
submit -J waiting --hold -N 1-2 --exclusive --nice=5 -a 1-5%2 -d afterok:$running -e err --wrap true
t 'squeue --json -j $running | members'
t 'diff <(squeue --json -j $running | members) <(squeue --json -j $job | members) | grep "^>"'
t 'scontrol --json show node gpu01 | members'
t 'sinfo --json -p gpu | members'
t 'scontrol --json show partition debug | members'
