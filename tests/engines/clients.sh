#!/bin/bash
# Other people's clients: grpcurl, and Prometheus's checker.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
debian_packages prometheus curl jq
conda_packages grpcurl grpcurl
build

"$coinperm" search --size 3 --mode spectrum --name small >/dev/null
start_coordinator --http 127.0.0.1:0
"$coinperm" submit --size 7 --name vast >/dev/null
background worker "$coinperm" worker --threads 1
within 60 holds .estimate "$coinperm" status vast

call() {
    # shellcheck disable=SC2016
    COINPERM_TOKEN=$(<coinperm-state/token) grpcurl -plaintext -expand-headers -H 'authorization: Bearer ${COINPERM_TOKEN}' "$@"
}
expect "the list of services" "$(call "$address" list | grep coinperm | xargs)" "coinperm.v1.Runs coinperm.v1.Work"
expect "the count" "$(call -d '{"name": "small"}' "$address" coinperm.v1.Runs/GetRun | jq -r .perfect)" 10944
expect "the 7×7 space" "$(call -d '{"name": "vast"}' "$address" coinperm.v1.Runs/GetRun | jq -r .space)" 316912650057057350374175801344
if grpcurl -plaintext "$address" list 2>/dev/null; then fail "reflection needs no token"; fi

curl --silent --fail --noproxy '*' "$(grep -o 'http://[0-9.:]*/' coordinator.log)metrics" >scraped
promtool check metrics <scraped
expect "the metric for workers" "$(grep '^coinperm_workers ' scraped)" "coinperm_workers 1.0"
