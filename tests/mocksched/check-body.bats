#!/usr/bin/env bats
# mocksched check: the script's commands
# The scripts under test hold variables that must stay as they are.
# shellcheck disable=SC2016,SC1003

load ../support/helpers

# finds STATUS EXPECTED SITE LINES...: check exits so for that script, with these diagnostics as "LINE SEVERITY CODE, ...".
finds() {
    printf '%s\n' "${@:4}" >job.sh
    run mocksched check --site "$3" job.sh
    same "$(sed -nE '/whole-nodes|no-shebang|assum/d; s/^job.sh:([0-9]+): ([a-z]+): .* \[([a-z-]+)\]$/\1 \2 \3/p' <<<"$output" |
        paste -sd , | sed 's/,/, /g')" "$2" && same "$status" "$1"
}

# each SEVERITY_AND_CODE SITE OPTIONS COMMANDS...: each command, on a line of one job, gets that diagnostic; or none, for "".
each() {
    local expected='' line status=0
    for ((line = 3; line < $# && ${#1} > 0; line++)); do expected+=${expected:+, }"$line $1"; done
    [[ $1 != error* ]] || status=1
    finds "$status" "$expected" "$2" '#!/bin/bash' "#SBATCH -t 60 $3" "${@:4}"
}

says() { [[ $output == *"$1"* ]] || same "$output" "$1"; }

@test "a syntax error fails the check, at its line or at what was left open" {
    finds 1 "3 error shell-syntax" default '#!/bin/bash -l' 'echo a' 'fi'
    same "${lines[0]}" "job.sh:3: error: bash stops at this: \"syntax error near unexpected token \`fi'\"; correct this line, or what it was meant to close [shell-syntax]"
    same "${lines[1]}" "job.sh: would fail on default"
    run -1 mocksched check --json --site default job.sh
    same "$(jq -r '.scripts[0] | "\(.verdict) \(.cpus)"' <<<"$output")" "fails 1"
    finds 1 "3 error shell-syntax" default '#!/usr/bin/env bash' 'echo a' 'if true; then' 'for i in 1; do :; done'
    finds 1 "2 error shell-syntax" default '#!/usr/bin/env -S A=1 bash -e' 'echo "a' 'echo b' 'echo c'
    finds 1 "2 error shell-syntax" default '#!/bin/sh' "echo 'a" 'echo b'
    finds 1 "2 error shell-syntax" default '#!/bin/bash' '[[ a b ]]'
    finds 1 "4 error shell-syntax, 4 warning placeholder" default '#!/bin/bash' 'cd x || exit 1' 'exec >log 2>&1 {fd}>x' 'prog <input>'
    finds 1 "2 error shell-syntax" default '#!/bin/bash' 'rm !(a)'
    finds 0 "2 warning shell-syntax" default '#!/bin/bash' 'cat <<END' ' END'
}

@test "what the shell would never read, or read by other rules, is no syntax error" {
    finds 0 "" default '#!/bin/bash' 'shopt -s extglob' 'rm !(a)'
    finds 0 "" default '#!/bin/bash' 'shopt -s expand_aliases' "alias begin='{'" 'begin true; }'
    finds 0 "" default '#!/bin/bash' 'tail -n +3 "$0" | prog; exit' 'data ( "' 'srun -n 64 a'
    finds 0 "" default '#!/bin/sh' '"exec" python3 "$0"' 'print(1)'
    finds 0 "" default '#!/bin/bash' 'main() { if a; then exit 0; else b && exit 1 || exit 2; fi; }' 'main' ')'
    finds 0 "" default '#!/usr/bin/env python3' 'print("a")' 'srun -n 64'
    finds 0 "" default '#!/usr/bin/Rscript --vanilla' 'x <- c(1, 2)'
    finds 0 "" default '#!/bin/tcsh' 'foreach x (a b)' 'end'
}

@test "what only bash takes is a warning where sh is another shell" {
    ! /bin/sh -c 'a=(1)' 2>/dev/null || skip "sh has arrays here"
    finds 0 "2 warning shell-syntax" default '#!/bin/sh' 'a=(1 2)'
}

@test "zsh and ksh are asked if they are installed" {
    for shell in zsh ksh; do
        if [[ -x /usr/bin/$shell || -x /bin/$shell || -x /usr/local/bin/$shell ]]; then
            finds 1 "3 error shell-syntax" default "#!/bin/$shell" 'a=(1 2)' 'done' 'echo b'
            finds 0 "" default "#!/bin/$shell" 'a=(1 2)' 'x=`touch ran` y=$(<missing)'
        else
            finds 0 "1 note syntax-unchecked" default "#!/bin/$shell" 'done'
        fi
    done
    prints job.sh ls
}

@test "a #! line that would not start its shell fails the check" {
    for line in '/bin/bash -l # login' '/bin/bash # shell' '/bin/bash -e -x' '/usr/bin/env bash -l' 'bin/bash'; do
        finds 1 "1 error bad-shebang" default "#!$line" true
        chmod +x job.sh
        run -1 perl -e 'exit !!system "./job.sh"'
    done
    finds 0 "" default '#! /bin/bash -ex  ' true
}

@test "a file whose lines end in carriage returns alone fails the check" {
    printf '#!/bin/bash\r#SBATCH -t 5\rtrue\r' >job.sh
    run -1 mocksched check --site any job.sh
    same "${lines[0]}" "job.sh:1: error: the lines end in carriage returns alone, so the file is read as one line; save it with Unix line ends [dos-line-ends]"
    same "${lines[1]}" "job.sh: would fail on any"
}

@test "nothing of the script, its #! line or the user's start-up files is run" {
    mkdir bin
    printf '#!/bin/sh\ntouch "%s/ran"\n' "$PWD" | tee bin/bash "$HOME"/.{bashrc,profile,zshenv} >start
    chmod +x bin/bash
    for line in "$PWD/bin/bash" "/usr/bin/env -S bash -c 'touch ran'" "/bin/bash --rcfile=$PWD/start" /bin/sh /bin/csh; do
        printf '%s\n' "#!$line" 'set +n' 'touch ran' 'x=`touch ran` y=$(touch ran)' 'srun --prolog=./start ./start >ran' >job.sh
        BASH_ENV=$PWD/start ENV=$PWD/start PATH=$PWD/bin:$PATH mocksched check --site default job.sh
    done
    prints $'bin\njob.sh\nstart' ls
}

@test "Grid Engine's shell is the #! line's, or that of -S where the queue says so" {
    printf '%s\n' MockDialect=sge NodeName=n1 'Queue=all.q Hosts=n1 Slots=1 shell=/bin/csh shell_start_mode=posix_compliant' >posix.conf
    finds 1 "3 error shell-syntax" default-sge '#!/bin/bash' '#$ -S /bin/csh' 'foreach x (a b)'
    finds 0 "" ./posix.conf '#!/bin/bash' '#$ -cwd' 'foreach x (a b)'
    finds 1 "3 error shell-syntax" ./posix.conf '#!/bin/csh' '#$ -S /bin/bash' 'foreach x (a b)'
    finds 0 "" any-sge '#$ -S /usr/bin/python3' 'print(1)'
    finds 0 "" any-sge '#!/bin/sh' '#$ -S /bin/bash' 'a=(1 2)' 'srun --bogus'
    finds 0 "2 warning shell-syntax" any-sge '#$ -cwd' 'foreach x (a b)'
}

@test "a step that is larger than its job fails the check, wherever srun stands" {
    each "error step-size" any -n4 'srun -n 64 ./a' 'time srun -n64 a' 'A=1 B="x y" srun --ntasks=64 a' 'if srun -n 64 a; then :; fi' \
        'cat x | srun -n 64 a | tee y &' 'x="$(srun -n 64 a)"' 'x=`srun -n 64 a`' 'for i in 1 2; do srun -n 64 a $i; done' \
        'for ((i = 0; i < 2; i++)); do srun -n 64 a; done' 'for i; do srun -n 64 a; done' \
        'f() { srun -n 64 a; }; f' 'cd $D && ! srun -n "64" a 2>&1' 'env A=1 timeout 5 /usr/bin/srun -n 64 a' \
        'srun >log -J $N -o "$O" -n 64 "$HOME/a" b' 'P=./a; srun -n 64 $P b' 'srun -n 64 $Q' 'srun -c $C -n 64 a' 'srun -n $N -c 8 a' \
        'SLURM_NTASKS=64 srun a' '[ -f "$I" ] && srun -n 64 a' 'case a in a) srun -n 64 a ;; esac' 'diff <(srun -n 64 a) b'
    same "${lines[0]}" 'job.sh:3: error: srun refuses this step ("More processors requested than permitted"): the job has 1 node, 4 CPUs, no GPUs; ask srun for less, or the job for more [step-size]'
    finds 1 "5 error step-size" default '#!/bin/bash' 'echo "a' 'b"' 'A=1 \' 'srun \' '  -n 64 a'
}

@test "nodes, memory, GPUs and the components of a job bound a step too" {
    each "error step-size" any '-N2 --ntasks-per-node=2 --mem=4G --gres=gpu:2' 'srun -N3 a' 'srun -N3 -n $N a' 'srun -N $N -n 5 a' \
        'srun --mem=5G a' 'srun -n $N --gres=gpu:3 a' 'srun -c 2 a' 'srun --het-group=1 a'
    finds 1 "7 error step-size, 8 error step-size" any '#!/bin/bash' '#SBATCH -n4 -p a' '#SBATCH hetjob' \
        '#SBATCH -n2 -p b --gpus=1 --mem=1G' 'srun a : b' 'srun --het-group=1 --gpus=1 a' 'srun -n4 a : -n3 b' 'srun --het-group=2 a'
    each "warning step-size" default '-N1 -n1' 'srun -N3 a'
}

@test "srun's options are read as srun reads them" {
    each "error step-option" any -n4 'srun --cpus-per-tusk=1 a' 'srun -np 4 a' 'srun --bogus=$X a' 'srun --time=x $OPTIONS a' \
        'srun --mem=1G --mem-per-cpu=1G a' 'srun --array=1-2 a' 'srun --mpi=pmi3 a' 'srun -n 4' 'srun a : --bogus b'
    says "job.sh:3: error: srun refuses this: \"unrecognized option '--cpus-per-tusk=1'\"; did you mean --cpus-per-task? [step-option]"
    each "error typography" any -n4 'srun –n 4 a'
    finds 1 "2 error unknown-name, 3 error step-option" default '#!/bin/bash' '#SBATCH -p none' 'srun --bogus a' 'srun -n 64 a'
}

@test "a well-known plugin's option is only noted on any, in a directive as in a step" {
    each "note plugin-option" any -n4 'srun --container-image=x a' 'srun --uenv x a'
    finds 1 "2 note plugin-option, 3 note plugin-option, 4 error step-size" any '#!/bin/bash' '#SBATCH --uenv tools/1 -n 2' \
        '#SBATCH -t 60 --view=all' 'srun -n 3 a'
    says "job.sh:2: note: sbatch takes --uenv only at a centre that has the plugin for it; mocksched's sbatch refuses it [plugin-option]"
    finds 1 "2 error bad-option" any '#!/bin/bash' '#SBATCH --viewer=x' true
    finds 1 "2 error bad-option, 3 error step-option" default '#!/bin/bash' '#SBATCH --uenv=x' 'srun --uenv=x a'
}

@test "what is no call of srun, or may fit, is left alone" {
    each "" default -n4 'echo srun -n 64 a # srun -n 64' "x='srun -n 64 a'" 'srun a -n 64 --bogus' 'srun -O -n 64 a' \
        'srun -n $N a' 'srun -n$((2 * 32)) a' 'srun -n 64 $OPTIONS a' 'srun $OPTIONS --bogus' 'srun -n 64 "$@"' 'srun --$X a' \
        'srun -n 64 --jobid=7 a' 'SLURM_OVERCOMMIT=1 srun -n 64 a' 'env -u SLURM_JOB_ID srun -n 64 a' 'salloc -n 64 srun -n 64 a' \
        'srun --help' 'srun --mpi=list' 'srun --mpi=pmix --x11 a' 'srun -w ./hosts -m arbitrary a' 'command -v srun' 'a=(srun -n 64)' \
        $'cat <<-"END"\nsrun -n 64 a\n\tEND' $'echo "\nsrun -n 64 a"' 'case $x in srun) ;; esac' 'x=`srun -n \$N a`' \
        'srun --mem=${M}G --gres=gpu:$G --cpu-bind=$B a' 'srun --ntasks={1..2} a' 'f() { srun -n 64 a; }' 'export SLURM_OVERCOMMIT=1' 'f' 'srun -n 64 a'
    each "" default -n4 'srun() { command srun -O "$@"; }' 'srun -n 64 --mine a'
    each "" default -n4 'shopt -s expand_aliases' 'alias srun=echo' 'srun -n 64 a'
    each "" default -n4 'unset ${!SLURM_@}' 'srun -n 64 a'
    each "" default '-n4 --overcommit' 'srun -n 64 a'
}

@test "a step that hangs on a variable is only warned of" {
    each "warning step-size" any -n4 'if [ "$SLURM_NTASKS" -ge 64 ]; then srun -n 64 a; fi' '(( N > 4 )) && srun -n 64 a' \
        'case $1 in big) srun -n 64 a ;; esac' 'unused() { srun -n 64 a; }'
}

@test "on any, what the script leaves to the centre bounds no step" {
    each "" any '-N2 -n4 --exclusive' 'srun -n 2048 -c 4 --gpus-per-task=1 --mem=8T -w nid01 a'
    each "" any -N2 'srun -n 2048 --gpus=16 a'
    each "error step-size" any -N2 'srun -N3 a'
    each "note step-size" any -n4 'srun -N2 a' 'srun --mem=80G a'
    each "error step-size" default '-N1 --exclusive' 'srun -n 2048 a'
}

@test "check and srun agree on each step" {
    steps=('-n 4' '-n 5' '-N 3' '-N 1 -n 3' '-c 2' '-n 2 -c 2' '--mem=3G' '--mem-per-cpu=1G' '--gpus=1' '-O -n 9' '-r 1' '-r 1 -N 1 -n 1')
    printf '%s\n' '#!/bin/bash' '#SBATCH -N2 --ntasks-per-node=2 --mem=2G -o out' >job.sh
    printf 'srun -I %s true 2>/dev/null || echo $LINENO\n' "${steps[@]}" >>job.sh
    use_site default
    sbatch --wait job.sh
    run -1 mocksched check job.sh
    same "$(sed -nE 's/^job.sh:([0-9]+): error: .*/\1/p' <<<"$output")" "$(cat out)"
}

@test "what was left in from a manual is warned of" {
    finds 0 "2 warning placeholder" any '#!/bin/bash' '#SBATCH -A grant_<number> -t 60 # <hours>' true
    says "job.sh:2: warning: <number> looks like a manual's placeholder; put your own value in its place [placeholder]"
    finds 0 "2 warning placeholder" any-sge '#!/bin/bash' '#$ -M <me>@example.org' true
    each "warning placeholder" any -n1 'python <program>.py' 'D=/data/<your group>/x' '$ module list' ...
    each "" any -n1 'sort <in >out' 'sort <in 2>errors' 'echo "<b>" # <c>' $'cat <<END\n<html>\nEND' '[[ a<b || c>d ]]' \
        'echo $ ...' '$X a'
    space=$'\xc2\xa0'
    each "warning typography" any -n1 "${space}date" "module load${space}gcc" "make -j${space}4"
    each "" any -n1 "echo 'done${space}!'"
    finds 0 "" any '#!/usr/bin/perl' 'print <STDIN> . "a";'
}

@test "a module that the site lacks is warned of" {
    finds 0 "3 warning unknown-module, 4 warning unknown-module" classroom '#!/bin/bash' '#SBATCH -t 5' 'module load gcc pyton/3.11 $X' \
        'ml -gcc fortran' 'ml avail x' 'module use mine' 'module load own'
    says "the site has no module pyton/3.11; did you mean python/3.11 or python/3.12?"
}
