#!/bin/bash
# A state folder that the release left midway, with audits pending, is verified, merged and finished by today's binary.
# shellcheck source=tests/compatibility/common.sh
source "$(dirname "$0")/common.sh"
debian_packages jq
build_both

finite_runs=(
    "--size 3 --mode spectrum --spectra"
    "--size 3 --symbols 01234 --seed 7 --keep 500"
    "--template 20010/332../...../...../....."
)
endless_runs=("--size 5" "--size 7" "--size 9 --symbols 012")

# search BINARY RUN FLAG... prints the report. The run has its usual name, by which a later release has to find it.
search() {
    # shellcheck disable=SC2086
    "$1" search $2 "${@:3}" --json 2>>search.log
}

# expect_finished RUN FOLDER REPORT compares a report, and the folder's boards, with those of the release on its own.
expect_finished() {
    local name
    name=$(jq -r .name <<<"$3")
    expect_same "the outcome of $name in $2" "$(search "$old" "$1" --state whole | outcome)" "$(outcome <<<"$3")"
    expect_same "its export" "$("$old" export "$name" --state whole)" "$("$new" export "$name" --state "$2")"
}

for run in "${finite_runs[@]}"; do
    search "$old" "$run" --part 0/2 --state midway >/dev/null
    search "$old" "$run" --part 1/2 --state second-half >/dev/null
done
for run in "${endless_runs[@]}"; do
    search "$old" "$run" --stop-after 3 --state endless >/dev/null
done

# Asking for audits where there is no worker leaves them pending. The kill leaves them in the write-ahead log.
start_coordinator_of "$old" midway
for run in "${finite_runs[@]}"; do
    # shellcheck disable=SC2086
    "$old" submit $run --audit 1 --state midway >/dev/null 2>&1
done
kill -KILL "$coordinator"
wait "$coordinator" 2>/dev/null || true
cp -R midway first-half
cp -R midway read-by-release

"$old" status --state read-by-release --json >old.json
"$new" status --state midway --json >new.json
expect "whether every run is midway, with audits pending" "$(jq 'all(.gap_count > 0 and .audits_pending > 0)' old.json)" true
expect_same_json "those runs" old.json new.json

for folder in midway endless; do
    names=$("$new" status --state "$folder" --json | jq -r '.[].name')
    for name in $names; do
        expect "the verdict on $name" "$("$new" verify "$name" --sample all --state "$folder" --json 2>>verify.log | jq .ok)" true
    done
done

"$new" merge first-half second-half --state merged >/dev/null
for run in "${finite_runs[@]}"; do
    report=$(search "$new" "$run" --audit 1 --state midway)
    expect_finished "$run" midway "$report"
    expect "whether its audits have passed" "$(jq '.audits_pending == 0 and .audits_passed > 1' <<<"$report")" true

    name=$(jq -r .name <<<"$report")
    expect "the number of its gaps after the merge" "$("$new" status "$name" --state merged --json | jq .gap_count)" 0
    expect_finished "$run" merged "$(search "$new" "$run" --state merged)"
done
expect "the number of runs in the finished folder" "$("$new" status --state midway --json | jq length)" "${#finite_runs[@]}"

# The release has searched one part of a Slurm array. The other begins after the upgrade, with the same flags.
run=${finite_runs[0]}
search "$old" "$run" --part 0/2 --state array/part-0 >/dev/null
touch array/part-0/finished
# shellcheck disable=SC2086
COINPERM=$new COINPERM_SCRATCH=$work SLURM_ARRAY_TASK_ID=1 SLURM_ARRAY_TASK_MIN=0 SLURM_ARRAY_TASK_MAX=1 SLURM_ARRAY_TASK_COUNT=2 \
    bash "$root/deploy/slurm/parts.sbatch" array $run >array.log 2>&1
expect_same "the outcome of that array" "$(search "$old" "$run" --state whole | outcome)" "$(outcome <array/report.json)"
