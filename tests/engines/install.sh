#!/bin/bash
# Both ways to install, from the committed tree: each runs the main job outside the checkout, with no protoc.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
debian_packages jq
export PROTOC=/absent

cargo install --quiet --locked --git "file://$root" --root installed
git clone --quiet "$root" clone
clone/deploy/release.sh
tar -xzf clone/dist/coinperm-*.tar.gz
rm -rf clone

for binary in installed/bin/coinperm coinperm-*/coinperm; do
    expect "the count from $binary" "$("./$binary" search --size 5 --symbols 012 --state "$binary.state" --json | jq -r .perfect)" 1402211500
done
bash -n coinperm-*/completions/coinperm.bash
