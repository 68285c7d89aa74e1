# Of several resources that are lacking, verification names the one typed first, and afterwards goes by the alphabet.
t 'qsub -w v -l h_vmem=100G -l arch=sol -b y true'
t 'qsub -w v -l arch=sol -l h_vmem=100G -b y true'
t 'qsub -w v -l gpu=0 -l q=short.q -b y true'
t 'qsub -w v -l mem_free=1M -l gpu=0 -b y true'
