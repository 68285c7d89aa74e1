# A missing interpreter is named in the output file, and odd patterns keep their quirks.
said() { sed "s/^slurmstepd-[^:]*/slurmstepd/" "$1"; }
t 'printf '\''#!/no/such -x\n'\'' >job.sh; sbatch -Q --wait -o log job.sh'
t 'said log'
t 'sbatch -Q --wait -i absent --wrap true'
t 'mkdir logs; sbatch -Q --wait -a 12 -o logs/%b_%3b_%20a_%3u_%3s_%3z_% --wrap true; ls logs'
