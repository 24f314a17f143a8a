# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# compare fills three rows with exact counts, and leaves the port as it was.
# A busy host may disturb a row here, so tool-ratio.sh has the costs.
# lab:
# kernels: 6.12
# drivers: ixgbe
. guest/tool-lib.sh

# shellcheck disable=SC2016 # for the traffic command's shell
send='echo not JSON; lab-traffic --count 1146 --size 100 --port "$QCYCLES_PORT"'

set_mtu 3000
set_queues 2
undo "ethtool -G eth2 rx 512"
ethtool -G eth2 rx 1024
ip address add 169.254.7.7/16 scope link dev eth2
undo "ip address flush dev eth2"
load_capmod handler=spin:7 snaplen=96
wait_for_link
remember_machine

run 0 compare eth2 --rebind --handler parse --repeat 2 --traffic "$send" --json
expect_restored "--rebind"
expect_json rows '[.environment, (.paths[] | .path)]' '["emulated","driver","capmod","dpdk"]'
expect_json "each is one run of two" \
	'[.paths[] | [.packets, .bytes, .drops, ([.queues[].packets] | add)]] | unique' \
	'[[1146,114600,0,1146]]'
expect_json digests '[.digests_equal, ([.paths[].digest] | unique | length)]' '[true,1]'
expect_json "set-up" '[.paths[].port | [.gro, .lro, .mtu, .rx_queues]] | unique' '[[0,0,3000,2]]'
expect_json "the same port" '[.paths[].port.bus] | unique | length' 1

second=0000:02:00.0
run 0 compare eth2 --handler parse --repeat 1 --traffic "$send" --json
expect_json "a NIC that was not named is left alone" '.paths[2] | [.saved, .port.bus]' '[true,"0000:01:00.0"]'

run 0 compare eth2 --dpdk-port $second --handler parse --repeat 1 --traffic "$send" --json
expect_json "a port that is already bound" \
	'.paths[2] | [.packets, .saved, .port.bus]' '[1146,false,"0000:02:00.0"]'

run 0 compare eth2 --dpdk-port $second --repeat 1 --traffic 'lab-traffic --count 100'
expect_match "the idle DPDK port" "$(cat "$tmp/err")" "no packet reached"
expect_match "a saved row" "$(cat "$tmp/out")" "^dpdk: saved [0-9]+ s ago"
expect_match "is of another handler" "$(cat "$tmp/out")" "^driver: not comparable.*handler differs"
expect_restored "without --rebind"
