#!/bin/bash
# An array of tasks that each search one part of a run, and need no network:
#
#     sbatch --array=0-19 --cpus-per-task=16 parts.sbatch FOLDER RUN-FLAGS
#
# A task works on its node's own disk, and saves an archive in FOLDER/part-0, part-1, ... The last task to finish merges
# them into FOLDER/RUN-NAME.coinperm and FOLDER/report.json. The same command resumes, and with --array=2 it resumes
# task 2 alone. To merge what there is so far, run: bash parts.sbatch FOLDER merge
#
# COINPERM_SCRATCH       a folder on each node's own disk [default: SLURM_TMPDIR, TMPDIR or /tmp]
# COINPERM_SAVE_SECONDS  the time between two saves, which is what a node that crashes loses [default: 300]
#
#SBATCH --job-name=coinperm-part
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60
set -euo pipefail
shopt -s nullglob

folder=${1:?give a folder, and then the run flags}
shift
coinperm=${COINPERM:-coinperm}
threads=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}
save_seconds=${COINPERM_SAVE_SECONDS:-300}

refuse() {
    echo "error: $*" >&2
    exit 2
}

# save STATE DESTINATION writes an archive of each run. An archive appears whole or not at all, even beside a search.
save() {
    local runs names name
    [[ -f $1/ledger.sqlite ]] || return 0
    runs=$("$coinperm" status --state "$1" --json) || return
    [[ $runs != '[]' ]] || return 0
    # A report begins like {"name":"5x5-0123-perfect","size":5, and a name has no space in it.
    names=$(grep -o '"name":"[^"]*","size"' <<<"$runs" | cut -d '"' -f 4) || return
    for name in $names; do
        "$coinperm" archive "$name" --state "$1" --output "$2/$name.coinperm" >/dev/null || return
    done
}

# list_saved PART-FOLDER... sets `saved` to their archives. A folder without any may itself be a state folder.
list_saved() {
    local part_folder archives
    saved=()
    for part_folder in "$@"; do
        archives=("$part_folder"/*.coinperm)
        if ((${#archives[@]} > 0)); then
            saved+=("${archives[@]}")
        elif [[ -f $part_folder/ledger.sqlite ]]; then
            saved+=("$part_folder")
        fi
    done
}

# Two tasks may finish together and both do this, so each writes its report under a name of its own.
merge_parts() {
    list_saved "$folder"/part-*
    ((${#saved[@]} > 0)) || refuse "$folder holds no parts yet"
    "$coinperm" merge "${saved[@]}" --state "$work/merged" --threads "$threads" --json >"$work/report.json"
    save "$work/merged" "$folder"
    local draft=$folder/report.${work##*.}.new
    cp "$work/report.json" "$draft"
    mv "$draft" "$folder/report.json"
    echo "merged the parts into $folder/report.json"
}

# The first array to use FOLDER decides which task has which part, so that a later one can be any of those tasks.
record_first_array() {
    local count=$SLURM_ARRAY_TASK_COUNT part_folder
    if ((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1 != count)); then
        refuse "the first array must be one unbroken range, such as --array=0-19"
    fi
    for part_folder in "$folder"/part-*; do
        ((${part_folder##*-} < count)) || refuse "$part_folder is from a larger array; submit that whole array again"
    done
    local draft=$folder/tasks.${work##*.}.new
    echo "$SLURM_ARRAY_TASK_MIN $SLURM_ARRAY_TASK_MAX" >"$draft"
    # Every task of that array writes the same two numbers, so it does not matter which comes first.
    mv "$draft" "$folder/tasks"
}

# Sets `part` and `parts`.
choose_part() {
    local task=${SLURM_ARRAY_TASK_ID:?submit this as an array, such as --array=0-19} first last
    [[ -f $folder/tasks ]] || record_first_array
    read -r first last <"$folder/tasks"
    if ((SLURM_ARRAY_TASK_MIN < first || SLURM_ARRAY_TASK_MAX > last)); then
        refuse "$folder is split among tasks $first to $last; submit only those, or give another folder"
    fi
    part=$((task - first))
    parts=$((last - first + 1))
}

restore_part() {
    local source
    list_saved "$home"
    ((${#saved[@]} > 0)) || return 0
    for source in "${saved[@]}"; do
        "$coinperm" merge "$source" --state "$work/part" --threads "$threads" >/dev/null
    done
}

# Sets `numbering` to the shard numbering of this part if it is saved, or else of any other that is. An upgrade may have
# changed the default since, and parts of two numberings cannot be merged.
find_numbering() {
    local source runs
    numbering=
    list_saved "$home" "$folder"/part-*
    ((${#saved[@]} > 0)) || return 0
    for source in "${saved[@]}"; do
        runs=$("$coinperm" status --state "$source" --json) || continue
        if [[ $runs =~ \"numbering\":([1-9][0-9]*) ]]; then
            numbering=${BASH_REMATCH[1]}
            return
        fi
    done
}

# Sets `status` to the search's exit code.
search_and_keep_saving() {
    "$coinperm" search --state "$work/part" --part "$part/$parts" --threads "$threads" "$@" &
    local search=$! saved_at=$SECONDS
    while [[ -z $signal ]] && kill -0 "$search" 2>/dev/null; do
        if ((SECONDS - saved_at >= save_seconds)); then
            save "$work/part" "$home" || echo "could not save; the search goes on" >&2
            saved_at=$SECONDS
        fi
        # A signal ends a `wait` at once, but not a plain `sleep`.
        sleep 1 &
        wait $! || true
    done
    kill "$search" 2>/dev/null || true
    while kill -0 "$search" 2>/dev/null; do sleep 0.1 || true; done
    status=0
    wait "$search" || status=$?
}

# Sets `unfinished` to the numbers of those parts.
list_unfinished() {
    local other
    unfinished=()
    # NFS may remember that a file was missing. Listing its folder makes it ask the server again.
    ls "$folder" >/dev/null
    for ((other = 0; other < parts; other++)); do
        ls "$folder/part-$other" >/dev/null 2>&1 || true
        [[ -f $folder/part-$other/finished ]] || unfinished+=("$other")
    done
}

[[ $save_seconds =~ ^[1-9][0-9]*$ ]] || refuse "COINPERM_SAVE_SECONDS must be a whole number, 1 or more"
work=$(mktemp -d "${COINPERM_SCRATCH:-${SLURM_TMPDIR:-${TMPDIR:-/tmp}}}/coinperm.XXXXXXXXXX")
trap 'rm -rf "$work"' EXIT

if [[ ${1:-} == merge ]]; then
    merge_parts
    exit
fi

# USR1 comes shortly before the time limit. TERM comes with scancel, and with a requeue from outside.
signal=
trap 'signal=${signal:-USR1}' USR1
trap 'signal=TERM' TERM

mkdir -p "$folder"
choose_part
home=$folder/part-$part
mkdir -p "$home"
rm -f "$home/finished"
restore_part
find_numbering
if [[ -n $numbering && " $*" != *" --numbering"* ]]; then set -- "$@" --numbering "$numbering"; fi
search_and_keep_saving "$@"

# However the search ended, even by `kill -9`, what it stored is sound. A signal may end the first try.
if ! save "$work/part" "$home" && ! save "$work/part" "$home"; then
    trap - EXIT
    echo "error: could not save part $part; its state folder is still in $work/part, on $HOSTNAME" >&2
    exit 1
fi
if ((status != 0)); then
    # The last task's own SLURM_JOB_ID is that of the whole array.
    if [[ $signal == USR1 ]]; then scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"; fi
    exit "$status"
fi
touch "$home/finished"
list_unfinished
if ((${#unfinished[@]} == 0)); then
    merge_parts
else
    echo "part $part is finished; not merging yet, since these parts are not: ${unfinished[*]}"
    printf 'if no task merges them, run: bash parts.sbatch %q merge\n' "$folder"
fi
