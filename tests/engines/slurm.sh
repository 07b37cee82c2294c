#!/bin/bash
# Both sbatch scripts on a real one-node Slurm, each with a requeue and a time-limit signal midway.
# shellcheck source=tests/engines/common.sh
source "$(dirname "$0")/common.sh"
((EUID == 0)) || skip "the Slurm daemons need root"
host=$(hostname -s)
[[ $(getent ahostsv4 "$host" | cut -d' ' -f1 | sort -u) == 127.* ]] || skip "the daemons would bind to $host, which is not loopback"
debian_packages slurm-wlm munge jq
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
interrupt() {
    scontrol requeue "${1}_0"
    scancel --batch --signal USR1 "${1}_1"
}

start_coordinator --state coinperm-state
"$coinperm" submit "${run[@]}" >/dev/null
job=$(sbatch --parsable --array 0-1 --cpus-per-task 2 --output 'worker-%a.log' "$root/deploy/slurm/workers.sbatch" coinperm-state/join --kernel scalar)
within 60 holds '.progress.workers == 2 and .perfect != "0"' "$coinperm" status job
interrupt "$job"
within 600 queue_is_empty
expect "the workers' count" "$("$coinperm" status job --json | jq -r '"\(.status) \(.perfect)"')" "complete 1402211500"
expect "the number of worker starts, each on 2 threads," "$(cat worker-?.log | grep -c 'starting as worker.*threads=2')" 4

for scratch in "" "$work/scratch"; do
    rm -rf parts part-?.log
    job=$(COINPERM_SCRATCH=$scratch sbatch --parsable --array 0-2 --cpus-per-task 1 --output 'part-%a.log' \
        "$root/deploy/slurm/parts.sbatch" parts "${run[@]}" --kernel scalar)
    for part in 0 1; do within 60 grep -q working "part-$part.log"; done
    interrupt "$job"
    within 600 queue_is_empty
    expect "the merged count" "$(jq -r '"\(.status) \(.perfect)"' parts/report.json)" "complete 1402211500"
    expect "the number of parts that were interrupted" "$(grep -l 'work so far is saved' part-?.log | wc -l)" 2
done
