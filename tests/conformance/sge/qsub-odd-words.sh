# Quotes in -v, blanks in ranges, empty arguments, and words that are not options in a directive.
echo true >job.sh
submit -h -v 'A="x,y",B=2' job.sh '' last
t 'details $job env_list job_args'
for tasks in "'1 3'" "'1-3, 5'" 1xy 1x3 1-3000000000; do t "qsub -h -t $tasks job.sh"; done
printf '#$ -N one word -p -5\n#$ -C "#X"\n#X -N two\ntrue\n' >words.sh
t 'qsub -h words.sh'
printf '#$ -C "#X"\n#X -N two\ntrue\n' >prefix.sh
t 'qsub -h prefix.sh'
t 'qsub -verify -l h_rt=1:0:0 job.sh | grep resource_list'
printf '#!/bin/bash\nprintf "<%%s>" "$@"; echo\n' >words.sh
t "qsub -sync y -cwd -o 'a\$\$b' words.sh \$'one\\ntwo' three"
t 'cat a?b'
