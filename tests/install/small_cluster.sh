#!/usr/bin/env bash
# Usage, as root: small_cluster.sh COMMAND...
# Runs a command beside a Slurm cluster of eight nodes, all on this machine. The cluster lives in new namespaces
# with only a loopback device, so it reaches no network, and its processes and files end with the command.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
if [ "$1" != --inside ]; then
  exec unshare --net --uts --mount --ipc --pid --fork --kill-child --mount-proc bash "$0" --inside "$@"
fi
shift

ip link set lo up
ip address add 127.0.0.2/8 dev lo # with only 127.0.0.1, getaddrinfo takes IPv4 to be absent
hostname localhost
mount -t tmpfs -o mode=755 none /run
mount -t tmpfs none /dev/shm
cluster=/run/cluster
mkdir -p $cluster/{state,node{1..8}} /run/munge
export SLURM_CONF=$cluster/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=small
SlurmctldHost=localhost(127.0.0.1)
StateSaveLocation=$cluster/state
SlurmctldPidFile=$cluster/controller.pid
SlurmctldLogFile=$cluster/controller.log
SlurmdSpoolDir=$cluster/%n
SlurmdPidFile=$cluster/%n.pid
SlurmdLogFile=$cluster/%n.log
TmpFS=$cluster/%n
SlurmdParameters=config_overrides
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
NodeName=node[1-8] NodeHostname=localhost NodeAddr=127.0.0.1 Port=[7001-7008] CPUs=16
PartitionName=all Nodes=ALL Default=YES
CONF

mungekey --create --keyfile=$cluster/key
munged --force --key-file=$cluster/key --log-file=$cluster/munge.log --seed-file=$cluster/seed
slurmctld
for node in node{1..8}; do slurmd -N "$node"; done

# The nodes share few cores and no memory.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=tcp,self OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_mpi_yield_when_idle=1
"$@" || { tail -n 20 $cluster/{controller,node1}.log >&2 && exit 1; }
