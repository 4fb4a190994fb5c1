#!/usr/bin/env bash
# Runs a command as two ranks of Open MPI, on hosts that are network namespaces joined by a virtual cable.
# Everything is made inside new namespaces, so it reaches no real network, needs no root, and vanishes at the end.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
self=$(readlink -f "$0")

case $1 in
  --inside)
    shift
    mount -t tmpfs none /run
    hostname first
    ip netns add second
    ip link add near type veth peer name far netns second
    ip address add 10.0.0.1/24 dev near
    ip -n second address add 10.0.0.2/24 dev far
    for device in lo near; do ip link set "$device" up; done
    for device in lo far; do ip -n second link set "$device" up; done
    mpirun --host 10.0.0.1,10.0.0.2 -n 2 --bind-to none --mca plm_rsh_agent "$self --as-ssh" \
      --mca pml ob1 --mca btl tcp,self "$@"
    awk '$1 == "near:" { print $2 + $10, "bytes crossed" }' /proc/net/dev
    ;;
  --as-ssh)
    shift 2
    exec ip netns exec second unshare --uts sh -c "hostname second; $*"
    ;;
  *) exec unshare --map-root-user --net --mount --uts "$self" --inside "$@" ;;
esac
