# Every member of accounting's JSON that is the same from run to run, one to a line.
members() {
  jq -r '.jobs[] | del(.tres.allocated[] | select(.type == "energy")) | del(.steps[].tres.requested, .steps[].tres.consumed) | tostream | select(length == 2) | "\(.[0] | map(tostring) | join("."))=\(.[1] | tojson)"' |
    grep -Ev 'time\.(elapsed|eligible|end|planned|start|submission|system|total|user)|^association.id|^flags'
}
submit -J failed -p gpu --gres=gpu:1 --comment=note -e err --wrap 'kill -TERM $$'
failed=$job
await_record $job
submit -J waiting --hold -p private -a 2-5%2 --mem=1G --wrap true
await_recorded_as $job PENDING
t 'sacct --json -j $failed | members'
t 'diff <(sacct --json -j $failed | members) <(sacct --json -j $job | members) | grep "^>"'
t 'sacct -P -j $job -o Timelimit,TimelimitRaw,Reason'
