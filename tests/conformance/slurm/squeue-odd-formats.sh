# Formats at their edges, and the lists of what squeue knows.
submit -J odd --hold --wrap true
for format in x 'x%' '%%' '%i%%' '%-5i|' '%.i|' '%.0i|' '%5.3i|' '' '%i %all' '%5?|%i' 'a%%b%i' '%2v|%.2v|%6v|%.2Y|%2Y|'; do
  t "squeue -o '$format'"
done
for format in '' name,,jobid 'name:-5|' 'name:.|' name:5x:y ' name' 'bad:5|,name' gres; do
  t "squeue -O '$format'"
done
t 'squeue -o %all | cut -d "|" -f 1-31,33-45,47-'
t 'squeue -S A'
t 'squeue -i 0'
t 'squeue -w "node[01"'
t 'squeue -j 0'
t 'squeue -s 5'
t 'squeue -h -j ${job}x -o %j'
t 'squeue -M nosuch'
t 'squeue --n'
t 'squeue --helpformat'
t 'squeue --helpFormat'
t 'squeue --helpstate | xargs'
