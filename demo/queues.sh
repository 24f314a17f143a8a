# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=demo
. ./lib.sh

start_traffic
echo "Here a cycle is the host's time. If the host takes a CPU away in mid-poll, the"
echo "row gets no ratio or no cost, and says so."
echo
typed "echo full >/sys/kernel/debug/qcycles/level"
typed "insmod capmod.ko dev=eth2"
typed "./dpdk-cap -l 0-7 -- --compare"
typed "ethtool -S eth2 | grep 'rx.*q_cycles_pkts'"
