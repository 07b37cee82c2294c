# shellcheck shell=bash
# Runs steps in order, from the top of the repository, and says how long each took.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# The exit code of a step that cannot run on this machine.
SKIPPED=77
times=()
skipped=()

# step COMMAND... ends the script if the command fails.
step() {
    local began=$SECONDS
    local status=0
    echo "== $*"
    "$@" || status=$?
    times+=("$(printf '%5d s  %s' $((SECONDS - began)) "$*")")
    if ((status == SKIPPED)); then
        skipped+=("$*")
    elif ((status != 0)); then
        printf '%s\n' "${times[@]}" "FAILED: $*"
        exit "$status"
    fi
}

# Call this last. A script that skipped a step counts as skipped itself, so the news reaches the top.
summarise() {
    printf '%s\n' "== $0 took $SECONDS s:" "${times[@]}"
    if ((${#skipped[@]} > 0)); then
        echo "!!!!!!!! PASSED, BUT THESE COULD NOT RUN IN FULL HERE: ${skipped[*]} !!!!!!!!"
        return "$SKIPPED"
    fi
    echo "Everything in $0 passed, and nothing was skipped."
}
