# --yaml holds what --json does, with a tag on every key and value.
submit -J 'a: b' --comment="it's" --wckey='"x' -L matlab:1 --hold -n 2 --wrap true
t 'squeue --yaml -j $job | head -n 5'
t 'squeue --yaml -j $job | grep -E "^  !!str (name|comment|wckey|licenses|mail_type|cron|nice|requeue):"'
t 'squeue --yaml -j $job | grep -A 9 "str exit_code:"'
t 'squeue --yaml -j $job | tail -n 4'
t 'sinfo --yaml -p gpu | grep -A 3 -m 1 "str node:"'
