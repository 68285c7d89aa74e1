#!/usr/bin/env bats
# mocksched check: its choice of site, what it assumes, and every refusal at once
# The scripts under test hold variables that must stay as they are.
# shellcheck disable=SC2016

load ../support/helpers

# script MARKER OPTIONS...: writes job.sh, whose line 2 has the first of them.
script() { printf '%s\n' '#!/bin/bash' "${@:2}" | sed "2,\$s/^/$1 /" >job.sh; }

# errors EXPECTED ARGUMENTS...: check fails, with these errors as "LINE CODE, ...".
errors() {
    run -1 mocksched check "${@:2}" job.sh
    same "$(sed -nE 's/^job.sh:([0-9]+): error: .* \[([a-z-]+)\]$/\1 \2/p' <<<"$output" | paste -sd , | sed 's/,/, /g')" "$1"
}

says() { [[ $output == *"$1"* ]] || same "$output" "$1"; }

assumed() { mocksched check --strict "$@" job.sh | sed '1,/assumed/d'; }

site_of() { mocksched check job.sh | sed -nE 's/^job.sh: (accepted|refused) on //p'; }

@test "a cluster that sbatch made by itself is not chosen, and one that init made is" {
    unset MOCKSCHED_HOME
    script '#SBATCH' '-p standard'
    sinfo >/dev/null
    prints any site_of
    MOCKSCHED_HOME=$HOME/.local/state/mocksched/slurm prints default site_of
    mocksched init --force >/dev/null
    prints default site_of
    script '#$' '-q long.q'
    prints any-sge site_of
    mocksched destroy >/dev/null
}

@test "it lists what it assumed of a Slurm cluster, and that fails no strict check" {
    script '#SBATCH' '-p gpu -M cm2' '-A p7 -q boost' '-C a100&ib' '--gres=gpu:a100:4,nvme:10' '-L matlab --reservation=r' \
        '-x n[1-3] --wckey=k' '-N 2 --ntasks-per-node=4 -c 8 --mem=200G' '-t 2-0' '-a 1-5000'
    prints "  cluster cm2                        line 2
  wckey k                            line 7
  partition gpu                      line 2
  QoS boost                          line 3
  account p7                         line 3
  reservation r                      line 6
  feature a100                       line 4
  feature ib                         line 4
  GRES gpu:a100                      line 5
  GRES nvme                          line 5
  licence matlab                     line 6
  node n[1-3]                        line 7
  room for 2 nodes of 32 CPUs, 4 GPUs, 200G line 8
  time for 2-00:00:00                line 9
  array tasks up to 5000             line 10" assumed --site any
    script '#SBATCH' '-N 2'
    prints "  room for 2 whole nodes             line 2" assumed --site any
}

@test "it lists what it assumed of a cell" {
    script '#$' '-q long.q@@fat -P p7' '-pe smp 4' '-l h_rt=1:0:0,mem=4G' '-l tmp=1G,arch=sol -ckpt blcr'
    prints "  queue long.q                       line 2
  host group fat                     line 2
  project p7                         line 2
  parallel environment smp           line 3
  checkpoint environment blcr        line 5
  resource mem                       line 4
  resource tmp                       line 5
  resource arch                      line 5
  room for 1 node of 4 slots         line 3
  time for 01:00:00                  line 4" assumed --site any-sge
}

@test "each script has its own assumptions in --json" {
    script '#SBATCH' '-p a'
    cp job.sh other.sh
    run -0 mocksched check --site any --json job.sh other.sh -- -q b
    local one='"assumptions": [ { "kind": "partition", "value": "a", "line": 2 }, { "kind": "qos", "value": "b", "line": null } ]'
    same "$(tr -s ' \n' ' ' <<<"$output" | grep -o '"assumptions[^]]*]')" "$one"$'\n'"$one"
}

@test "a site of one's own that grows keeps its limits, and only what it lacks is assumed" {
    script '#SBATCH' '-p mono -t 60 -c 4' '-C big'
    prints "  feature big                        line 3
  room for 1 node of 4 CPUs          line 2" assumed --site mendieta --set MockGrow=yes
    script '#SBATCH' '-p mono' '-t 100-0 -C big'
    errors "3 limit" --site mendieta --set MockGrow=yes
}

@test "every bad option is told, and nothing that only follows from one" {
    script '#SBATCH' '--bogus 5 --time = 5' '-J my job name' '--comment="open' '--mem=1G --mem-per-cpu=1G' '--gpuss=1' \
        '--cpus-per-gpu=2' '-C a&&b' '-a 5-1' '-p $PART' '-N 2 -n 9 --ntasks-per-node=4'
    errors "2 bad-option, 2 bad-option, 3 bad-option, 4 bad-option, 5 bad-option, 6 bad-option, 8 bad-option, \
9 refused, 10 unknown-name, 11 no-such-nodes" --site any
    says "'\$PART' is no cluster's partition; put the real name in its place"
    says "9 tasks do not fit on at most 2 nodes with 4 on each"
    script '#SBATCH' '--partiton=mono' '-t 3-0'
    errors "2 bad-option" --site mendieta
}

@test "every refusal of a site is told on its line" {
    script '#SBATCH' '-p standard' '-C big' '-t 100-0' '--gres=fpga:1' '-L x' '--reservation=r' '-w n1' '-q boost' '--mem=4T' \
        '-a 1-5000'
    errors "2 unknown-name, 3 unknown-name, 4 limit, 5 unknown-name, 6 unknown-name, 7 unknown-name, 8 unknown-name, \
9 unknown-name, 10 limit, 11 refused" --site mendieta
    script '#SBATCH' '-p gpu_p13' '--gres=gpu:5' '-t 200:00:00' '-N 2000' '--mem=3G'
    errors "3 limit, 4 limit, 5 limit, 6 site-rule" --site jean-zay
    script '#SBATCH' '-p gpu' '--gres=gpu:h100:1'
    errors "3 unknown-name" --site default
    says "no node has gpu:h100; choose among the site's GRES: gpu, gpu:v100, gpu:a100"
}

@test "a limit that another partition does not have is not held against a job whose partition is unknown" {
    script '#SBATCH' '-p standard' '-t 3-0'
    errors "2 unknown-name" --site mendieta
}

@test "every refusal of a cell is told on its line" {
    script '#$' '-bogus x' '-N a b c' '-q long.q' '-pe smp 4 -masterq all.q' '-l h_vmem=4GB,foo=1' '-l h_rt=1000:0:0' '-j maybe'
    errors "2 bad-option, 3 bad-option, 4 refused, 5 refused, 6 refused, 6 refused, 7 limit, 8 bad-option" --site lumiere
}

@test "the site is named as the likely cause only of a sound script that has no mere slip in it" {
    script '#SBATCH' '-p standard -C big'
    errors "2 unknown-name, 2 unknown-name" --site mendieta
    same "${lines[-1]}" 'job.sh: the site is the likely cause: the script is sound, but mendieta has no feature big, '\
'partition standard; if it is meant for another cluster, use --site any, or make a site file there with `mocksched import`'
    run -1 mocksched check --site mendieta --json job.sh
    says '"site_mismatch": "the site is the likely cause'
    script '#SBATCH' '-p standard' '--bogus'
    errors "2 unknown-name, 3 bad-option" --site mendieta
    same "${lines[-1]}" "job.sh: refused on mendieta"
    script '#SBATCH' '-p shrot'
    errors "2 unknown-name" --site mendieta
    says "did you mean short?"
    same "${lines[-1]}" "job.sh: refused on mendieta"
    script '#$' '-pe smp 4'
    errors "2 refused" --site lumiere
    says "lumiere has no parallel environment smp; if it is meant for another cluster, use --site any-sge"
}
