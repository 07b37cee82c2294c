#!/bin/bash
# The wall clock of a coordinator and a worker jumps over a year each way. Work goes on, and no lease or limit runs out.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
debian_packages libfaketime jq
build

echo +0 >offset
faked=(env "LD_PRELOAD=$(dpkg -L libfaketime | grep libfaketimeMT.so.1)" "FAKETIME_TIMESTAMP_FILE=$work/offset" FAKETIME_NO_CACHE=1 DONT_FAKE_MONOTONIC=1)
background coordinator "${faked[@]}" "$coinperm" coordinator --listen 127.0.0.1:0
within 30 test -f coinperm-state/join
"$coinperm" submit --size 7 --name job --time-limit 1h >/dev/null
background worker "${faked[@]}" "$coinperm" worker --threads 1

for offset in +0 +400d -400d; do
    echo "$offset" >offset.new
    mv offset.new offset
    for _ in 1 2; do
        covered=$("$coinperm" status job --json | jq .covered)
        within 60 holds ".covered != $covered and .status == \"running\"" "$coinperm" status job
    done
done
expect "the number of workers taken for silent" "$(grep -c 'gone silent' coordinator.log)" 0
kill "${started[0]}"
within 30 grep -q stopping coordinator.log
(($(grep -o '^[0-9]\{4\}-' coordinator.log | sort -u | wc -l) > 1)) || fail "the coordinator never saw its clock jump"
