#!/bin/bash
# Both sbatch scripts on a real one-node Slurm, through requeues, time-limit signals, kills and a resubmitted task.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
((EUID == 0)) || skip "the Slurm daemons need root"
host=$(hostname -s)
[[ $(getent ahostsv4 "$host" | cut -d' ' -f1 | sort -u) == 127.* ]] || skip "the daemons would bind to $host, which is not loopback"
debian_packages slurm-wlm munge jq procps
build

chmod 755 "$work"
mkdir munge state spool scratch
export SLURM_CONF=$work/slurm.conf COINPERM=$coinperm
cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge/socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=2,batch_sched_delay=0
ReturnToService=2
KillWait=5
NodeName=$host NodeAddr=127.0.0.1 CPUs=4
PartitionName=test Nodes=ALL Default=YES MaxTime=INFINITE State=UP
CONF
mungekey --create --keyfile munge/key
background munged munged --foreground --force --key-file "$work/munge/key" --socket "$work/munge/socket" \
    --pid-file "$work/munge/pid" --seed-file "$work/munge/seed"
within 30 test -S munge/socket
background slurmctld slurmctld -D
background slurmd slurmd -D

node_is_idle() { [[ $(sinfo --noheader --format %T) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
tidy() { queue_is_empty || { scancel --user root && sleep 6; }; }
within 60 node_is_idle

# The portable kernel is slow enough to be interrupted.
run=(--size 5 --symbols 012 --name job)

# Task 1 is the last, and so shares its job id with the whole array. Its requeue must leave task 0 alone.
start_coordinator --state coinperm-state
"$coinperm" submit "${run[@]}" >/dev/null
job=$(sbatch --parsable --array 0-1 --cpus-per-task 2 --output 'worker-%a.log' "$root/deploy/slurm/workers.sbatch" coinperm-state/join --kernel scalar)
within 60 holds '.progress.workers == 2 and .perfect != "0"' "$coinperm" status job
scancel --batch --signal USR1 "${job}_1"
within 600 queue_is_empty
expect "the workers' count" "$("$coinperm" status job --json | jq -r '"\(.status) \(.perfect)"')" "complete 1402211500"
expect "the starts of each worker, on 2 threads," "$(grep -ch 'starting as worker.*threads=2' worker-?.log | xargs)" "1 2"

# The nodes here may not call sbatch.
mkdir forbidden
printf '#!/bin/sh\necho "sbatch is not allowed here" >&2\nexit 1\n' >forbidden/sbatch
chmod +x forbidden/sbatch
sbatch=$(command -v sbatch)
# submit_parts ARRAY FLAG...
submit_parts() {
    PATH=$work/forbidden:$PATH COINPERM_SCRATCH=$work/scratch "$sbatch" --parsable --array "$1" --cpus-per-task 1 \
        --output 'part-%a.log' "$root/deploy/slurm/parts.sbatch" parts "${run[@]}" "${@:2}"
}
saved() { "$coinperm" status job --state "parts/part-$1/job.coinperm" "${@:2}"; }
search_of() { pgrep --full -- "search --state $work/scratch/.* --part $1/4"; }
script_of() { ps -o ppid= -p "$(search_of "$1")" | xargs; }

# Part 0 is requeued from outside. Part 1 loses its whole task, as when a node crashes, and part 2 only its search. Part 3,
# the last, reaches its time limit.
job=$(COINPERM_SAVE_SECONDS=2 submit_parts 0-3 --kernel scalar)
for part in 0 1 2 3; do within 120 holds '.covered != "0"' saved "$part"; done
scontrol requeue "${job}_0"
kill -KILL "$(script_of 1)" "$(search_of 1)"
kill -KILL "$(search_of 2)"
scancel --batch --signal USR1 "${job}_3"
within 600 queue_is_empty
expect "the starts of each part" "$(grep -ch 'working on a run' part-?.log | xargs)" "2 1 1 2"
expect "the list of finished parts" "$(echo parts/part-*/finished)" "parts/part-0/finished parts/part-3/finished"
[[ ! -e parts/report.json ]] || fail "unfinished parts were merged"
bash "$root/deploy/slurm/parts.sbatch" parts merge
expect "the status of a merge so far" "$(jq -r .status parts/report.json)" stopped

# Long before its first timed save, a task whose search is killed still keeps what that had stored.
before=$(saved 2 --json | jq .covered)
submit_parts 2 --kernel scalar >/dev/null
within 60 search_of 2
state=$(ps -o args= -p "$(search_of 2)" | grep -o "$work/scratch/[^ ]*")
within 60 holds ".covered != $before" "$coinperm" status job --state "$state"
kill -KILL "$(search_of 2)"
within 60 queue_is_empty
holds ".covered != $before" saved 2 >/dev/null || fail "the killed search's work was lost"

# Each lost task is resubmitted by itself, on the fast kernel. It goes on from what it had saved.
for part in 1 2; do
    submit_parts "$part" >/dev/null
    within 600 queue_is_empty
    expect "the part that task $part searched" "$(saved "$part" --json | jq -r .part)" "$part/4"
    holds 'any(.ranges[]; .kernel == "scalar")' saved "$part" --shards >/dev/null || fail "task $part began again"
done
expect "the merged count" "$(jq -r '"\(.status) \(.perfect)"' parts/report.json)" "complete 1402211500"
expect "the count in the merged archive" "$("$coinperm" status job --state parts/job.coinperm --json | jq -r .perfect)" 1402211500

submit_parts 4 >/dev/null
within 60 queue_is_empty
grep -q "is split among tasks 0 to 3" part-4.log || fail "a task beyond the first array was not refused"
