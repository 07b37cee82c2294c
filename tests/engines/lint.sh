#!/bin/bash
# The linters and type checker for everything that is not Rust.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
debian_packages shellcheck
python_packages ruff
conda_packages web biome typescript
cd "$root"

shellcheck --external-sources .ci/run deploy/*.sh deploy/*/*.sh deploy/slurm/* tests/engines/*.sh
ruff check --no-cache --line-length 120 tests
ruff format --no-cache --line-length 120 --check tests
biome lint --error-on-warnings src/dashboard
tsc --noEmit --allowJs --checkJs --strict --target es2022 --lib es2022,dom,dom.iterable src/dashboard/refresh.js
