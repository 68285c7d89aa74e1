# A quote runs to the end of its line, -soft no further, and a stray word is an unknown option.
# try LINES ARGS KEY...
try() {
  printf "$1\ntrue\n" >job.sh
  t 'head -n -1 job.sh'
  t "qsub -h $2 job.sh" | tee verdict
  job=$(grep -oP '^Your job \K\d+' verdict) && details $job "${@:3}"
}
try '#$ -o "a b" -j y' '' stdout merge
try "#\$ -j y -o a'b c'  # comment" '' stdout merge
try '#$ -pe "sm*" 2' ''
try '#$ -soft -q all.q\n#$ -l vf=1' '-l mf=1' hard soft
try '#$ -q all.q' '-soft -q short.q' hard soft
try '#$ -hold_jid a -m b -v A=1' '-hold_jid b -m e -v B=1' jid_ mail_o env_list
try '#$ -N a\n#$ -N b' '-N c' job_name
try '#$ -l h_rt=1, vf=1' ''
try '#$ -j y foo bar' ''
try '#$ -j x' ''
try '#$ -help' ''
echo '-A file # comment' >options
try '#$ -@ options' '' account
try '' '-@ options -A line' account
echo -bogus >.sge_request
try '' ''
