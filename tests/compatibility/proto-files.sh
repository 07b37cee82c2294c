#!/bin/bash
# The .proto files have only gained since the release, by buf's strictest rules.
# shellcheck source=tests/compatibility/common.sh
source "$(dirname "$0")/common.sh"
conda_packages buf buf

git -C "$root" archive "$release:proto" | tar -x
rules='{"version": "v2", "breaking": {"use": ["FILE"]}}'
export BUF_CACHE_DIR=$work/cache
buf build --config "$rules" --output release.binpb
# The frozen contract is left out, since it has the same package and names.
mkdir today
cp -R "$root/proto/coinperm" today
cd today
buf breaking --config "$rules" --against "$work/release.binpb" || fail "a .proto file breaks with the release"
echo "ok: the .proto files"
