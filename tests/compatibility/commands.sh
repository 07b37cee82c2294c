#!/bin/bash
# Every command, flag and listed value in the release's help is still accepted, even if today's help hides it.
# shellcheck source=tests/compatibility/common.sh
source "$(dirname "$0")/common.sh"
build_both

# The help then has one line for each flag.
export COLUMNS=1000

# A final --help stops the command before it does anything, but after the words before it are parsed.
accepts() {
    "$new" "$@" --help >/dev/null || fail "today's binary refuses: $*"
}

wants_value() {
    local complaint
    complaint=$("$new" "$1" "$2" --help 2>&1) || true
    [[ $complaint == *"a value is required"* ]] || fail "$1 $2 does not take a value: $complaint"
}

commands=$("$old" -h | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p' | grep -v '^help$')
flag_count=0
for command in $commands; do
    accepts "$command"
    while read -r line; do
        # Like "-o, --output <FILE>".
        usage=${line%%  *}
        for flag in $(grep -oE -- '(^| )--?[a-z][a-z-]*' <<<"$usage" | xargs); do
            if [[ $usage == *"<"* ]]; then wants_value "$command" "$flag"; else accepts "$command" "$flag"; fi
            flag_count=$((flag_count + 1))
        done
        if [[ $line =~ \[possible\ values:\ ([^]]*)\] ]]; then
            for value in ${BASH_REMATCH[1]//,/}; do
                if [[ $usage == -* ]]; then accepts "$command" "$flag" "$value"; else accepts "$command" "$value"; fi
            done
        fi
    done < <("$old" "$command" -h | grep -E '^ +(-|<|\[)')
done
((flag_count > 0)) || fail "no flag was found in the release's help"
expect "the name in the version" "$("$new" --version | cut -d' ' -f1)" coinperm
echo "ok: $(wc -w <<<"$commands") commands, with $flag_count flags between them"
