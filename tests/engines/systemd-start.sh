#!/bin/bash
# Both units, started by a real systemd in a container with no network but loopback, with a search going through them.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
((EUID == 0)) || skip "a container needs root"
debian_packages systemd-container debootstrap jq
build

debian_system system systemd
container=(systemd-nspawn --quiet --directory system --machine "coinperm-test-$$" --private-network
    --register=no --link-journal=no --console=pipe)
# On a machine that systemd does not run, nobody could make a unit for the container.
[[ -d /run/systemd/system ]] || container+=(--keep-unit)
"${container[@]}" true </dev/null || skip "this machine allows no container"

install "$coinperm" system/usr/local/bin/coinperm
cp "$root"/deploy/systemd/*.service system/etc/systemd/system/
echo lab >system/etc/hostname
echo "127.0.0.1 localhost lab" >system/etc/hosts
mkdir system/found

# This is the manual's recipe. Then the token changes, and the worker restarts with the new join file.
cat >system/usr/local/bin/recipe <<'SCRIPT'
#!/bin/bash
set -eux
join=/var/lib/coinperm/join
hand_out_join_file() {
    until [[ -f $join ]]; do sleep 0.2; done
    install -D -m 600 "$join" /etc/coinperm/join
}
count() { coinperm submit --state /var/lib/coinperm --size 3 --audit 0 --name "$1" --wait --json >"/found/$1.json"; }

systemctl enable --now coinperm-coordinator
hand_out_join_file
systemctl enable --now coinperm-worker
count first

systemctl stop coinperm-coordinator
rm /var/lib/coinperm/token "$join"
systemctl start coinperm-coordinator
hand_out_join_file
systemctl restart coinperm-worker
count second

systemctl show --value --property ControlGroup coinperm-worker >/found/group
for unit in worker coordinator; do
    stat --format %u "/proc/$(systemctl show --value --property MainPID "coinperm-$unit")" >>/found/users
    systemctl stop "coinperm-$unit"
    systemctl show --value --property Result "coinperm-$unit" >>/found/results
done
SCRIPT
chmod +x system/usr/local/bin/recipe
cat >system/etc/systemd/system/recipe.service <<'UNIT'
[Unit]
SuccessAction=poweroff
FailureAction=poweroff

[Service]
Type=oneshot
TimeoutStartSec=240
ExecStart=/usr/local/bin/recipe
ExecStopPost=sh -c 'journalctl --no-pager --unit recipe --unit "coinperm-*" >/found/journal'
UNIT

timeout 300 "${container[@]}" --boot systemd.unit=recipe.service </dev/null >container.log 2>&1
cp system/found/journal journal.log
expect "the count" "$(jq -r .perfect system/found/first.json)" 10944
expect "the count under a new token" "$(jq -r .perfect system/found/second.json)" 10944
expect "the number of units that ran as users other than root" "$(grep -cv '^0$' system/found/users)" 2
expect "the worker's place, outside system.slice," "$(<system/found/group)" /coinperm-worker.service
expect "how they stopped" "$(xargs <system/found/results)" "success success"
