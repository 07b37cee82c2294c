#!/bin/bash
# Today's JSON has every field of the release's, with the same type and value. Exports are the same to the byte.
# It leaves out `reproduce` and `bench`, which take minutes in a debug build.
# shellcheck source=tests/compatibility/common.sh
source "$(dirname "$0")/common.sh"
debian_packages jq
build_both
mkdir old new

# compare COMMAND FIELD... runs each binary in a folder of its own. The fields named may differ in value.
compare() {
    # The release has only numbering 1, which decides the shards and the boards that are kept.
    local numbering=()
    if [[ $1 == search* ]]; then numbering=(--numbering 1); fi
    # shellcheck disable=SC2086
    (cd old && "$old" $1 --json) >old.json 2>>old.log
    # shellcheck disable=SC2086
    (cd new && "$new" $1 "${numbering[@]}" --json) >new.json 2>>new.log
    expect_same_json "$1" old.json new.json "${@:2}"
}

compare "check Cycle625 Cycle81 EdsGame 01/23 0 456/701/234"
compare "check Cycle625 01/23 --rule simultaneous"
compare "construct --size 7"
compare "construct --size 7 --no-confirm"
compare "maze EdsGame"
compare "maze 0"
compare "draw Cycle81 --output board.svg"

# The second is a template with no perfect board, and a theorem settles the third.
for run in "--size 3 --name perfect" "--template 000/000/... --name none" "--size 4 --name theorem" \
    "--size 3 --mode spectrum --spectra --name spectrum" "--size 3 --symbols 012 --mode spectrum --rule simultaneous" \
    "--size 3 --no-symmetry --keep all --seed 7"; do
    compare "search $run" cpu_seconds
    # shellcheck disable=SC2086
    expect_same "its totals under the default numbering" \
        "$(totals <old.json)" "$("$new" search $run --state newest --json 2>>new.log | totals)"
done
for half in 0 1; do
    (cd old && "$old" search --size 3 --symbols 01234 --part "$half/2" --state "half-$half") >/dev/null 2>&1
    cp -R "old/half-$half" new/
done
compare "merge half-0 half-1 --state merged"

# Rearranging the interval's formula changes the last digits of only about one run in ten. So many runs are compared,
# each ending at a set shard and not by the clock.
for seed in {1..50}; do
    for run in "--template 20010/332../...../...../..... --part 0/2" "--size 5 --symbols 012 --part 0/120" \
        "--size 3 --no-symmetry --mode spectrum --part 0/3"; do
        # shellcheck disable=SC2086
        (cd old && "$old" search $run --seed "$seed" --state samples) >/dev/null 2>>old.log
    done
done
cp -R old/samples new/
compare "status --state samples"
expect "the number of those runs with an estimate" "$(jq 'map(select(.estimate)) | length' old.json)" 150

# Where a run stops, and how it is cut into ranges, depend on the clock. So both read what the release has stored.
for run in "--size 3 --mode spectrum --part 1/3 --name part" "--size 7 --stop-after 300 --name estimate"; do
    # shellcheck disable=SC2086
    (cd old && "$old" search $run) >/dev/null 2>&1
done
rm -r new/coinperm-state
cp -R old/coinperm-state new/

compare "status"
for name in perfect theorem spectrum part estimate; do
    compare "status $name"
    # The release named the kernel that was asked for, even where the portable one's code ran.
    if [[ $name == spectrum ]]; then corrected=(kernel); else corrected=(); fi
    compare "status $name --shards" "${corrected[@]}"
    compare "verify $name --sample 0"
done
compare "verify spectrum --range 0" kernel
compare "verify perfect --range 0"
compare "export perfect"
compare "export spectrum --histograms"
compare "export part --histograms"
for steering in pause resume cancel; do
    compare "$steering part"
done

for format in text csv wolfram; do
    for subject in perfect "spectrum --histograms" "part --histograms"; do
        # shellcheck disable=SC2086
        expect_same "export $subject as $format" \
            "$(cd old && "$old" export $subject --format "$format" 2>/dev/null)" \
            "$(cd new && "$new" export $subject --format "$format" 2>/dev/null)"
    done
done
