#!/bin/bash
# The Python package: its wheel in a new environment that has no Rust, with its tests, its notebook and the tutorial.
# The wheel always holds the release build, whatever COINPERM says.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
debian_packages texlive-latex-base texlive-pictures
python_packages maturin

# `pip install .` begins in this way. Cargo finds the release build fresh, if there is one.
build_packages() {
    CARGO_TARGET_DIR=$root/target pip wheel --quiet --disable-pip-version-check --no-build-isolation --no-deps "$root"
    wheel=$(echo "$work"/coinperm-*.whl)
    (cd "$root" && maturin sdist --out "$work" >"$work/sdist.log" 2>&1)
}

# To compile it would take minutes. Cargo at least finds every crate and target that it names, and the lock file holds.
check_source_package() {
    tar -xzf coinperm-*.tar.gz
    cargo metadata --locked --format-version 1 --manifest-path coinperm-*/Cargo.toml >/dev/null
    test -f coinperm-*/python/coinperm/py.typed || fail "the source package lacks the module"
    test -f coinperm-*/proto/coinperm/v1/coinperm.proto || fail "the source package lacks the .proto files"
}

# From here on `python` and `coinperm` are those of a user who has the wheel, and no cargo.
enter_new_environment() {
    python3 -m venv environment
    local folder folders path=$work/environment/bin
    IFS=: read -ra folders <<<"$PATH"
    for folder in "${folders[@]}"; do
        [[ -e $folder/cargo ]] || path+=:$folder
    done
    PATH=$path
    pip install --quiet --disable-pip-version-check --no-compile "${wheel}[numpy,pandas]" pytest nbclient ipykernel
    # A user's own kernels and settings must play no part.
    export JUPYTER_DATA_DIR=$work/jupyter IPYTHONDIR=$work/ipython
}

# in_new_folder NAME COMMAND... runs one check in an empty folder of its own.
in_new_folder() {
    mkdir "$work/$1"
    (cd "$work/$1" && "${@:2}") || fail "$1"
    echo "ok: $1"
}

run_notebook() {
    cp "$root/python/example.ipynb" .
    jupyter execute example.ipynb
}

build_packages
check_source_package
enter_new_environment
in_new_folder tests env COINPERM_WHEEL="$wheel" pytest --quiet -p no:cacheprovider "$root/python/tests"
in_new_folder notebook run_notebook
in_new_folder tutorial python "$root/tests/engines/tutorial.py" "$root/docs/tutorial.md"
