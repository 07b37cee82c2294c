#!/bin/bash
# An array of workers for a coordinator that is running, and already has a run:
#
#     sbatch --array=1-20 --cpus-per-task=16 workers.sbatch JOIN-FILE [WORKER FLAGS]
#
#SBATCH --job-name=coinperm-worker
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60
set -euo pipefail

join=${1:?give the join file of the coordinator}
shift
"${COINPERM:-coinperm}" worker --join "$join" --threads "${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}" \
    --exit-when-idle --patience 10m "$@" &
worker=$!

# The last task's own SLURM_JOB_ID is that of the whole array.
this_task=$SLURM_JOB_ID
if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then this_task=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID; fi

# USR1 comes shortly before the time limit: hand in, and queue again.
trap 'kill "$worker"; wait "$worker" || true; scontrol requeue "$this_task"; exit' USR1
trap 'kill "$worker"; wait "$worker"; exit' TERM
wait "$worker"
