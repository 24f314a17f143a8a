# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats
# doctor and collect on a veth of this machine, in a network namespace.
# shellcheck disable=SC2154 # common.bash sets root and data
load common
load live
load veth

teardown() {
	stop_started
}

# start NAME COMMAND...: in the namespace, with its output in the file NAME.
start() {
	"${inside[@]}" "${@:2}" >"$1" 2>&1 3>&- &
	started+=($!)
}

enter() {
	unshare --net --uts true || skip "it needs root, for a network namespace"
	PATH=$root/build/lab/bin:$PATH
	start holder unshare --net --uts sh -c 'hostname secret-host; echo ready; exec sleep 120'
	wait_until has_lines holder 1
	inside=(nsenter --net="/proc/$!/ns/net" --uts="/proc/$!/ns/uts")
	make_veth
}

# while_losing STATUS ARGUMENT...: qcycles, ended once a reader has lost packets.
while_losing() {
	local status=0

	start reader lab-reader packet
	wait_until has_lines reader 1
	start out qcycles "${@:2}" --source counters --seconds 600
	wait_until grep -qs poll "/proc/$!/wchan"
	"${inside[@]}" lab-flows feed 512
	kill $!
	wait $! || status=$?
	[ $status = "$1" ]
}

@test "a quiet port has nothing, and doctor says that it saw little" {
	enter
	run -0 "${inside[@]}" qcycles doctor eth2 --seconds 0.1
	[[ $output == *"eth2 (veth)"*"No finding in what was seen."*"fewer than 1000 packets"* ]]
	run -0 "${inside[@]}" setpriv --reuid 65534 /proc/self/fd/9 doctor eth2 --seconds 0.1 --json \
		9<"$root/qcycles"
	gives '[.format, .findings, (.basis[0] | test("Source: counters"))]' '[1,[],true]'
}

@test "a reader that loses packets is named, when the watch is cut short too" {
	enter
	while_losing 1 doctor eth2 --json
	output=$(<out)
	gives '[.lost_packets > 400, .findings[].id, (.findings[0].evidence | test("lab-reader"))]' \
		'[true,"socket-full",true]'
}

@test "doctor reads a collection back, and it has no address or host name" {
	enter
	"${inside[@]}" ip link add enx02abcdef0123 address 02:ab:cd:ef:01:23 type veth
	"${inside[@]}" ip address add 198.51.100.7/24 dev eth2
	while_losing 0 collect eth2 enx02abcdef0123 -o saved
	[[ $(<out) == "Saved 2 ports in saved"* ]]
	run ! grep -Ei 'secret-host|198\.51|02.?ab.?cd' saved
	run -1 qcycles doctor --json saved
	gives '[.findings[] | .id, .port]' '["link-down","enxMAC1","socket-full","eth2"]'
	diff <(sed 's/$/\r/' saved | qcycles doctor --json) - <<<"$output"
	head -c 2000 saved >short
	refuses 2 "not a whole line from qcycles collect" doctor short
}

@test "collect takes every port that is up, and keeps an old file if it fails" {
	enter
	run -0 "${inside[@]}" qcycles collect --seconds 0.1 --source counters --json -o saved
	gives '.ports | sort' '["eth2","feed"]'
	cp saved before
	refuses 2 "no interface 'eth99'" collect eth99 -o saved
	refuses 2 "cannot write" collect lo -o no/such/directory
	cmp saved before
}

@test "the samples of a recording and of a collection" {
	run -0 qcycles doctor "$data/recording-1.jsonl"
	[[ $output == *"1995 packets"*"Environment: emulated"*"at least 0"*"lacks the drops inside"* ]]
	run -1 qcycles doctor --json "$data/collection-1.jsonl"
	gives '[.findings[].id]' '["socket-full"]'
	head -n 2 "$data/recording-1.jsonl" >short
	refuses 2 "fewer than two" doctor short
}
