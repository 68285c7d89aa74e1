# qlogin, and qrsh without a command, take fewer options than qrsh with one, and start at once or not at all.
for command in qlogin qrsh; do
  for option in -cwd '-wd /tmp' -V '-v A=1' '-S /bin/sh' '-b y' -h '-hold_jid 1' -notify '-t 1' '-dl 209001010000' -bad \
    '-q long.q' '-P none' '-l nothing=1' '-l h_rt=300:0:0' '-pe smp 99' '-w v'; do
    t "$command $option"
  done
done
t 'qlogin -nostdin'
t 'qlogin -inherit'
t 'qlogin true'
