#!/bin/bash
# The linters and type checker for everything that is not Rust.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
debian_packages shellcheck
python_packages ruff mypy pandas-stubs
conda_packages actionlint actionlint
# This comes last, since tsc finds itself by CONDA_PREFIX.
conda_packages web biome typescript
cd "$root"

shellcheck --external-sources .ci/* deploy/*.sh deploy/*/*.sh deploy/slurm/* fuzz/*.sh tests/*/*.sh tests/*/*/*.sh
actionlint
ruff check --no-cache --line-length 120 python tests
ruff format --no-cache --line-length 120 --check python tests
mypy --strict --cache-dir /dev/null tests/compatibility/*.py tests/compatibility/items/*.py
mypy --strict --cache-dir /dev/null python/coinperm
biome lint --error-on-warnings src/dashboard
tsc --noEmit --allowJs --checkJs --strict --target es2022 --lib es2022,dom,dom.iterable src/dashboard/refresh.js
