#!/bin/bash
# An array of parts that need no network, and a job that merges them when all have finished:
#
#     sbatch --array=0-19 --cpus-per-task=16 parts.sbatch FOLDER RUN-FLAGS
#
# FOLDER gets part-0, part-1, ..., then merged and report.json. The same command resumes.
# Where FOLDER's file system has no working locks, set COINPERM_SCRATCH to a folder on each node's own disk.
#
#SBATCH --job-name=coinperm-part
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60
set -euo pipefail

folder=${1:?give a folder, and then the run flags}
shift
coinperm=${COINPERM:-coinperm}
threads=${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}
mkdir -p "$folder"

work=$folder
if [[ -n ${COINPERM_SCRATCH:-} ]]; then
    work=$(mktemp -d "$COINPERM_SCRATCH/coinperm.XXXXXX")
    trap 'rm -rf "$work"' EXIT
fi

stage_in() {
    if [[ $work != "$folder" && -d $folder/$1 ]]; then cp -R "$folder/$1" "$work/"; fi
}

# A ledger that was closed cleanly is one file, so a rename replaces it whole.
stage_out() {
    if [[ $work != "$folder" && -f $work/$1/ledger.sqlite && ! -e $work/$1/ledger.sqlite-wal ]]; then
        mkdir -p "$folder/$1"
        cp "$work/$1/ledger.sqlite" "$folder/$1/ledger.new"
        mv "$folder/$1/ledger.new" "$folder/$1/ledger.sqlite"
    fi
}

if [[ ${1:-} == merge ]]; then
    for state in "$folder"/part-* "$folder/merged"; do stage_in "${state##*/}"; done
    "$coinperm" merge "$work"/part-* --state "$work/merged" --threads "$threads" --json >"$folder/report.new"
    stage_out merged
    mv "$folder/report.new" "$folder/report.json"
    exit
fi

parts=${SLURM_ARRAY_TASK_COUNT:?submit this as an array, such as --array=0-19}
if ((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1 != parts)); then
    echo "the array must be one unbroken range, such as --array=0-19" >&2
    exit 2
fi
part=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN))

# The marker keeps a requeued task from submitting the merge again.
marker=$folder/merge-job-of-$SLURM_ARRAY_JOB_ID
if ((part == 0)) && [[ ! -s $marker ]]; then
    sbatch --parsable --job-name=coinperm-merge --dependency="afterok:$SLURM_ARRAY_JOB_ID" --kill-on-invalid-dep=yes \
        --partition="$SLURM_JOB_PARTITION" ${SLURM_JOB_ACCOUNT:+"--account=$SLURM_JOB_ACCOUNT"} --time=60 \
        "$0" "$folder" merge >"$marker"
fi

stage_in "part-$part"
"$coinperm" search --state "$work/part-$part" --part "$part/$parts" --threads "$threads" "$@" &
search=$!

# shellcheck disable=SC2317 # The traps call it.
save() {
    kill "$search" 2>/dev/null || true
    wait "$search" || true
    stage_out "part-$part"
}
# USR1 comes shortly before the time limit: save, and queue again. An unfinished part never exits with success.
trap 'save; scontrol requeue "$SLURM_JOB_ID"; exit 1' USR1
trap 'save; exit 143' TERM
status=0
wait "$search" || status=$?
stage_out "part-$part"
exit "$status"
