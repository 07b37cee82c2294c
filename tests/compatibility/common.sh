# shellcheck shell=bash
# What the compatibility tests share. Each compares today's tree with one release: the commit that is its argument, or
# else the last line of releases.txt.
compatibility=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tests/engines/common.sh
source "$compatibility/../engines/common.sh"
export PYTHONDONTWRITEBYTECODE=1

release=${1:-$(tail -n 1 "$compatibility/releases.txt")}
release_folder=$root/target/compatibility/$release
git -C "$root" cat-file -e "$release^{commit}" 2>/dev/null ||
    fail "the release $release is not in this clone's history; if the clone is shallow, run git fetch --unshallow"

# extract_release NAME puts a copy of the release in the folder $release_folder/NAME/source.
#
# Every copy shares today's compiled dependencies, so it takes the profiles at the end of today's Cargo.toml. Cargo
# would take a copy's own crates for today's, which have the same names, versions and relative paths. So it gets a
# version like 0.1.0+9e7a4f3.NAME.
extract_release() {
    local source=$release_folder/$1/source
    rm -rf "$source"
    mkdir -p "$source"
    git -C "$root" archive "$release" | tar -x -C "$source"
    sed -i -e "s/^version = \"\(.*\)\"$/version = \"\1+$release.$1\"/" -e '/^\[profile/,$d' "$source/Cargo.toml"
    sed -n '/^\[profile/,$p' "$root/Cargo.toml" >>"$source/Cargo.toml"
}

# cargo_in NAME ARGUMENT... runs cargo in that copy. Its binary and its documents go to $release_folder/NAME/target.
cargo_in() {
    (
        cd "$release_folder/$1/source"
        CARGO_BUILD_BUILD_DIR=$root/target CARGO_TARGET_DIR=$release_folder/$1/target cargo --quiet "${@:2}"
    )
}

# Sets $old and $new to debug builds of the release and of today's tree.
#
# A test that runs the binary has cargo build it, with the dependencies' features that `cargo test` has already compiled.
# Set both RELEASE_BINARY and COINPERM to full paths, to test those and build nothing.
build_both() {
    if [[ -n ${RELEASE_BINARY:-} ]]; then
        old=$RELEASE_BINARY
        new=$coinperm
        [[ -x $old && -x $new ]] || fail "RELEASE_BINARY and COINPERM must both name binaries"
        return
    fi
    extract_release release
    cargo_in release test --no-run --test cli
    old=$release_folder/release/target/debug/coinperm
    [[ $("$old" --version) == *"+$release.release" ]] || fail "$old is not a build of the release"

    cargo test --quiet --locked --no-run --test cli --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
    # shellcheck disable=SC2034
    new=$root/target/debug/coinperm
}

# start_coordinator_of BINARY FOLDER serves that state folder. It sets $address, $dashboard and $coordinator, its process.
# shellcheck disable=SC2034
start_coordinator_of() {
    local log=coordinator-${#started[@]}
    background "$log" "$1" coordinator --state "$2" --listen 127.0.0.1:0 --http 127.0.0.1:0
    coordinator=${started[-1]}
    within 60 grep 'dashboard is at' "$work/$log.log"
    dashboard=$(grep 'dashboard is at' "$work/$log.log" | grep -o 'http://[0-9.:]*')
    address=$(sed -n 's|^COINPERM_COORDINATOR=||p' "$2/join")
}

fetch() {
    curl --silent --noproxy '*' "$@"
}

# expect_same_json WHAT OLD_FILE NEW_FILE FIELD... wants all that the old file says in the new one. The fields named may
# differ in value, but not in type.
expect_same_json() {
    python3 "$compatibility/same_json.py" "${@:2}" || fail "the JSON of $1 has changed"
    echo "ok: the JSON of $1"
}

# The parts of a report that no worker, audit or interruption may change.
outcome() {
    jq -c '{status, space, covered, perfect, symmetries, perfect_classes, histograms, spectra, kept, boards}'
}

# Those that no shard numbering may change either. It decides which boards are kept.
totals() {
    outcome | jq -c 'del(.boards)'
}

# expect_same WHAT OLD_TEXT NEW_TEXT is `expect` for long texts.
expect_same() {
    [[ -n $2 ]] || fail "$1 is empty"
    diff <(echo "$2") <(echo "$3") >&2 || fail "$1 differs from the release's"
    echo "ok: $1"
}
