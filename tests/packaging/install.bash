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

# has_whole_manual PREFIX: every link of the installed pages leads somewhere, as do those to pictures.
has_whole_manual() {
    local docs=$1/share/doc/mocksched
    cmp "$docs/timeline.svg" "$ROOT/docs/timeline.svg"
    prints "" "$ROOT/tests/support/check_links.py" "$docs/README.md" "$docs"/*.md
}

# files FOLDER: all but the folders in it.
files() { find "$1" ! -type d -printf '%P\n' | sort; }
