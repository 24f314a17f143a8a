# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats
# shellcheck disable=SC2154 # common.bash sets data
load common

# edited KIND SED-SCRIPT: both readings of that kind, as a.txt and b.txt.
edited() {
	sed -E "$2" "$data/saved/$1-a.txt" >a.txt
	sed -E "$2" "$data/saved/$1-b.txt" >b.txt
}

@test "two readings of ethtool -S give the interval, across a 32-bit wrap" {
	edited ethtool ''
	run -0 qcycles diff --json a.txt b.txt
	gives '.paths[0] | [.port.driver, .packets, .cycles_per_packet, .drops, .tx_cycles_per_packet]' \
		'["bnx2",40000,2000,120,400]'
	gives '[.paths[0].queues[].cycles_per_packet]' '[1000,5000]'
	gives '[.environment, (.paths[0] | .ns_per_packet, .stages.rx, .offered_pps)]' '[null,null,null,null]'
	run -0 qcycles diff a.txt b.txt
	[[ $output == "Environment: not known"*"rx_ucast_packets"*" 40000"*"rx_fw_discards"*fell* ]]
}

@test "two readings of sysctl dev.bce give each unit, and what explains its drops" {
	edited bce ''
	run -0 qcycles diff --json a.txt b.txt
	gives '[.paths[] | [.port.name, .packets, .cycles_per_packet, .drops]]' \
		'[["bce0",2000,2000,500],["bce1",10,null,0]]'
	gives '.paths[0] | [.ns_per_packet, .stages.stack, .drops_by_reason.com_no_buffers]' '[1000,1500,500]'
	gives '.paths[0].queues[0].ring | [.peak, .gap_max_cycles, .refill_failed]' '[510,9000000,2]'
	run -0 qcycles diff a.txt b.txt
	[[ $output == *"ring peak"*"500 dropped as com_no_buffers"*"need a patched driver"* ]]
}

@test "pasted text gives the same result as clean" {
	for kind in ethtool bce; do
		edited $kind ''
		clean=$(qcycles diff --json a.txt b.txt)
		# shellcheck disable=SC2016 # a code fence
		for change in 's/$/\r/' 's/^/> > /' '1i root@host:~# ethtool -S eth2' '1i ```' \
			's/ /\xc2\xa0/g' 's/: ([0-9]+)$/=\1/' 's/$/  \n/' '1s/^/\xef\xbb\xbf/' \
			':a; s/(: [0-9]+)([0-9]{3})/\1,\2/; ta' ':a; s/(: [0-9]+)([0-9]{3})/\1 \2/; ta'; do
			edited $kind "$change"
			[ "$(qcycles diff --json a.txt - <b.txt)" = "$clean" ]
		done
	done
}

@test "a grep'd subset, or a stock driver, gives what it can and no 0" {
	edited ethtool '/q_cycles/!d'
	run -0 qcycles diff --json a.txt b.txt
	gives '.paths[0] | [.cycles_per_packet, .drops]' '[2000,null]'
	edited ethtool '/q_cycles|ftq/d'
	run -0 qcycles diff --json a.txt b.txt
	gives '.paths[0] | [.packets, .cycles_per_packet, .drops, .drops_by_reason.rx_fw_discards]' \
		'[40000,null,null,120]'
}

@test "counters that stood still at level off are not taken for no traffic" {
	edited ethtool 's/(q_cycles.*): .*/\1: 5/'
	run -0 qcycles diff --json a.txt b.txt
	gives '.paths[0] | [.packets, (.not_measured.cycles_per_packet | test("level off"))]' '[40000,true]'
}

@test "readings that cannot be subtracted are refused" {
	edited ethtool ''
	refuses 2 "a counter went back" diff b.txt a.txt
	refuses 2 "one reading" diff a.txt
	refuses 2 "one reading" diff a.txt "$data/row-1.json"
	refuses 2 "no port in common" diff a.txt "$data/saved/bce-b.txt"
	refuses 2 "--threshold needs two" diff --threshold 5 a.txt b.txt
	cat a.txt b.txt >both.txt
	refuses 2 "line 22 has rx_bytes a second time" diff a.txt both.txt
	sed -i /queue_1/d a.txt
	refuses 2 "their queues" diff a.txt b.txt
	sed -i 's/cycles: 39000000/cycles: 3.9E+07/' b.txt
	refuses 2 "line 9: rx_queue_0_q_cycles is '3.9E+07'" diff a.txt b.txt

	edited bce '9s/$/\x00/'
	refuses 2 "line 9 has a NUL" diff a.txt b.txt
	edited bce ''
	sed -i 's/generation: 1/generation: 2/' b.txt
	refuses 2 "driver was reloaded" diff a.txt b.txt
}

@test "endless text is refused at its limit" {
	edited ethtool ''
	refuses 2 "limit of 64 MiB" diff a.txt <(yes "$(printf '%0999d' 0)")
	refuses 2 "limit of 65536 counters" diff a.txt <(seq -f 'rx_%.0f: 1' 70000)
}

@test "the field's pairs" {
	field=$root/../shared/field/diff
	[ -d "$field" ] || skip "../shared/field/diff is absent"
	run -0 qcycles diff --json "$field"/ip-link-{a,b}.txt
	gives '[.paths[] | [.port.name, .packets, .drops, .changed_counters.rx_missed_errors.b]]' \
		'[["eth2",2000000,25000,145000]]'
	run -0 qcycles diff --json "$field"/netstat-su-{a,b}.txt
	gives '.tables[0].rises' '{"InDatagrams":950000,"RcvbufErrors":50000}'
}

# link PORT PACKETS DROPPED MISSED: as ip -s link shows it.
link() {
	printf '%s\n' "2: $1: <BROADCAST,UP> mtu 1500" 'RX: bytes packets errors dropped missed mcast' \
		"$((60 * $2)) $2 0 $3 $4 0"
}

# rows EXPECTED: each port's name, packets and drops, from a.txt to b.txt.
rows() {
	run -0 qcycles diff --json a.txt b.txt
	gives '[.paths[] | [.port.name, .packets, .drops]]' "$1"
}

@test "an interface's statistics give a row for each port that both texts have" {
	# The counter that rose is the loss, and not the one with the largest total.
	{ link eth10 100 9000 5 && link eth2 100 0 0 && link eth3 1 0 0; } >a.txt
	{ link eth2 300 0 0 && link eth10 1100 9000 45; } >b.txt
	rows '[["eth2",200,null],["eth10",1000,40]]'
	gives '.paths[1].changed_counters.rx_missed_errors' '{"a":5,"b":45}'
	run -0 qcycles diff --json b.txt a.txt
	gives '.paths[1] | [.packets, .drops, .not_measured.drops]' '[null,null,"a counter was reset"]'

	echo 'eth0: 1000 100 0 12 0 0 0 0 1000 10 0 0 0 0 0 0' >a.txt
	echo 'eth0: 9000 900 0 19 0 0 0 0 1000 10 0 0 0 0 0 0' >b.txt
	rows '[["eth0",800,7]]'
	printf '%s\n' 'eth0: flags=4163<UP>' 'RX packets 50 bytes 3000' 'RX errors 0 dropped 1 overruns 2' >a.txt
	sed 's/packets 50/packets 80/; s/overruns 2/overruns 6/' a.txt >b.txt
	rows '[["eth0",30,4]]'
}

@test "diff and doctor find the same drops in two files" {
	head -n 14 "$data/pastes/ethtool-twice.txt" >a.txt
	tail -n 14 "$data/pastes/ethtool-twice.txt" >b.txt
	rows '[["ethtool",1975000,25000]]'
	cp "$data/pastes/vmxnet3.txt" a.txt
	awk '/pkts rx OOB/ { $NF += 4 } /ucast pkts rx/ { $NF += 100 } 1' a.txt >b.txt
	run -1 qcycles doctor --json a.txt b.txt
	gives .lost_packets 8
	rows '[["ethtool",200,8]]'
}

@test "ports are told apart by their commands" {
	nic() {
		printf '%s\n' "# ethtool -S $1" 'NIC statistics:' "rx_packets: $2" 'rx_missed_errors: 0' \
			"rx_no_dma_resources: $3"
	}
	{ nic eth0 10 1 && nic eth1 20 2; } >a.txt
	{ nic eth1 50 2 && nic eth0 110 8; } >b.txt
	rows '[["eth0",100,7],["eth1",30,0]]'
	nic eth0 10 1 >a.txt
	nic eth1 50 2 >b.txt
	refuses 2 "no port in common" diff a.txt b.txt
	nic eth0 50 2 | sed 1d >b.txt
	rows '[["ethtool",40,1]]'
	nic eth0 5 0 | sed 1d >>b.txt
	refuses 2 "line 6 has rx_packets a second time" diff a.txt b.txt
}

@test "every counter that changed is listed, also one that is not of traffic" {
	printf '%s\n' 'lsc_int: 1' 'rx_packets: 5' 'mac_local_faults=20' >a.txt
	printf '%s\n' 'lsc_int: 3' 'rx_packets: 5' 'mac_local_faults=21' >b.txt
	run -0 qcycles diff --json a.txt b.txt
	gives '.paths[0].changed_counters' '{"lsc_int":{"a":1,"b":3},"mac_local_faults":{"a":20,"b":21}}'
}

@test "a counter that a driver's entry names needs no rx in its name" {
	echo 'pps_allowance_exceeded: 5' >a.txt
	echo 'pps_allowance_exceeded: 9' >b.txt
	run -0 qcycles diff --json a.txt b.txt
	gives '.paths[0] | [.port.driver, .changed_counters.pps_allowance_exceeded.b]' '["ena",9]'
	printf '%s\n' 'peer_ifindex: 7' 'rx_queue_0_drops: 3' >a.txt
	run -1 qcycles doctor a.txt
	[[ $output == *"ethtool -S (veth)"* ]]
}

@test "drops that a driver's counters may miss, or that were reset, are not a figure" {
	printf '%s\n' 'NIC statistics:' 'rx_dropped: 0' 'rx_drops_no_frags: 1' >a.txt
	sed 's/frags: 1/frags: 78/' a.txt >b.txt
	rows '[["ethtool",null,null]]'
	edited ethtool 's/4294967290/4000000000/'
	run -0 qcycles diff --json a.txt b.txt
	gives '.paths[0] | [.packets, .not_measured.drops]' '[40000,"rx_fw_discards was reset"]'
}

@test "a machine's tables give what rose, added up over the CPUs" {
	# tables PROCESSED DROPPED INTERRUPTS: each of two CPUs has the last two.
	tables() {
		printf '%08x %08x 00000000 00000000 00000000 00000000\n' "$1" "$2" 7 "$2"
		printf '%s\n' 'CPU0 CPU1' "50: $3 $3 PCI-MSI-edge eth2-TxRx-0" '51: 1 1 PCI-MSI-edge eth2-TxRx-1'
	}
	tables 0xfffffff0 1 100 >a.txt
	tables 4 6 150 >b.txt
	run -0 qcycles diff --json a.txt b.txt
	gives '[.paths, .tables[].rises]' '[[],{"processed":20,"dropped":10},{"50 eth2-TxRx-0":100}]'
	run -0 qcycles diff a.txt b.txt
	[[ $output == *"/proc/net/softnet_stat, from A to B:"*dropped*" 10"* ]]
	run -0 qcycles diff --json b.txt a.txt
	gives '.tables[1] | [.rises, .not_measured.rises]' '[null,"a counter was reset"]'
	sed -i 2d b.txt
	run -0 qcycles diff a.txt b.txt
	[[ $output == *"Not measured, as the two readings differ in their rows"* ]]
	refuses 2 "no table in common" diff a.txt "$data/pastes/vmstat.txt"
	refuses 2 "a second time" diff a.txt "$data/pastes/softnet-twice.txt"
}

@test "text that can give no row is refused with the reason" {
	for file in mpstat perf-stat; do
		refuses 2 "use qcycles doctor A B" diff "$data/pastes/$file.txt" "$data/pastes/$file.txt"
	done
	link eth0 100 0 0 | sed '$s/^6000/6.00k/' >a.txt
	refuses 2 "rounded" diff a.txt a.txt
	echo 'max_size: 5' >a.txt
	refuses 2 "not a qcycles file" diff a.txt a.txt
	edited bce 's/(busy_cycles: )/\1-/'
	refuses 2 "busy_cycles is '-5000000'" diff a.txt b.txt
}
