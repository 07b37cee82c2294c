#!/bin/bash
# The dependencies' licences and sources, and the bans of deny.toml.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
conda_packages cargo-deny cargo-deny
cd "$root"

# Advisories are left out: they come from the network, and change while the tree does not.
cargo deny --locked check licenses bans sources
