#!/bin/sh
# Cargo calls this in place of rustc. libFuzzer is to follow our own code, so only that gets its counters.
# The build is then far quicker, and so is each input.
case "${CARGO_PKG_NAME:-} ${CARGO_CRATE_NAME:-}" in
*build_script*) ;;
coinperm-* | leb128*)
    exec "$@" -C passes=sancov-module \
        -C llvm-args=-sanitizer-coverage-level=4 \
        -C llvm-args=-sanitizer-coverage-inline-8bit-counters \
        -C llvm-args=-sanitizer-coverage-pc-table \
        -C llvm-args=-sanitizer-coverage-trace-compares
    ;;
esac
exec "$@"
