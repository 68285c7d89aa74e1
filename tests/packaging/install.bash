# What the quick and the full checks of installing share.

# What a user has who never saw the checkout.
SYSTEM_PATH=/usr/bin:/bin

# runs_jobs BIN [WRAPPER...]: the mocksched in BIN runs a job in each dialect, with nothing else to lean on.
runs_jobs() {
    local clean=("${@:2}" env -i HOME="$HOME" PATH="$1:$SYSTEM_PATH")
    rm -f slurm.txt sge.txt
    prints 1 "${clean[@]}" mocksched run --wait -- sbatch --parsable -o slurm.txt --wrap 'srun hostname'
    prints 1 "${clean[@]}" mocksched run --wait --site default-sge -- qsub -terse -cwd -j y -o sge.txt -b y hostname
    same "$(cat slurm.txt sge.txt)" $'node01\nnode01'
}

# files FOLDER: all but the folders in it.
files() { find "$1" ! -type d -printf '%P\n' | sort; }

# later_step COMMAND...: runs it as GitHub runs a step, with what GITHUB_ENV and GITHUB_PATH have gathered.
later_step() {
    local variables=() line value
    while IFS= read -r line && IFS= read -r value; do
        local name=${line%%<<*} end=${line#*<<}
        while IFS= read -r line && [[ $line != "$end" ]]; do value+=$'\n'$line; done
        variables+=("$name=$value")
    done <"$GITHUB_ENV"
    env -i HOME="$HOME" TZ=UTC PATH="$(<"$GITHUB_PATH"):$SYSTEM_PATH" "${variables[@]}" "$@"
}
