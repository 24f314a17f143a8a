# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# The next run restores the machine, wherever compare --rebind was killed.
# lab:
# drivers: ixgbe
# kernels: 6.1
# slow: a run for each step
# parts: 4
. guest/kill-lib.sh

set_feature lro on
set_mtu 1400
set_queues 2
load_capmod handler=parse
undo "ip link delete eth2.7"
ip link add link eth2 name eth2.7 type vlan id 7
add_address
kill_at_each_step 25 compare eth2 --rebind --force --repeat 1 --traffic 'lab-traffic --count 10'
