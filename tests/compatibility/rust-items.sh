#!/bin/bash
# A program written against the release still compiles, and works, with today's libraries.
#
# That program is the release's own, with its tests, and a generated file that uses every public item of the release.
# shellcheck source=tests/compatibility/common.sh
source "$(dirname "$0")/common.sh"

# add_items_test NAME makes the generated file a test of that copy, with the crates that its signatures name.
add_items_test() {
    local source=$release_folder/$1/source
    cp "$release_folder/items.rs" "$source/tests/items.rs"
    sed -i 's/^\[dev-dependencies\]$/&\ngetrandom.workspace = true\nprost.workspace = true/' "$source/Cargo.toml"
}

extract_release release
RUSTDOC=$compatibility/items/rustdoc-json.sh cargo_in release doc --no-deps
python3 "$compatibility/items/generate.py" "$release_folder"/release/target/doc/coinperm_*.json >"$release_folder/items.rs"
add_items_test release
cargo_in release check --test items || fail "the generated file does not compile against the release itself"
echo "ok: $(grep -c '^const _' "$release_folder/items.rs") uses of public items compile against the release"

# This copy keeps the release's program, but takes today's libraries. Their released tests become the program's.
extract_release program
add_items_test program
cd "$release_folder/program/source"
for manifest in */Cargo.toml; do
    library=${manifest%/*}
    for test in "$library"/tests/*; do
        if [[ -e $test ]]; then mv "$test" tests/; fi
    done
    rm -r "$library"
    sed -i "s|{ path = \"$library\", .*}|{ path = \"$root/$library\" }|" Cargo.toml
done
sed -i -e '/^members = /d' -e '/^default-members = /d' Cargo.toml
cp "$root/Cargo.lock" .
# Deprecated items are allowed, and a flag for that would compile every dependency again.
sed -i 's/^\[workspace.lints.rust\]$/&\ndeprecated = "allow"/' Cargo.toml

cargo_in program check --all-targets || fail "a program written against the release does not compile"
echo "ok: they compile against today's libraries, as do the release's program, tests and benchmarks"

# The end-to-end tests are left out, since they match the wording of errors.
rm -r tests/cli
COINPERM_SEEDS=0..100 cargo_in program test --tests || fail "the release's tests fail on today's libraries"
echo "ok: the release's unit tests, library tests and simulation pass on today's libraries"
