#!/bin/bash
# Today's dashboard has the release's routes, downloads and metrics.
# shellcheck source=tests/compatibility/common.sh
source "$(dirname "$0")/common.sh"
debian_packages curl jq
build_both

lists=(runs/small/{boards,histograms}.{txt,csv,wl})
json_files=(runs/small/{report.json,boards.jsonl,histograms.jsonl})
pages=("" runs/small runs/vast runs/small/histograms.svg metrics style.css refresh.js icon.svg)
absent=(runs/absent runs/small/absent.txt runs/vast/histograms.csv)

# Saves the metrics, and fails unless they have a rate and an estimate. Those come and go as a search runs.
save_full_metrics() {
    fetch "$dashboard/metrics" >metrics.txt &&
        grep '^coinperm_run_eta_seconds{' metrics.txt &&
        grep '^coinperm_run_estimated_perfect_boards{' metrics.txt
}

# record BINARY NAME saves what that binary's dashboard serves in the folder NAME.
record() {
    cp -R stored "$2-state"
    start_coordinator_of "$1" "$2-state"
    # Some metrics have a value only while a run is going.
    "$1" resume vast --state "$2-state" >/dev/null
    background "$2-worker" "$1" worker --state "$2-state" --threads 1
    within 120 save_full_metrics
    mkdir "$2"
    # A sample without its value, like `coinperm_run_status{run="small",status="complete"}`, or a metric's type.
    sed -e '/^# HELP/d' -e '/^[^#]/s/ [^ ]*$//' metrics.txt | sort >"$2/metric-names"
    kill "${started[-1]}"

    for route in "${lists[@]}" "${json_files[@]}" "${pages[@]}" "${absent[@]}"; do
        fetch --output "$2/${route//\//-}.body" --write-out "/$route %{http_code} %{content_type}\n" "$dashboard/$route"
    done >"$2/answers"
    kill "$coordinator"
}

"$old" search --size 3 --mode spectrum --name small --state stored >/dev/null 2>&1
"$old" search --size 7 --stop-after 300 --name vast --state stored >/dev/null 2>&1
record "$old" old
record "$new" new

expect "the number of routes that the release does not serve" "$(grep -cv ' 200 ' old/answers)" "${#absent[@]}"
expect_same "each route's status and content type" "$(<old/answers)" "$(<new/answers)"
for route in "${lists[@]}"; do
    expect_same "/$route" "$(<"old/${route//\//-}.body")" "$(<"new/${route//\//-}.body")"
done
for route in "${json_files[@]}"; do
    expect_same_json "/$route" "old/${route//\//-}.body" "new/${route//\//-}.body"
done
expect "the list of lost metrics" "[$(comm -23 old/metric-names new/metric-names)]" "[]"
