# Without enforcement an account that is not the user's gives way to their default, and AllowAccounts bars nobody.
for account in small chem nosuch; do enqueue -H -J $account -A $account; done
t 'squeue -h -S i -o "%j %a"'
t 'srun -p private true'
