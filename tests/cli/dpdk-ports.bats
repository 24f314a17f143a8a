# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats disable=SC2154,SC2030,SC2031 # common.bash sets root; each test has its own started
# bats file_tags=slow
# Ports of DPDK programs, on a mock of their telemetry. tests/dpdk/testpmd.bats has a real one.
load common
load live

nic=0000:3b:00.0

teardown() {
	stop_started
}

# The prefix keeps qcycles from asking any other program on this machine.
prefix() {
	echo "test$BATS_ROOT_PID-$BATS_TEST_NUMBER"
}

# has_port NUMBER NAME QUEUES
has_port() {
	echo "/ethdev/info,$1 {\"name\":\"$2\",\"nb_rx_queues\":$3,\"mtu\":1500,\"dev_started\":1}"
	echo "/ethdev/link_status,$1 {\"status\":\"UP\"}"
	stats "$1" @1000 0
}

# stats NUMBER PACKETS MISSED [MORE]
stats() {
	echo "/ethdev/stats,$1 {\"ipackets\":$2,\"ibytes\":0,\"imissed\":$3,\"ierrors\":0,\"rx_nombuf\":0${4:+,$4}}"
}

# says [LINE]: changes the mock's answers, at one instant. Without a line, from stdin.
says() {
	{
		cat answers 2>/dev/null || :
		if (($#)); then echo "$1"; else cat; fi
	} >answers.new
	mv answers.new answers
}

# Sets mock, and port to its first port's name.
start_mock() {
	[ -e answers ] || { echo '/ethdev/list [0]' && has_port 0 $nic 2; } | says
	rm -f said
	"$root/tests/helpers/mock-telemetry" "$PWD/dpdk/$(prefix)/dpdk_telemetry.v2" answers >said 3>&- &
	mock=$!
	started+=($!)
	port=dpdk:$(prefix)/$nic
	wait_until has_lines said 1
}

# A slow answer is asked for again, which does not count as a reading.
step() {
	run -0 qcycles top --json -n 1 --interval 0.01 "$port"
}

losses='[.ledger.lines[] | select(.count > 0) | [.place, .name, .count]]'

watch() {
	qcycles "$@" --interval "${interval:-0.2}" >steps 2>log 3>&- &
	started+=($!)
	wait_until has_lines steps 1
}

has_step() {
	tail -n +"$((${seen:-0} + 1))" steps | jq -c "select($1)" 2>/dev/null | head -n 1 >step
	[ -s step ]
}

# comes CONDITION: a step after the last that came meets it, and is then in $output.
comes() {
	wait_until has_step "$1" || { tail -n 1 steps && false; }
	output=$(<step)
	seen=$(wc -l <steps)
}

is_ixgbe() {
	says "/ethdev/xstats,0 {\"flow_director_added_filters\":0,$1}"
}

# usage BUSY...: each lcore's cycles between two readings.
usage() {
	local IFS=,

	says "/eal/lcore/usage $(jq -nc "[$*] | {lcore_ids: keys, total_cycles: map(\"@9000000000\"),
		busy_cycles: map(\"@\(.)\")}" | sed 's/"\(@[0-9]*\)"/\1/g')"
}

@test "ixgbe's losses are by place, and by queue once those are mapped" {
	start_mock
	is_ixgbe '"rx_q0_packets":@600,"rx_q1_packets":@400,"rx_q0_errors":0,"rx_q1_errors":@7'
	says '/ethdev/stats,0 {"ipackets":@1000,"ibytes":@60000,"imissed":@30,"ierrors":@2,"rx_nombuf":@5,"q_errors":[0,@7]}'
	step
	gives '[.source, .driver, .all.packets, [.queues[].packets]]' '["telemetry","net_ixgbe",1000,[600,400]]'
	gives "$losses" '[["wire","rx_errors",2],["nic_buffer","rx_missed_errors",30],["ring","rx_no_dma_resources",7],["ring","rx_no_dma_resources",7],["allocation","rx_mbuf_allocation_errors",5]]'
	gives '[.ledger.lost, .ledger.at_least, [.queues[].drops_per_second > 0]]' '[39,false,[false,true]]'

	is_ixgbe '"rx_q0_packets":@1000,"rx_q1_packets":0'
	step
	gives '[.all.packets, [.queues[].packets], .ledger.lost]' '[1000,[null,null],39]'
}

@test "mlx5's buffer and ena's limits are in their xstats, and a PMD's 0 is trusted only if it counts" {
	start_mock
	says '/ethdev/xstats,0 {"rx_out_of_buffer":@3,"rx_phy_discard_packets":@11}'
	says "$(stats 0 @1000 @3)"
	step
	gives "$losses" '[["nic_buffer","rx_phy_discard_packets",11],["ring","rx_missed_errors",3]]'

	says '/ethdev/xstats,0 {"wd_expired":0,"pps_allowance_exceeded":@9}'
	run -1 qcycles doctor --json --seconds 0.1 "$port"
	gives 'any(.findings[]; .id == "platform-limit")' true

	says '/ethdev/xstats,0 {"rx_q0_packets":0,"rx_q1_packets":0}'
	says "$(stats 0 @1000 0)"
	step
	gives '[.driver, .ledger.at_least, .all.drops_per_second, .all.bits_per_second, .queues[0].packets]' \
		'["unknown PMD",true,null,null,null]'
}

@test "doctor's advice is for the program, live and from a collection" {
	start_mock
	is_ixgbe '"rx_mbuf_allocation_errors":@5'
	says '/ethdev/stats,0 {"ipackets":@9000,"ibytes":0,"imissed":0,"ierrors":0,"rx_nombuf":@5,"q_errors":[@70]}'
	qcycles collect --seconds 0.1 -o saved "$port"
	for operand in "--seconds 0.1 $port" saved; do
		# shellcheck disable=SC2086 # its words
		run -1 qcycles doctor --json $operand
		gives '[.lost_packets, .findings[0].id]' '[70,"alloc-failed"]'
		gives '.findings[0].evidence | [scan("rx_mbuf_allocation_errors")] | length' 1
		[[ $output == *"mbuf pool"* && $output == *"takes 23.03"* && $output != *ethtool* ]]
	done

	says '/ethdev/link_status,0 {"status":"DOWN"}'
	run -1 qcycles doctor --seconds 0.1 "$port"
	[[ $output == *link-down*cable* && $output != *ethtool* ]]
}

@test "the cost is the lcores' busy cycles over all ports' packets, and the load the busiest's" {
	start_mock
	says '/eal/lcore/usage {"lcore_ids":[],"total_cycles":[],"busy_cycles":[]}'
	step
	gives '[.all.cycles_per_packet, (.all.not_measured.cycles_per_packet | test("--record-core-cycles"))]' '[null,true]'

	usage 30000000 10000000
	interval=0.5 watch top --json "$port"
	comes .all.cycles_per_packet
	gives '[(.all.cycles_per_packet | round), .readers[0].pid, .queues[0].cycles_per_packet]' "[40000,$mock,null]"
	gives '.all.load_percent / 100 * .seconds * 1e9 / (.all.ns_per_packet * 1000) * 4 | round' 3
	gives '.all.saturates_at_pps * .all.ns_per_packet / 1e9 * 3 | round' 4

	{ echo '/ethdev/list [0,1,2]' && has_port 1 0000:3b:00.1 1 && has_port 2 net_bonding0 1; } | says
	comes '.all.cycles_per_packet // 40000 | round != 40000'
	comes .all.cycles_per_packet
	gives '[(.all.cycles_per_packet | round), any(.notes[]; test("all its ports"))]' '[20000,true]'

	usage 900000000000
	comes '.all.not_measured.cycles_per_packet // "" | test("more cycles than")'
}

# Nothing is read but at the start and at the end, and COMMAND comes between.
step_over() {
	rm -f recording
	qcycles record --json --interval 600 -o recording "$port" >row 3>&- &
	started+=($!)
	wait_until has_lines recording 2
	"$@"
	kill "${started[-1]}"
	wait "${started[-1]}"
	output=$(jq '.paths[0]' row)
}

@test "another port's reset leaves no cost, though the sum of all packets rose" {
	start_mock
	usage 1000
	{ echo '/ethdev/list [0,1]' && has_port 1 0000:3b:00.1 1 && stats 1 900 0; } | says
	step_over says "$(stats 1 5 0)"
	gives '.not_measured.cycles_per_packet' '"the program reset a port'\''s counts"'

	says '/ethdev/stats,1 null'
	step_over says "$(stats 1 9000000 0)"
	gives '.not_measured.cycles_per_packet' '"the program has no count of packets for one of its ports"'
}

@test "a program with a secondary process has no cost" {
	start_mock
	usage 1000
	python3 -c 'import signal, socket, sys
bound = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
bound.bind(sys.argv[1])
print(flush=True)
signal.pause()' "$PWD/dpdk/$(prefix)/mp_socket_7_f" >bound 3>&- &
	secondary=$!
	started+=($!)
	wait_until has_lines bound 1
	why='.all.not_measured.cycles_per_packet // "" | test("secondary process")'
	step
	gives "$why" true
	kill "$secondary"
	wait "$secondary" || :
	step
	gives "$why" false
}

@test "export logs why a port is not read, and claims no count of carrier changes" {
	start_mock
	qcycles export --interval 0.05 -o page "$port" 2>log 3>&- &
	started+=($!)
	wait_until grep -qs '^qcycles_link_up' page
	kill -KILL "$mock"
	wait_until grep -qF "cannot watch $port: " log
	start_mock
	wait_until grep -qF "watching $port with telemetry" log
	wait_until sh -c 'cp page copy && grep -q ^qcycles_link_up copy'
	run -1 grep carrier_changes copy
	qcycles record --seconds 0.01 -o recording "$port"
	run -0 jq -sc ".[-1].links[0] | [.up, .carrier_changes]" recording
	[ "$output" = "[true,null]" ]
}

@test "a program that has ended takes down the page that an earlier run left" {
	start_mock
	qcycles export -n 1 --interval 0.01 -o page "dpdk:$(prefix)/0"
	kill -KILL "$mock"
	wait "$mock" || :
	run -2 qcycles export -n 1 -o page "dpdk:$(prefix)/0"
	[ "$(grep -v '^#' page)" = "qcycles_up{interface=\"$port\"} 0" ]
}

@test "a reset and a restart cost one step each, and the total becomes a lower bound" {
	start_mock
	is_ixgbe '"x":0'
	says "$(stats 0 @1000 @10 '"q_errors":[]')"
	watch top --json "$port"
	comes '.ledger.lost == 10 and (.ledger_since_start.at_least | not)'
	says "$(stats 0 @1 0 '"q_errors":[]')"
	comes '.not_measured.all == "a counter went back"'
	comes '.all.packets == 1 and .ledger_since_start.at_least'

	kill -KILL "$mock"
	comes '.not_measured.all // "" | test("has ended")'
	says "$(stats 0 @9000000 0 '"q_errors":[]')"
	start_mock
	comes '.not_measured.all == "the program was restarted" and .ledger.at_least'
	comes ".all.packets == 9000000 and .readers[0].pid == $mock"
}

@test "a program that is stopped is asked nothing more, and is read again when it goes on" {
	start_mock
	watch export --csv "$port"
	kill -STOP "$mock"
	wait_until sh -c 'tail -n 4 steps | grep -c ",all,,,," | grep -qx 4'
	refuses 3 "does not answer" doctor "$port"
	kill -CONT "$mock"
	wait_until sh -c 'tail -n 3 steps | grep -q ",all,,,1000,"'
}

@test "more ports than DPDK takes clients share one connection" {
	for number in {0..11}; do has_port "$number" "net_tap$number" 1; done | says
	says "/ethdev/list [$(seq -s , 0 11)]"
	start_mock
	run -0 qcycles export -n 1 --interval 0.01 "dpdk:$mock/"
	[ "$(grep -c "^qcycles_info{interface=\"dpdk:$mock/net_tap.*driver=\"net_tap\"" <<<"$output")" = 12 ]
	refuses 2 "fits 12 ports; name one of dpdk:$(prefix)/net_tap0, " top "dpdk:$(prefix)/"
	refuses 2 "no DPDK program has a port" top "dpdk:$(prefix)/12"
}

@test "odd answers are survived, and wrong options refused" {
	start_mock
	says '/ethdev/xstats,0 {"twice":1,"twice":2,"huge":18446744073709551615,"rx_q0_packets":@1,"rx_q1_packets":@2}'
	says "$(stats 0 @3 18446744073709551612)"
	step
	gives '[[.queues[].packets], .ledger.at_least, .ledger.lost]' '[[1,2],true,0]'

	refuses 2 "only the source telemetry" top --source bpf "$port"
	refuses 2 "--events is for the kernel's ports" top --events ipc "$port"
	refuses 2 "only a DPDK program has telemetry" top --source telemetry lo
	says '/ethdev/stats,0 null'
	refuses 3 "no count of packets" top "$port"
	says '/ethdev/info,0 {"name":"net_\u001b[2J"}'
	refuses 2 "choose from dpdk:$(prefix)/net_?[2J" top "$port"
	says '/ethdev/list [0'
	refuses 3 "in JSON" top "$port"
}

# alone SCRIPT: with no process, socket or /run but its own. "mock PATH" starts one.
alone() {
	unshare --net --mount true || skip "it needs root, for namespaces"
	# shellcheck disable=SC2016 # for the inner shell
	run -0 unshare --net --pid --kill-child --mount-proc bash -ec '
		mount -t tmpfs run /run
		mock() { read -r < <(exec "${@:2}" "$0" "$1" answers); }
		'"$1" "$root/tests/helpers/mock-telemetry"
}

@test "a port is found by its address, in any runtime directory or container" {
	{ echo '/ethdev/list [0]' && has_port 0 $nic 1; } | says
	# shellcheck disable=SC2016 # for the inner shell
	alone '
		name() { qcycles top --json -n 1 --interval 0.01 "$@" | jq -r .interface; }
		qcycles top dpdk 2>&1 || :
		mock /var/run/dpdk/rte/dpdk_telemetry.v2 unshare --net --mount \
			sh -c "mount -t tmpfs own /run; exec \"\$@\"" sh
		name dpdk; name 3B:00.0; name dpdk:rte; name dpdk:0
		mock "$PWD/a user/dpdk/other/dpdk_telemetry.v2"
		qcycles top '$nic' 2>&1 || :
		mock "$PWD/a user/dpdk/other/dpdk_telemetry.v2:1"
		qcycles collect --seconds 0.1 dpdk | jq -r ".snapshots[0].port.name" | sed "s/:[0-9]*\//:PID\//" | sort'
	[[ ${lines[0]} == *"no DPDK program is running"* ]]
	[ "${lines[*]:1:4}" = "$nic $nic $nic $nic" ]
	[[ ${lines[5]} == *"fits 2 ports"* && ${lines[5]} == *"dpdk:rte/$nic"* && ${lines[5]} == *"dpdk:other/$nic"* ]]
	[ "${lines[*]:6}" = "dpdk:PID/$nic dpdk:PID/$nic dpdk:rte/$nic" ]
}

@test "a container's links are followed inside it, and a loop of them is named" {
	{ echo '/ethdev/list [0]' && has_port 0 $nic 1; } | says
	# shellcheck disable=SC2016 # for the inner shell
	alone '
		mock /run/a/./dpdk/rte/dpdk_telemetry.v2 unshare --net --mount sh -ec "
			mount -t tmpfs own /run; mkdir /run/c /run/d
			ln -s ../../../run/b /run/a; ln -s /run/d/../c /run/b; exec \"\$@\"" sh
		qcycles top --json -n 1 --interval 0.01 dpdk | jq -r .interface
		ln -sfn a "/proc/$(pgrep -f "^[^ ]*python.*dpdk_telemetry")/root/run/b"
		qcycles top dpdk 2>&1 || echo $?'
	[ "${lines[0]}" = "$nic" ]
	[[ ${lines[1]} == *"dpdk_telemetry.v2: Too many levels of symbolic links" ]]
	[ "${lines[2]}" = 3 ]
}

@test "another user's program needs sudo, and one beyond the PID namespace is found in /run" {
	{ echo '/ethdev/list [0]' && has_port 0 $nic 1; } | says
	# shellcheck disable=SC2016 # for the inner shell
	alone '
		cp "$(command -v qcycles)" /run
		mock /run/dpdk/rte/dpdk_telemetry.v2
		setpriv --reuid 65534 /run/qcycles top dpdk 2>&1 || echo $?
		unshare --net --pid --fork --mount-proc qcycles top --json -n 1 --interval 0.01 dpdk |
			jq -c "[.all.packets, .readers[0].pid]"'
	[[ ${lines[0]} == *"Permission denied; run it with sudo"* ]]
	[ "${lines[*]:1}" = "3 [1000,null]" ]
}
