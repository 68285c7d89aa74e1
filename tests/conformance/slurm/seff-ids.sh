# Which job seff takes from an array, a heterogeneous job or a list, and what it makes of other arguments.
brief() { grep -E '^(Job ID|Array|State|Nodes|Cores)'; }
submit -a 1-3 --wrap 'exit $SLURM_ARRAY_TASK_ID' && array=$job
await_record $array
submit -n1 : -n2 --wrap true && het=$job
submit -H -a 1-3 --wrap true && unsplit=$job
submit -H -c2 --mem=1G --wrap true && held=$job
await_record $het && await_recorded_as $held PENDING
for id in '$array' '${array}_1' '${array}_3' '$het' '$het+0' '$het+1' '$((het + 1))' '$het.batch' '$held,$het' '${het}x' '-- $het' \
  '-j $het' '-f word $het'; do
  t "seff $id | brief"
done
for id in '${array}_7' '$het+2' '${held}_1' '$unsplit' '${unsplit}_2' abc - '${array}_x' '$het.x' -v -hv '-d 99'; do t "seff $id"; done
for words in '' -h --help '$het $held' '$het -d' '-f $het'; do t "seff $words >help 2>&1; echo \$?; grep -o '^Usage: seff' help | uniq"; done
t 'seff -d $held | sed -E "s/alice( |\/)[^ ]+/USER/"'
