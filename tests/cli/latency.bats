# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats
# shellcheck disable=SC2154 # common.bash sets root and data
# The port is one end of a veth pair, between two namespaces that a test makes.
load common

# connect [OPTION...]: of both ends.
connect() {
	[ "$(id -u)" = 0 ] || skip "BPF and namespaces need root"
	[ -e /sys/kernel/btf/vmlinux ] || skip "this kernel has no BTF"
	PATH=$root/build/lab/bin:$PATH
	here=qcycles-here-$$ there=qcycles-there-$$
	ip netns add $here
	ip netns add $there
	ip -n $here link add port "$@" type veth peer name peer "$@" netns $there
	bring_up $here port 1
	bring_up $there peer 2
}

bring_up() {
	ip -n "$1" link set "$2" addrgenmode none
	ip -n "$1" address add "198.18.0.$3/24" dev "$2"
	ip -n "$1" address add "2001:db8::$3/64" dev "$2" nodad
	ip -n "$1" link set "$2" up
}

teardown() {
	kill ${reader:+"$reader"} ${sender:+"$sender"} 2>/dev/null || :
	[ -z "${here-}" ] || ip netns delete "$here"
	[ -z "${there-}" ] || ip netns delete "$there"
}

# start_reader NAMESPACE ARGUMENT...
start_reader() {
	: >ready
	ip netns exec "$1" lab-socket read "${@:2}" >ready 3>&- &
	reader=$!
	timeout 20 sh -c 'until [ -s ready ]; do sleep 0.01; done'
}

# trace STATUS TRAFFIC OPTION...
trace() {
	run "-$1" ip netns exec "$here" qcycles latency port --budget "${budget:-100}" --traffic "$2" "${@:3}"
}

# steer_to QUEUE: all that the peer sends.
steer_to() {
	sed -n 's/^Cpus_allowed:\s*//p' /proc/self/status |
		ip netns exec "$there" tee "/sys/class/net/peer/queues/tx-$1/xps_cpus"
}

from_peer() {
	echo "ip netns exec $there lab-socket send $*"
}

@test "latency: a packet that lies in its socket is timed there, as its clone" {
	connect
	start_reader "$here" packet 0 100 20000
	ip -n "$there" neighbour add 198.18.0.3 lladdr 02:00:00:00:00:03 dev peer
	trace 0 "$(from_peer udp 198.18.0.3 9 5)" --json --port 9 --slowest 2
	gives '.in | [.packets, .fates.read, .unfinished, (.slowest | length)]' '[5,5,0,2]'
	gives '.in.slowest[0] | [.pid, .process, .destination_port, .bytes]' "[$reader,\"lab-socket\",9,60]"
	gives '.in.slowest[0].stages_ns | .socket + .wakeup > 80e6' true
	gives '.in.stages.poll | [.p50_ns, (.not_measured.p50_ns | type)]' '[null,"string"]'
}

@test "latency: TCP's segments are followed to the call that reads them, over IPv6" {
	connect
	start_reader "$here" tcp 9 5 20000
	trace 0 "$(from_peer tcp 2001:db8::1 9 1 1000)" --json --port 9 --process "$reader"
	gives '.in | [.packets, .fates.read, .slowest[0].ip_protocol]' '[1,1,6]'
	gives '.in.slowest[0].stages_ns.total > 20e6' true
}

# Which of the two it is depends on the kernel.
@test "latency: a datagram is followed to its reader, or the reason is given" {
	connect
	start_reader "$here" udp 9 5
	trace 0 "$(from_peer udp 198.18.0.1 9 5 1000)" --json --port 9
	gives '.in | [.packets, .fates.read + .fates.queued]' '[5,5]'
	gives '.in | .fates.read == 5 or (.stages.socket.not_measured.p50_ns | test("skb_consume_udp"))' true
}

# In some kernels veth_xmit() clears the number, which the reader sees for itself.
@test "latency: a veth's queue is the one that its peer sent on, or unknown if the skb has lost it" {
	local -A queues=([2]='[2]' [0]='[null]')

	connect numrxqueues 4 numtxqueues 4
	steer_to 2
	start_reader "$here" queue 9 5
	trace 0 "$(from_peer udp 198.18.0.1 9 5 1000)" --json --port 9
	gives .in.packets 5
	wait "$reader"
	gives '[.in.queues[].queue]' "${queues[$(sed 1d ready | uniq)]}"
}

@test "latency: where the queue is unknown, it says why" {
	connect numrxqueues 4 numtxqueues 4
	steer_to 0
	trace 0 "$(from_peer udp 198.18.0.1 9 1)" --port 9
	[[ $output == *$'\nunknown '* && $output == *"Queue unknown: "* ]]
}

@test "latency: a sender is found by name, and a virtual device has no completion" {
	connect
	start_reader "$there" udp 9 6
	ip netns exec "$here" lab-socket send udp 198.18.0.2 9 1
	trace 0 "lab-socket send udp 198.18.0.2 9 5" --direction out --process lab-socket
	[[ $output == *"Packets out: 5 forwarded."* && $output != *"Packets in"* ]]
	[[ $output == *"completion: not measured: "* && $output == *"lab-socket["* ]]
}

# The probes fire for all that the machine does. So on a busy one the only window
# may be over before the flood has begun, and a trickle is there already.
@test "latency: traffic that is over the budget is sampled, and it says so" {
	connect
	ip -n "$there" neighbour add 198.18.0.3 lladdr 02:00:00:00:00:03 dev peer
	ip netns exec "$there" lab-socket send udp 198.18.0.3 9 100000 500 3>&- &
	sender=$!
	budget=0.01 trace 0 "$(from_peer udp 198.18.0.3 9 100000)" --json
	gives '[.windows, .in.packets < 50000, .traced_ns < .duration_ns]' '[1,true,true]'
}

@test "latency: with nothing to show, it says why" {
	connect
	start_reader "$here" udp 9 5
	trace 3 "$(from_peer udp 198.18.0.1 9 5)" --process another
	[[ $output == *"matched the filter"* ]]
	trace 3 "exit 7"
	[[ $output == *"ended with status 7"* ]]
}

@test "latency: bad usage is refused" {
	refuses 2 "unknown direction 'up'" latency lo --direction up
	refuses 2 "no process" latency lo --process 0
	refuses 2 "give only one" latency lo --seconds 1 --traffic true
	refuses 2 "65536" latency lo --port 65536
	refuses 2 "nowhere0" latency nowhere0
}

@test "latency: the report shows both directions, and a name stays text" {
	jq -c '.in.slowest[0].process = "<script>"' "$data/latency-1.json" >saved.json
	qcycles report -o page.html saved.json
	grep -q 'saved.json: packets in' page.html
	grep -q 'saved.json: packets out' page.html
	grep -q '<td>&#60;script&#62;\[' page.html
	grep -q ">$(printf %.1f "$(jq '.out.stages.send.max_ns / 1000' saved.json)")<" page.html
}

@test "latency: the report refuses a damaged file" {
	jq 'del(.in.queues[0].stages.poll)' "$data/latency-1.json" >bad.json
	refuses 2 "poll" report -o page.html bad.json
}
