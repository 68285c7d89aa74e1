# An empty word ends a directive, a backslash escapes even in single quotes, and a colon is fatal.
fields() { scontrol show job $job | tr ' ' '\n' | grep -vE '^(JobId|SubmitTime|LastSchedEval|AllocNode|Command|Std...=.*/slurm-|$)'; }
submit --hold --wrap true && fields >plain
# reads LINES...: what those lines of a script change in the record of a held job.
reads() { printf '%s\n' '#!/bin/sh' "$@" true >wrap && submit --hold wrap && fields | grep -vxFf plain | paste -sd ' '; }
t 'reads "#SBATCH -J \"\" -n 2"'
t 'reads "#SBATCH -J '\''a\\b'\''"'
t 'reads "#SBATCH -J \"a\\\"b\""'
t 'reads "#SBATCH -J '\''a"'
t 'reads "#SBATCH -J a : -J b"'
t 'reads "#SBATCH --"'
t 'reads "#SBATCH -- x"'
t 'reads "#SBATCHX"'
t 'reads "#SBATCH -V --wrap=false"'
t 'reads "#SBATCH -t x --bogus"'
t 'reads "#SBATCH x --bogus"'
