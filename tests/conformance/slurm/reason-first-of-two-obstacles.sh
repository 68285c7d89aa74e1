# Slurm tests the partition, the time limits, each kind of node, the other limits, and then the nodes together.
released() { submit --hold -J "$*" "$@" --wrap true && scontrol release "$job"; }
released -q short -t 50 --mem=40G
released -q short -t 5 -n8 --mem=40G
released -q short -t 5 -n8 --ntasks-per-socket=9
released -A budget -t 100 -n4 -c5
released -A budget -t 1000 -n4 --mem=40G
released -p gpu -q project -G5
released -p gpu -q gpu -G3
released -p gpu -q gpu -G4
released -p debug -N2 -t 3-0
# A count of nodes that only follows from the tasks is held against MaxNodes late.
released -p debug -n4 --ntasks-per-node=2 -t 3-0
released -p debug -n4 --ntasks-per-node=2 --mem=40G
released -p debug -n4 --ntasks-per-node=2 -c2 -q short
settle
eventually 'shown=$(squeue -h -S i -o "%j: %r") && [[ $shown != *None* ]]'
t 'echo "$shown"'
