#!/bin/bash
# Other people's clients: grpcurl, Prometheus's checker, and Python under a certificate from OpenSSL.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
debian_packages prometheus curl jq openssl python3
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

# OpenSSL marks this certificate as an authority's, and gives it no list of names.
openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout own.key -out own.crt 2>openssl.log
background secure "$coinperm" coordinator --state secure --listen 127.0.0.1:0 --http 127.0.0.1:0 --advertise localhost \
    --tls-cert own.crt --tls-key own.key
within 30 grep -q 'dashboard is at' secure.log
"$coinperm" submit --size 3 --state secure --ca-cert own.crt >/dev/null
answer=$(no_proxy='*' SSL_CERT_FILE=own.crt python3 -c 'import sys, urllib.request; print(urllib.request.urlopen(sys.argv[1]).status)' \
    "$(sed -n 's/.*dashboard is at //p' secure.log)metrics")
expect "the answer to Python under TLS" "$answer" 200
