#!/bin/bash
# The dashboard in headless Chromium, against real runs. Screenshots go to target/screenshots.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
debian_packages chromium fonts-dejavu-core
python_packages playwright
build

mkdir -p "$root/target/screenshots"
python "$root/tests/engines/browser.py" "$coinperm" "$(command -v chromium)" "$root/target/screenshots"
