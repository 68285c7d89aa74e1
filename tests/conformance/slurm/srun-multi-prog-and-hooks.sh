# --multi-prog gives each task its own command, and prologs and epilogs run round the step and its tasks.
with() { printf '%s\n' "${@:2}" >conf && srun -Q -l -n "$1" --multi-prog conf last | sort; }
t 'with 6 "# comment" "0 echo a %t %o" "1,3-4 echo \"b c\" %t %o" "* echo rest %t"'
t 'with 2 "0 echo"'
t 'with 2 "0-5 echo"'
t 'with 1 "x echo"'
t 'with 1 "0 echo" "0 echo"'
t 'srun -Q --multi-prog nosuch'
printf '%s\n' '#!/bin/sh' 'echo export A=b' 'echo print rank $SLURM_PROCID' 'echo unset HOME' >task-hook
printf '%s\n' '#!/bin/sh' 'echo "hook: $*"' >step-hook
chmod +x task-hook step-hook
t 'srun -Q --task-prolog=$PWD/task-hook sh -c "echo \$A \${HOME-no home}"'
t 'srun -Q --task-prolog=task-hook true 2>&1 | sort'
t 'srun -Q --prolog=./step-hook --epilog=./step-hook echo x y'
