# CPUs, tasks and memory for each GPU, against --exclusive, --mincpus and --ntasks-per-socket.
verdict() { echo "$*: $(sbatch --test-only "$@" --wrap true 2>&1 | sed -E 's/.* to start at .*/taken/')"; }
for each in --cpus-per-gpu={2,3} --ntasks-per-gpu=2 --mem-per-gpu={7G,10G}; do
  for shape in --exclusive --mincpus={4,8} --ntasks-per-socket={1,2}; do
    verdict -p gpu --gres=gpu:2 "$each" "$shape"
  done
done
for more in --nodes=1 --exclusive '-p gpu --gres=gpu:1' '-p gpu --gpus=2' '--exclusive --ntasks-per-socket=1'; do
  read -ra words <<<"$more"
  verdict --ntasks-per-node=2 --mincpus=4 "${words[@]}"
done
verdict --ntasks-per-node=1 --ntasks-per-socket=4 --cpus-per-task=4
verdict --ntasks-per-node=1 --ntasks-per-core=2 --mem-per-cpu=9G
