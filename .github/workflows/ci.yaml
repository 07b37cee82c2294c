# The same scripts as .ci/run, side by side.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_INCREMENTAL: "0"
  # A newer Rust brings new lints, and another format of the rustdoc JSON that .ci/compatibility reads.
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  check:
    name: ${{ matrix.script }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        script: [lint, test, compatibility]
    steps:
      - uses: actions/checkout@v4
        with:
          # The compatibility tests read the releases from the history.
          fetch-depth: 0
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      # The scripts install Debian packages only as root.
      - run: sudo apt-get update && sudo apt-get install -y curl jq shellcheck
      - run: .ci/${{ matrix.script }}

  # These scripts want Debian, root, and a host name on loopback. A container gives all three.
  engines:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # With the host's network and Docker engine, the Compose test can reach the ports that it publishes.
      - name: .ci/engines
        run: |
          docker run --rm --init --privileged --network host \
            --hostname localhost \
            --env CARGO_INCREMENTAL \
            --volume "$PWD:/source" --workdir /source \
            --volume "$(command -v micromamba):/usr/local/bin/micromamba:ro" \
            --volume /var/run/docker.sock:/var/run/docker.sock \
            --volume /usr/bin/docker:/usr/bin/docker:ro \
            "rust:$RUSTUP_TOOLCHAIN-bookworm" \
            bash -c 'apt-get update && apt-get install -y python3-venv && .ci/engines'
