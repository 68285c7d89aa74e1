# A step gets all of its job's GPUs unless it asks for fewer, and a binding shares them out among its tasks.
cat >steps.sh <<'SCRIPT'
#!/bin/bash
for options; do
  echo "[$options]" $(srun $options sh -c 'echo $SLURM_PROCID:${CUDA_VISIBLE_DEVICES-none}' 2>&1 | sort -n)
done
SCRIPT
chmod +x steps.sh
t 'salloc -Q -p gpu -n 2 --gres=gpu:3 ./steps.sh "" --gres=gpu:1 --gres=none --gres=gpu:0 --gres=gpu:4 --gres=gpu:a100:1'
t 'salloc -Q -p gpu -n 2 --gres=gpu:3 ./steps.sh --gpus-per-task=1 -G2 --gpu-bind=single:1 --gpu-bind=map_gpu:2,0'
t 'salloc -Q -p gpu -n 2 --gpus-per-task=2 ./steps.sh "" -n1 --gpu-bind=none'
