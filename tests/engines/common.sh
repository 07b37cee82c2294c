# shellcheck shell=bash
# What the tests against real engines share. Each installs what it needs, and ends what it starts.
# A test that cannot run here exits with 77. Set COINPERM to the full path of a binary, to test that and build none.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
release_build=$root/target/release/coinperm
coinperm=${COINPERM:-$release_build}
work=$(mktemp -d)
started=()
unset "${!COINPERM_@}"
cd "$work"

# A test may define this again, to undo more.
tidy() { :; }

finish() {
    local status=$?
    if ((status != 0 && status != 77)); then tail -n 30 "$work"/*.log >&2 2>/dev/null || true; fi
    tidy || true
    for ((index = ${#started[@]} - 1; index >= 0; index--)); do
        kill "${started[index]}" 2>/dev/null || true
        wait "${started[index]}" 2>/dev/null || true
    done
    rm -rf "$work"
}
trap finish EXIT

skip() {
    echo "!!!!!!!! SKIPPED ${0##*/}: $* !!!!!!!!" >&2
    exit 77
}

fail() {
    echo "FAILED ${0##*/}: $*" >&2
    exit 1
}

# expect WHAT FOUND WANTED
expect() {
    [[ $2 == "$3" ]] || fail "$1 is $2, and not $3"
    echo "ok: $1 is $2"
}

debian_packages() {
    command -v apt-get >/dev/null || skip "it installs its tools with apt-get"
    local missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || skip "install these first: ${missing[*]}"
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >"$work/apt.log"
}

# conda_packages NAME PACKAGE... installs into target/tools/NAME, and puts that on the path.
conda_packages() {
    local prefix=$root/target/tools/$1
    shift
    if [[ ! -d $prefix/bin ]]; then
        command -v micromamba >/dev/null || skip "it installs $* with micromamba"
        micromamba create -y -q -p "$prefix" -c conda-forge "$@"
    fi
    export PATH=$prefix/bin:$PATH CONDA_PREFIX=$prefix
}

# python_packages PACKAGE... does the same from PyPI.
python_packages() {
    local prefix=$root/target/tools/python
    [[ -d $prefix/bin ]] || python3 -m venv "$prefix"
    "$prefix/bin/pip" install -q --disable-pip-version-check "$@"
    PATH=$prefix/bin:$PATH
}

build() {
    [[ $coinperm == "$release_build" ]] || return 0
    cargo build --release --locked --quiet --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
}

# debian_system FOLDER PACKAGE,... installs a small Debian there, from this machine's mirror.
debian_system() {
    local mirror
    # shellcheck disable=SC2016
    mirror=$(apt-get update -qq && apt-get indextargets --format '$(REPO_URI) $(CODENAME)' | grep -v -- '-[a-z]*$' | head -n 1)
    debootstrap --variant=minbase --include="$2" "${mirror#* }" "$1" "${mirror% *}" >"$work/debootstrap.log"
}

# background NAME COMMAND... logs to NAME.log.
background() {
    "${@:2}" >>"$work/$1.log" 2>&1 &
    started+=($!)
}

# within SECONDS COMMAND... repeats the command until it succeeds.
within() {
    local deadline=$((SECONDS + $1))
    until "${@:2}" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "gave up waiting for: ${*:2}"
        sleep 0.3
    done
}

# holds FILTER COMMAND... tests the command's JSON with jq.
holds() {
    local json
    json=$("${@:2}" --json) && jq -e "$1" <<<"$json"
}

# Starts a coordinator on the default state folder, and sets its address.
start_coordinator() {
    background coordinator "$coinperm" coordinator --listen 127.0.0.1:0 "$@"
    within 30 test -f coinperm-state/join
    # shellcheck disable=SC2034
    address=$(sed -n 's|^COINPERM_COORDINATOR=.*//||p' coinperm-state/join)
}
