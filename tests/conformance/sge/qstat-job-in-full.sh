# A job with nearly every option, as text and as XML.
echo true >job.sh
submit -h -N before -t 1-2 -b y true
submit -N full -h -A grant -ac k=v,flag -cwd -e err.log -o out.log -i in -js 3 -l 'h_rt=60,a=lx*' -q all.q,short.q -masterq all.q \
  -soft -l vf=1G -q gpu.q -hard -m beas -M a@b,c -notify -p -3 -P physics -pe smp 2,4-8 -R y -r y -S /bin/sh -v A=1,B -t 1-2 -tc 1 \
  -hold_jid before -hold_jid_ad before job.sh a 'b c'
full=$job
submit -N after -hold_jid full -hold_jid_ad full -t 1-2 -r n -b y -shell n true
await_reason $full 'hold state'
t 'qstat -j $full'
t 'qstat -j $full -xml'
t 'details $job restart jid ja_ad job_type'
t 'qstat -r'
t 'qstat -r -xml'
