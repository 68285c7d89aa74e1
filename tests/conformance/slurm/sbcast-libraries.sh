# --send-libs fills a folder beside the copy with the libraries that are not excluded.
occupy -w node01
export SLURM_JOB_ID=$job
libc=$(ldd /bin/ls | awk '/libc\.so/ { print $3 }')
t 'sbcast --send-libs /bin/ls usual && stat -c %a usual_libs && ls usual_libs && ./usual -d .'
t 'sbcast --send-libs --exclude=NONE /bin/ls all && cmp all_libs/libc.so.6 $libc'
t 'sbcast --send-libs --exclude=relative,/li /bin/ls some && cmp some_libs/libc.so.6 $libc'
t 'sbcast --send-libs --exclude=$(dirname $libc) /bin/ls few && ls few_libs | grep -c libc.so'
t 'rm all && sbcast --send-libs /bin/ls all'
t 'sbcast -f --send-libs /bin/ls all && ./all -d .'
t 'SBCAST_SEND_LIBS=yes sbcast --send-libs=no /bin/ls alone && ls -d alone*'
