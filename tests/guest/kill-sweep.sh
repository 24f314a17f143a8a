# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# The next run restores the machine, wherever sweep was killed.
# lab:
# drivers: ixgbe
# kernels: 6.1
# slow: a run for each step
# parts: 2
. guest/kill-lib.sh

ethtool -X eth2 weight 1 0 0 15
undo "ethtool -X eth2 default"
set_file $net/queues/rx-3/rps_cpus 2
kill_at_each_step 15 sweep eth2 --queues 1,2 --ring 128 --rx-usecs 50 --handler parse \
	--repeat 1 --no-profile --traffic 'lab-traffic --count 100'
