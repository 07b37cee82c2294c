#!/bin/bash
# fuzz/run.sh TARGET SECONDS   fuzzes a target of tests/fuzz/targets/mod.rs, and fails if it finds a fault.
# fuzz/run.sh TARGET FILE      feeds it one input again, such as one that showed a fault.
set -euo pipefail
if [ $# -ne 2 ]; then
    sed -n 's/^# fuzz/fuzz/p' "$0" >&2
    exit 2
fi
here=$(cd "$(dirname "$0")" && pwd)
output=$(dirname "$here")/target/fuzz

# The product's own versions of its dependencies.
cp "$here/../Cargo.lock" "$here/Cargo.lock"
RUSTC_WRAPPER=$here/instrument.sh cargo build --manifest-path "$here/Cargo.toml" --target-dir "$output" --example fuzz

export FUZZ_TARGET=$1 FUZZ_CORPUS=$output/corpus/$1
# Some targets write a folder for each input.
if [ -w /dev/shm ]; then
    TMPDIR=$(mktemp -d /dev/shm/fuzz.XXXXXX)
    export TMPDIR
    trap 'rm -rf "$TMPDIR"' EXIT
fi
if [ -f "$2" ]; then
    "$output/debug/examples/fuzz" "$2"
else
    "$output/debug/examples/fuzz" -max_total_time="$2" -max_len=32768 -timeout=60 -print_final_stats=1 \
        -artifact_prefix="$output/$1-" "$FUZZ_CORPUS"
fi
