# A cluster with what the standard one lacks: threads, weights, mixed GPUs, memory bounds, enforced partition
# limits and every kind of QoS limit. Set the reference up from this folder's slurm.conf and accounts.sh.
# shellcheck shell=bash source=/dev/null disable=SC2154
source "$suite/../../../conformance/slurm/suite.sh"
