# A hold falls with a refused attribute, a refused hold stops nothing else, and -h lets qalter name tasks.
try() {
  submit -a 209501010000 -N one -b y true && one=$job
  submit -a 209501010000 -N many -t 1-3 -b y true && many=$job
  t "$1"
  states $one && states $many
  details $one,$many version job_name jid_pre
  qdel $one $many >/dev/null
}
try 'qhold -h s $many'
try 'qalter -h s -N new $one'
try 'qalter -h u -N new $many.2'
try 'qalter -h u -P nope $many'
try 'qalter -h u -N new -hold_jid 999 $one'
try 'as sgeadmin qhold -h s $one; qhold -h s $one'
