# sprio lists the pending jobs that could start, once for each partition.
occupy -w node01 --exclusive
submit -p batch,debug -q short -w node01 -t 5 --wrap true
submit --nice=7 -q short -w node01 -t 5 --wrap true
niced=$job
submit --hold --wrap true
submit -b 2095-01-01 --wrap true
settle
t 'sprio'
t 'sprio -l'
t 'sprio -n'
t 'sprio -nl -j $niced'
t 'sprio -w'
t 'sprio -wl'
t 'sprio -u bob'
t 'sprio -h -p debug'
t 'sprio -S -i,r -o "%i %r %Y %y %N %q %Q"'
t 'sprio -o "%i %z|" -j $niced'
t 'sprio -S z'
t 'sprio -j x'
t 'sprio --helpformat'
