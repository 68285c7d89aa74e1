# What -clear takes back from an earlier source, -w in a script, and a queue that is only a host.
mkdir -p sources && cd sources || exit
printf '#!/bin/sh\n#$ -clear\ntrue\n' >clear.sh
printf '#!/bin/sh\n#$ -terse\n#$ -clear\ntrue\n' >terse.sh
printf '#!/bin/sh\n#$ -w v\ntrue\n' >verify.sh
printf '#!/bin/sh\n#$ -w p\ntrue\n' >poke.sh
for option in -terse '-sync y' '-w v' -verify; do
  echo "$option" >.sge_request
  t "qsub -o /dev/null -j y clear.sh # $option"
done
rm .sge_request
t 'qsub -h terse.sh'
t 'qsub -terse -clear -h -b y true'
for script in verify.sh poke.sh; do
  t "qsub $script"
  t "qsub -h $script"
  t "qsub -h $script a"
done
t 'qsub -w v -h -b y true'
t 'qsub -b y -clear -h true'
t 'qsub -now y -clear -h terse.sh'
t 'qsub -i out verify.sh a'
for queue in @login01 @allhosts @@allhosts all.q,@login01 '@*' @ all.q@; do
  t "qsub -h -q '$queue' -b y true"
  t "qsub -h -soft -q '$queue' -b y true"
done
qdel -u alice >/dev/null
