# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# Work that is planted in a hook, in nftables and in XDP is read back there, and only there.
# What the patch finds it to add is the truth.
# lab: --exact
# drivers: ixgbe
# kernels: one
. guest/source-lib.sh

frames=$(for_a_cost 6400)

# Sets cost, rx and stack.
ask_patch() {
	echo poll >$debugfs/qcycles/level
	mark_run
	traffic --count "$frames"
	expect_packets "packets" "$frames" >/dev/null
	costs
	echo off >$debugfs/qcycles/level
}

ask_bpf() {
	watch --source=bpf
	traffic --count "$frames"
	conclude
}

part() {
	figure "[.parts[] | select(.name == \"$1\").cycles_per_packet] | add // 0"
}

plant_rules() {
	undo "nft delete table ip plant"
	{
		echo "add table ip plant"
		echo "add chain ip plant early { type filter hook prerouting priority 0; }"
		seq 30 | sed 's/.*/add rule ip plant early ip ttl & drop/'
	} | nft -f -
}

set_queues 1
set_level poll
start_xdp pass
idle_program=$pid
insmod plant.ko
undo "rmmod plant"
traffic --count 3000
ask_bpf
driver_was=$(part driver) gro_was=$(part GRO) protocol_was=$(part protocol)
xdp_was=$(part XDP) hook_was=$(part 'plant_receive [plant]')
expect_json "parts that did not run" '[.paths[0].parts[].name] - ["tc", "netfilter"] == [.paths[0].parts[].name]' true
ask_patch
bare=$cost

plant_rules
ask_patch
rules=$((cost - bare)) bare=$cost

pid=$idle_program
stop
start_ready lab-xdp-slow 0 3000
wait_for_link
traffic --count 3000
ask_patch
program=$((cost - bare))

rmmod plant
insmod plant.ko spin=5000
ask_bpf
expect_cost "the hook" $(($(part 'plant_receive [plant]') - hook_was)) 5000 250
expect_cost "netfilter" "$(part netfilter)" $rules $((rules / 20))
expect_cost "XDP" $(($(part XDP) - xdp_was)) $program $((program / 20))
expect_cost "the driver" "$(part driver)" "$driver_was" 200
expect_cost "GRO" "$(part GRO)" "$gro_was" 200
expect_cost "the protocol" "$(part protocol)" "$protocol_was" 200
expect_json "the hook's name" '.paths[0].parts[] | select(.function) | [.function, .module]' \
	'["plant_receive","plant"]'
expect_near "the parts add up" "$(figure '[.parts[].cycles_per_packet] | add')" \
	"$(figure .cycles_per_packet)" 1
expect_near "the stages add up" "$(figure '.stages | .rx + .stack + .handler')" \
	"$(figure .cycles_per_packet)" 1
