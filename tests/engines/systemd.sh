#!/bin/bash
# The units, by systemd's own checks.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
debian_packages systemd
build

# The units name the installed binary, and the check wants it to exist.
for unit in "$root"/deploy/systemd/*.service; do
    sed "s|/usr/local/bin/coinperm|$coinperm|" "$unit" >"${unit##*/}"
    expect "the list of complaints about ${unit##*/}" "[$(systemd-analyze verify "./${unit##*/}" 2>&1)]" "[]"
    systemd-analyze security --offline=true --threshold=20 "./${unit##*/}" | tail -n 1
done
