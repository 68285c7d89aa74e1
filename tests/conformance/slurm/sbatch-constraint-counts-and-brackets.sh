# Operators bind from the left; counts stand alone or in brackets; a preference must be possible too.
try() { sbatch --begin=2095-01-01 "$@" --wrap true >/dev/null; }
for expression in 'v100&ib|intel' 'intel|ib&v100' 'intel|(ib&v100)' 'intel*2' 'intel*4' 'intel*0' 'intel*2&ib' \
  '[intel*1&ib*1]' '[(intel|v100)*1&ib*1]' '[intel*1&v100*1]' '[intel&ib]' '[v100|ib]' '[intel|ib]&[intel|v100]' \
  'intel&' '&intel' '((intel))'; do
  t "try -C '$expression'"
done
t 'try -C "intel*2" -N 1'
t 'try --prefer=amd'
t 'try --prefer=v100'
t 'try --prefer=ib -C v100'
