#!/bin/sh
# rustdoc, writing JSON. Only rustdoc sees the variable that unlocks this: some build scripts would run again if cargo did.
RUSTC_BOOTSTRAP=1 exec rustdoc -Z unstable-options --output-format json "$@"
