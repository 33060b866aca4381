#!/bin/bash
# Workers for one pool, on all of the job's GPUs. They free the node when the pool has no more work.
#   sbatch --gres=gpu:4 --array=1-8 infra/slurm/worker.sbatch POOL [GPUS_PER_WORKER]
# The job inherits TEMPORAL_ADDRESS, HF_HOME and the store's settings from the shell that submits it.
#SBATCH --job-name=spellsweep
#SBATCH --nodes=1
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-gpu=4
#SBATCH --mem-per-gpu=32G
#SBATCH --time=12:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:TERM@120
set -euo pipefail

# A job that can't use its GPUs fails, where it would otherwise score on the CPU.
export SPELLSWEEP_DEVICE="${SPELLSWEEP_DEVICE:-cuda}"

# With exec, the SIGTERM two minutes before the time limit reaches the worker, and not its engines.
exec spellsweep worker \
  --pool "${1:?name the pool, as in: sbatch worker.sbatch h100}" \
  --gpus-per-worker "${2:-1}" \
  --grace 90 \
  --exit-when-idle 600
