#!/usr/bin/env bats
# module and ml: the stand-ins, a site's own modules, and a real module system.
# shellcheck disable=SC2016

load ../support/helpers

# in_shell SCRIPT: runs it in a shell that has chosen the cluster.
in_shell() { sh -c 'exec 2>&1; eval "$(mocksched env)"; '"$1"; }

@test "module keeps LOADEDMODULES in bash jobs, sh jobs and shells" {
    use_site default
    local steps='module purge; module load gcc/14 "it'\''s" mpi/4; module unload mpi; module switch gcc/15
        echo "$LOADEDMODULES"; module list; module is-loaded mpi || module restore; module list; module lode || echo "failed $1"'
    local expected="it's:gcc/15
Currently Loaded Modulefiles:
 1) it's
 2) gcc/15
No Modulefiles Currently Loaded.
module: error: invalid command 'lode'
failed first"
    for shell in /bin/bash "/bin/sh -e" "/usr/bin/env sh"; do
        printf '#!%s\n%s\n' "$shell" "$steps" >job.sh
        sbatch --wait --export=NONE -o out job.sh first
        prints "$expected" cat out
    done
    prints "$expected" sh -c 'exec 2>&1; eval "$(mocksched env)"; '"$steps" sh first
}

@test "every built-in site has module and ml" {
    for site in $(mocksched sites --json | jq -r '.sites[].name'); do
        prints python mocksched run --site "$site" --execute -- bash -c 'ml gcc; module load python; ml -gcc; echo "${LOADEDMODULES%/*}"'
    done
}

@test "a Grid Engine job has them, however its shell is chosen" {
    printf '%s\n' 'Include builtin:default-sge' 'Queue=posix.q Hosts=node01 Slots=1 shell_start_mode=posix_compliant' >site.conf
    use_site site.conf
    echo 'ml gcc "$1"; ml -gcc; echo "$LOADEDMODULES"' >plain.sh
    printf '#!/bin/bash\n%s\n' "$(<plain.sh)" >bash.sh
    for words in "-q all.q plain.sh" "-q all.q bash.sh" "-q posix.q -S /bin/sh bash.sh"; do
        # shellcheck disable=SC2086
        qsub -sync y -cwd -j y -o out $words fftw >/dev/null
    done
    prints $'fftw\nfftw\nfftw' cat out
}

@test "classroom's modules are listed, set their variables, and cannot be mistyped" {
    use_site classroom
    prints "gcc/12.3
gcc/13.2
openmpi/5.0
python/3.11(default)
python/3.12" in_shell 'module avail'
    prints $'python/3.11\npython/3.12' in_shell 'ml -t av pyth'
    prints "gcc/13.2:python/3.11 13.2 3.11" in_shell 'module load gcc python; echo $LOADEDMODULES $GCC_VERSION $PYTHON_VERSION'
    prints "gcc/12.3 12.3" in_shell 'module load gcc/13 gcc/12.3 gcc; echo $LOADEDMODULES $GCC_VERSION'
    prints "unset" in_shell 'ml gcc; module purge; echo ${CC-unset} $LOADEDMODULES'
    prints "ERROR: Unable to locate a modulefile for 'pyhton'
1 gcc/13.2" in_shell 'module load pyhton gcc; echo $? $LOADEDMODULES'
    prints "1 0" in_shell 'module is-avail python/3.1; first=$?; module try-load python/3.1; echo $first $?'
    run -1 sbatch -Q -W -o out --wrap 'set -e; module load gcc/14; echo on'
    prints "ERROR: Unable to locate a modulefile for 'gcc/14'" cat out
    fails 1 'module: error: cannot change PYTHON_VERSION: this shell lacks the function `module`' "$MOCKSCHED_HOME/bin/module" load python
}

@test "a site's module puts folders on a path and takes them off, and a pattern takes other names" {
    cat >site.conf <<'END'
NodeName=n1
PartitionName=p Nodes=n1 Default=YES
MockModule=tool/2 Description="A tool" Set="FLAGS=-O2 -DX=1 ODD=$(id)';*" Prepend="LIST=/a:/b NEW=/c"
MockModule=gromacs* Set=GMX=yes
END
    use_site site.conf
    prints "-O2 -DX=1|\$(id)';*|/a:/b:/x:/a|/c
/x:/a|unset" in_shell 'export LIST=/x:/a; ml tool; echo "$FLAGS|$ODD|$LIST|$NEW"; ml -tool; echo "$LIST|${NEW-unset}"'
    prints "gromacs/2024.1 yes" in_shell 'ml gromacs/2024.1; echo $LOADEDMODULES $GMX'
    prints $'tool/2:\nmodule-whatis\t{A tool}\nsetenv\t\tFLAGS -O2 -DX=1\nsetenv\t\tODD $(id)\';*\nprepend-path\tLIST /a:/b\nprepend-path\tNEW /c' \
        in_shell 'module show tool'
    echo 'MockModule=x Set=-O2' >>site.conf
    fails 2 "mocksched: error: site.conf:5: invalid Set '-O2': expected NAME=VALUE words, in quotes" mocksched run --site site.conf true
}

@test "a real module function is kept, whatever a job's shell and export options" {
    # shellcheck disable=SC2317
    _module_raw() { echo "real $* in $MODULEPATH"; }
    # shellcheck disable=SC2317
    module() { _module_raw "$@"; }
    export -f module _module_raw
    export MODULEPATH=/opt/modules
    prints "real load x in /opt/modules" mocksched run -- bash -c 'module load x'
    use_site classroom
    prints "real load x in /opt/modules" bash -c 'eval "$(mocksched env)"; module load x'
    prints "own load x" sh -c 'module() { echo own "$@"; }; eval "$(mocksched env)"; module load x'
    prints "real load x in /opt/modules" srun bash -c 'module load x'
    for shell in bash sh; do
        printf '#!/bin/%s\nmodule load x\n' $shell >job.sh
        for export in ALL NONE; do
            sbatch -Q -W --export=$export -o out job.sh
            prints "real load x in /opt/modules" cat out
        done
        mocksched run --site default-sge -- qsub -sync y -cwd -j y -o $shell.out job.sh >/dev/null
        prints "real load x in /opt/modules" cat $shell.out
    done
}

@test "the functions follow the chosen cluster" {
    use_site classroom
    MOCKSCHED_HOME=$PWD/other use_site default
    prints "pyhton" in_shell 'export MOCKSCHED_HOME=$PWD/other; eval "$(mocksched env)"; ml pyhton; echo $LOADEDMODULES'
    printf '%s\n' NodeName=n1 'PartitionName=p Nodes=n1' >bare.conf
    prints "" mocksched run -- mocksched run --site bare.conf -- bash -c '! declare -F module ml'
}
