# Jobs inside a reservation, kept out of it, and running into one that is still to come.
S() { as slurm scontrol "$@"; }
t 'S create reservation reservationname=mine starttime=now duration=120 nodes=node01 users=alice'
t 'as bob sbatch --reservation=mine --wrap true'
t 'sbatch --reservation=nosuch --wrap true'
occupy -J inside --reservation=mine
occupy -J outside
t 'S create reservation reservationname=busy starttime=now duration=10 nodes=node02 users=bob'
t 'S create reservation reservationname=soon starttime=now+30minutes duration=60 nodes=gpu01 users=bob,alice'
enqueue -J kept-out -w node01
occupy -J short -p gpu -t 10
enqueue -J long -p gpu -t 60
enqueue -J early -p gpu -t 10 --reservation=soon
settle
t 'squeue -S i -o "%j|%T|%r|%N|%v"'
t 'S delete reservation=mine'
t 'scancel -R mine'
t 'squeue -h -n inside -t PD,R'
scancel -u alice
eventually '[[ -z $(squeue -h) ]]'
t 'S delete reservation=mine'
t 'S delete reservation=soon'
