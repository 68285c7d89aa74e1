# Where sbcast puts a file, what the copy is like, and what a node answers if it cannot write there.
occupy -w node01 && one=$job
occupy -w 'node[01-02]' && two=$job
export SLURM_JOB_ID=$one
echo one >data && chmod 751 data && touch -d 2001-01-01 data
mkdir folder && : >empty && chmod 4755 empty
like() { echo "$(stat -c %a "$1") $([[ $1 -nt data ]] && echo new || echo old) $(cat "$1")"; }
t 'sbcast data plain && like plain'
t 'sbcast -p data kept && like kept'
t 'SBCAST_PRESERVE=0 sbcast data kept2 && like kept2'
t '(cd folder && sbcast ../data here) && like folder/here'
t 'sbcast data "%j" && like "%j"'
t 'sbcast empty nothing && like nothing'
t 'echo lost | sbcast /dev/stdin piped && wc -c <piped'
echo 'a longer text' >old && chmod 600 old && ln old hard && ln -s target soft
t 'sbcast data old'
t 'SBCAST_FORCE= sbcast data old && like hard'
t 'sbcast data soft'
t 'sbcast -f data soft && like target'
t 'sbcast data data'
t 'cp data same && sbcast -f same ./same && like same'
t 'sbcast -f -j $two data both && like both'
for words in 'data folder' '-f data folder' 'data folder/' 'data ""' 'data .' 'data none/copy' 'data data/copy' 'none copy' 'folder copy' \
  '-j $two data none/copy 2>&1 | sort' '-j $two -w node02 data none/copy' '-j $two.batch data none/copy'; do
  t "sbcast $words"
done
t 'ls -A . folder | grep -v "^slurm-"'
