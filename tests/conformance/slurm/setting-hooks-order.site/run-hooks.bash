# The real Slurm would refuse MockRunHooks in extra.conf, so a mock is made anew with it.
# shellcheck disable=SC2154
if [[ $target == mock ]]; then
  mocksched destroy >/dev/null
  mocksched init --site "$scratch/site/slurm.conf" --set MockRunHooks=yes >/dev/null 2>&1
  as slurm bash -e "$suite/accounts.sh" >/dev/null
fi
: >calls

# over ID: until the job's epilogs have ended too.
over() { eventually "[[ -z \$(squeue -h -t R,CG,CF -j $1) ]] && sacct -DXnP -j $1 -o End | grep -v Unknown"; }
