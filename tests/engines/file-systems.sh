#!/bin/bash
# State folders on real mounts: sshfs, a disk that fills, a read-only one, and an overlay. And another user's reading.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
((EUID == 0)) || skip "it mounts file systems, which needs root"
[[ -c /dev/fuse ]] || skip "there is no /dev/fuse"
debian_packages sshfs openssh-sftp-server jq
build

mkdir exported shared small read-only overlay lower upper overlay-work
tidy() { umount --lazy --quiet shared small read-only overlay; }

# refused WORDS ARGUMENT... runs a command that must fail with 1, and say the words.
refused() {
    local status=0
    "$coinperm" "${@:2}" >/dev/null 2>refusal.log || status=$?
    expect "the exit code of ${*:2}" "$status" 1
    grep -q "$1" refusal.log || fail "${*:2} did not say: $1"
}
perfect() { "$@" --json 2>>commands.log | jq -r .perfect; }
fingerprint() { find "$1" -type f -exec sha256sum {} + | sort | sha256sum; }

# In place of ssh, this starts the file server itself, so no port is opened.
printf '#!/bin/sh\nexec /usr/lib/openssh/sftp-server\n' >serve-files
chmod +x serve-files
sshfs -o "ssh_command=$work/serve-files" "localhost:$work/exported" shared || skip "sshfs cannot mount here"

refused "network file system (fuse.sshfs)" search --size 3 --state shared/new/state
refused "network file system" coordinator --listen 127.0.0.1:0 --state shared/new/state
expect "what the refusals left" "$(ls exported)" ""

# A killed coordinator leaves its results in the log.
start_coordinator --join-file shared/join
"$coinperm" submit --size 3 --name job >/dev/null
"$coinperm" worker --join shared/join --exit-when-idle 2>>commands.log
kill -KILL "${started[0]}"
wait "${started[0]}" 2>/dev/null || true
cp -r coinperm-state shared/crashed
before=$(fingerprint exported)
expect "the count, read over sshfs" "$(perfect "$coinperm" status job --state shared/crashed)" 10944
expect "the count, merged from sshfs" "$(perfect "$coinperm" merge shared/crashed --state local)" 10944
refused "network file system" pause job --state shared/crashed
refused "network file system" merge local --state shared/crashed
expect "the files on sshfs" "$(fingerprint exported)" "$before"
expect "the count, searched on sshfs at the user's word" \
    "$(perfect env COINPERM_ALLOW_NETWORK_STATE=1 "$coinperm" search --size 3 --state shared/allowed)" 10944

mount -t overlay overlay -o lowerdir=lower,upperdir=upper,workdir=overlay-work overlay
expect "the count on an overlay" "$(perfect "$coinperm" search --size 3 --state overlay/state)" 10944

mount --bind -o ro coinperm-state read-only
expect "the count on a read-only mount" "$(perfect "$coinperm" status job --state read-only)" 10944
refused "read-only" pause job --state read-only

# This user may make files in the folder, but may not write the ledger.
cp "$coinperm" program
chmod 755 . program
chmod 777 local
colleague=(setpriv --reuid 65534 --regid 65534 --clear-groups ./program)
before=$(fingerprint local)
expect "the count that another user reads" "$(perfect "${colleague[@]}" status job --state local)" 10944
! "${colleague[@]}" pause job --state local 2>>commands.log || fail "another user could pause a run"
expect "the files after that" "$(fingerprint local)" "$before"

run=(--template 20010/3322./...../...../..... --keep all --name job)
mount -t tmpfs -o size=400k tmpfs small
refused "disk is full)" search "${run[@]}" --state small/state
expect "the run on the full disk" "$("$coinperm" status job --state small/state --json | jq -r .status)" stopped
mount -o remount,size=64m small
expect "the count once there is room" "$(perfect "$coinperm" search "${run[@]}" --state small/state)" \
    "$(perfect "$coinperm" search "${run[@]}" --state clean)"
