#!/bin/sh
# Packs the static binary, its completions and the manual into dist/coinperm-VERSION-TARGET.tar.gz.
set -eu
cd "$(dirname "$0")/.."
deploy/build-static.sh

name=$(dist/coinperm --version | tr ' ' -)-$(rustc --print host-tuple)
rm -rf "dist/$name"
mkdir -p "dist/$name/completions"
cp -R dist/coinperm README.md LICENSE docs deploy results "dist/$name/"
dist/coinperm completions bash >"dist/$name/completions/coinperm.bash"
dist/coinperm completions zsh >"dist/$name/completions/_coinperm"
dist/coinperm completions fish >"dist/$name/completions/coinperm.fish"
cd dist
tar -czf "$name.tar.gz" "$name"
rm -r "$name"
sha256sum "$name.tar.gz" | tee "$name.tar.gz.sha256"
