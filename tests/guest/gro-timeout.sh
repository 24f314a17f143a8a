# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# The flush before the timestamp honours gro_flush_timeout, as NAPI's own does.
# lab: --exact
# kernels: one
. guest/lib.sh

# merged_at LEVEL: segments come one per poll, so only a held skb can grow.
merged_at() {
	echo "$1" >$debugfs/qcycles/level
	load_capmod
	traffic --count 200 --tcp --flows 1 --size 1000 --rate $rate
	wait_for grep -qx 'packets 200' $debugfs/capmod/eth2/stats
	capmod merged
}

# The debug kernel may keep a poll waiting for several milliseconds.
rate=5000
! is_debug_kernel || rate=50
set_level poll
expect "merged with no timeout" "$(merged_at poll)" "$(merged_at off)"

# GRO holds an skb only within a jiffy, so here they must come faster than that.
! is_debug_kernel || rate=1000
set_file $net/gro_flush_timeout $((10 * 1000000000 / rate))
unmeasured=$(merged_at off)
expect_between "merged with a timeout, hooks off" "$unmeasured" 100 199
expect_near "merged with a timeout, hooks on" "$(merged_at poll)" "$unmeasured" 10
