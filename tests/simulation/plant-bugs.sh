#!/bin/bash
# Shows that the simulation catches real bugs. Each patch in planted/ is applied to a copy of this tree, and the seeds
# that `cargo test` runs must then fail. Name some patches to try only those.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
patches=("$root"/tests/simulation/planted/*.patch)
if [ $# -gt 0 ]; then
    mapfile -t patches < <(realpath -e "$@")
    [ ${#patches[@]} -eq $# ]
fi

# The copy has its own build, so that no planted bug is ever left in the real one.
scratch=$root/target/planted
export CARGO_TARGET_DIR=$scratch/target RUST_BACKTRACE=0
unset COINPERM_SEEDS
rm -rf "$scratch/tree"
mkdir -p "$scratch/tree"
git -C "$root" ls-files -z | tar -C "$root" --null -T - -cf - | tar -C "$scratch/tree" -xf -
cd "$scratch/tree"
# The last build of the coordinator here had a bug planted, and is newer than these files.
touch coordinator/src/lib.rs

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

apply() {
    patch --quiet --strip=1 --fuzz=0 --force --no-backup-if-mismatch "$@"
}

build() {
    cargo test --quiet --locked --workspace --test simulation --no-run 2>"$scratch/log"
}

simulate() {
    cargo test --quiet --locked --workspace --test simulation every_invariant >"$scratch/log" 2>&1
}

for patch in "${patches[@]}"; do
    apply --dry-run <"$patch" || fail "$patch no longer applies; plant the same bug in today's code"
done
build || fail "the tree does not build; see $scratch/log"
simulate || fail "the simulation fails with no bug planted; see $scratch/log"

missed=0
for patch in "${patches[@]}"; do
    name=$(basename "$patch" .patch)
    apply <"$patch"
    build || fail "$name does not build; see $scratch/log"
    simulate || true
    # Only a seed's own failure counts, and not an event that has merely stopped occurring.
    if fault=$(grep -m1 '^seed [0-9]*: ' "$scratch/log"); then
        echo "caught $name: ${fault:0:200}"
    else
        echo "MISSED $name"
        missed=$((missed + 1))
    fi
    apply --reverse <"$patch"
done
[ "$missed" -eq 0 ] || fail "the simulation missed $missed of ${#patches[@]} bugs"
echo "the simulation caught all ${#patches[@]} bugs"
