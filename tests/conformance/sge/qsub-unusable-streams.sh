# An input that is missing or a folder, and a relative -wd, leave the job in error before any output is made.
echo true >job.sh
mkdir sub
submit -cwd -i sub -N folder job.sh
await $job Eqw
t 'details $job error'
submit -cwd -i missing -N absent job.sh
await $job Eqw
t 'details $job error'
submit -wd . -N relative job.sh
await $job Eqw
t 'details $job error'
t ls
