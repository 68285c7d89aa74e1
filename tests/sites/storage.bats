#!/usr/bin/env bats
# $SCRATCH and a job's temporary folder on the general sites.
# shellcheck disable=SC2016

load ../support/helpers

setup() {
    common_setup
    unset SCRATCH TMPDIR
}

@test "each user has a SCRATCH, in shells and in jobs" {
    for site in default localhost classroom; do
        use_site $site --force
        prints "$MOCKSCHED_HOME/storage/scratch/alice
$MOCKSCHED_HOME/storage/scratch/bob" sh -c 'eval "$(mocksched env)"; cd "$SCRATCH"; pwd; MOCKSCHED_USER=bob srun sh -c "cd \$SCRATCH; pwd"'
    done
    use_site default-sge --force
    prints "$MOCKSCHED_HOME/storage/scratch/alice" qrsh 'cd $SCRATCH; pwd'
}

@test "a SCRATCH or TMPDIR that the user has set stays" {
    use_site default
    SCRATCH=/mine TMPDIR=$PWD sbatch -Q -W -o out --wrap 'echo $SCRATCH $TMPDIR; TMPDIR=/changed srun printenv TMPDIR'
    prints "/mine $PWD"$'\n/changed' cat out
    SCRATCH=/mine prints /mine mocksched run printenv SCRATCH
    SCRATCH=/mine prints /mine sh -c 'eval "$(mocksched env)"; echo $SCRATCH'
}

@test "a job's steps share its TMPDIR, which is empty, its own, and gone at its end" {
    use_site default
    cat >job.sh <<'END'
#!/bin/bash
ls -A "$TMPDIR"
echo "$TMPDIR" >>folders
echo "data $1" >"$TMPDIR/file"
srun -N2 sh -c 'cat "$TMPDIR/file"'
[[ $1 == child ]] || sbatch -Q -W -N2 -o child.out job.sh child
END
    sbatch -Q -W -N2 -o out job.sh parent
    prints $'data parent\ndata parent\ndata child\ndata child' cat out child.out
    srun sh -c 'touch "$TMPDIR/file"; echo "$TMPDIR"' >>folders
    salloc -Q -n4 sh -c 'for step in 1 2 3 4; do srun -n1 --exact sh -c "touch \$TMPDIR/file && echo \$TMPDIR" & done; wait' | uniq >>folders
    same "$(sort -u folders | wc -l) $(wc -l <folders)" "4 4"
    while read -r folder; do [[ $folder == /tmp/mocksched-*/tmp && ! -e ${folder%/tmp} ]]; done <folders
}
