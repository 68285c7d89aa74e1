- id: mocksched-check
  name: mocksched check
  description: Check Slurm and Grid Engine job scripts. Needs mocksched on PATH.
  entry: mocksched check
  language: system
  files: \.(sbatch|slurm|sge|qsub)$
