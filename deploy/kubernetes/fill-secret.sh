#!/bin/sh
# Fills the Secret with new tokens and a new TLS certificate. Arguments go to kubectl, such as --namespace NAME.
set -eu
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

sha256() { openssl dgst -sha256 -r | cut -c1-64 | tr -d '\n'; }

openssl rand -hex 32 | tr -d '\n' >"$folder/token"
{ printf 'coinperm worker token '; cat "$folder/token"; } | sha256 >"$folder/worker-token"
# LibreSSL, which is the openssl of macOS, would spell out the curve's numbers, and we accept only its name.
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -pkeyopt ec_param_enc:named_curve -nodes \
    -days 3650 -subj /CN=coinperm -addext subjectAltName=DNS:coinperm,DNS:localhost \
    -keyout "$folder/tls.key" -out "$folder/tls.crt"
openssl x509 -in "$folder/tls.crt" -outform DER | sha256 >"$folder/pin"

kubectl create secret generic coinperm --from-file="$folder" --dry-run=client --output=json "$@" |
    kubectl patch secret coinperm --type=merge --patch-file=/dev/stdin "$@"
