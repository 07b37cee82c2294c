#!/bin/sh
# Builds dist/coinperm for Linux, linked statically, so that it runs with no libraries beside it.
set -eu
cd "$(dirname "$0")/.."

# Naming the target keeps the flag away from build scripts and macros, which cannot be static.
target=$(rustc --print host-tuple)
RUSTFLAGS="-C target-feature=+crt-static" CARGO_PROFILE_RELEASE_STRIP=symbols \
    cargo build --release --locked --target "$target" --target-dir target/static
mkdir -p dist
cp "target/static/$target/release/coinperm" dist/
