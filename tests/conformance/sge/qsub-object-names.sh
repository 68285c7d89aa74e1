# Projects, parallel environments and checkpoint objects take fewer letters than a job's name does.
echo true >job.sh
for name in 'a b' "a\\'b" 'a[b' 'a{b' 'a|b' 'a(b' 'a,b' '.a' 'a*'; do
  [[ $name == *\\* ]] || name="'$name'"
  t "qsub -h -P $name job.sh"
  t "qsub -h -pe $name 2 job.sh"
  t "qsub -h -ckpt $name job.sh"
done
t "qsub -h -A 'a b(c)' -N 'a[b]' job.sh"
