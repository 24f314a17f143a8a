# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=demo
. ./lib.sh

start_traffic

echo "Percentiles need the level full:"
typed "echo full >/sys/kernel/debug/qcycles/level"

echo "A port has one path at a time, so first save a row for the driver path:"
typed "insmod capmod.ko dev=eth2 path=driver"
typed "qcycles record --seconds 1 -o driver.jsonl eth2 >/dev/null"
typed "rmmod capmod"

echo "These are totals since the driver was loaded, whatever the path:"
typed "ethtool -S eth2 | grep q_cycles"
typed "insmod capmod.ko dev=eth2"
typed "./dpdk-cap -l 0-7 -- --compare"
