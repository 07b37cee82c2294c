#!/bin/bash
# Commands as process 1, the first of a container, which the system does not end on a signal that it has not caught.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
unshare --pid --fork true || skip "this machine allows no new namespace of processes"
debian_packages procps
build

# terminate WORDS ARGUMENT... starts a command as process 1, sends it SIGTERM once it has said WORDS, and sets status.
terminate() {
    background "$2" unshare --pid --fork --kill-child "$coinperm" "${@:2}"
    local parent=${started[-1]} command
    within 60 grep -q "$1" "$2.log"
    command=$(pgrep --parent "$parent")
    kill -TERM "$command"
    within 60 test ! -e "/proc/$command"
    status=0
    wait "$parent" || status=$?
}

terminate "working on" search --size 7 --name job --threads 1
expect "the exit code of search" "$status" 143
grep -q "work so far is saved" search.log || fail "search did not save its work"

start_coordinator --state coinperm-state
terminate "waiting for a worker" submit --size 7 --name job --wait
expect "the exit code of submit --wait, which catches no signal," "$status" 143
terminate "working on" worker --threads 1
expect "the exit code of worker" "$status" 0
