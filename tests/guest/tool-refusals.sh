# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# compare names what it refuses, and changes nothing.
# lab:
# drivers: ixgbe
# kernels: 6.1
. guest/tool-lib.sh

remember_machine
refused 2 "no interface 'eth9'" compare eth9
refused 2 "not a PCI device" compare lo --rebind
refused 3 "capmod: no user handler" compare eth2 --handler user

add_address
refused 3 "the address $address" compare eth2 --rebind
ip address flush dev eth2

ip link add bridge7 type bridge
ip link set eth2 master bridge7
refused 3 "the upper device bridge7" compare eth2 --rebind
ip link delete bridge7

start tcpdump -p -i eth2 -w /dev/null 2>"$tmp/tcpdump"
wait_for grep -q listening "$tmp/tcpdump"
refused 3 "another packet tap" compare eth2 --rebind
run 0 compare eth2 --repeat 1 --traffic 'lab-traffic --count 10' --json
expect_json "the driver path spares a tap" '[.paths[].packets]' '[null,10,null]'
run 0 compare eth2 --force --repeat 1 --traffic 'lab-traffic --count 10' --json
expect_json "unless forced" '[.paths[].packets]' '[10,10,null]'
expect_json "what would fill the DPDK row" '.paths[2].absent' \
	'"run: qcycles compare eth2 --rebind --handler count"'
stop

start_xdp pass
refused 3 "an XDP program" compare eth2 --rebind
stop
expect_restored refusals
