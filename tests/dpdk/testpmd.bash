# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034 # these variables are shared with the tests
# testpmd on a veth in a namespace of its own, and qcycles outside it.

# start_testpmd DEVICE OPTION...: the array "wrapper" may hold a prefix. It ends when
# descriptor 7 closes. The file prefix keeps qcycles from asking any other program.
start_testpmd() {
	unshare --net true || skip "it needs root, for a network namespace"
	port=dpdk:test$BATS_ROOT_PID/0
	mkfifo commands
	# shellcheck disable=SC2016 # for the inner shell
	unshare --net sh -ec 'sysctl -qew net.ipv6.conf.default.disable_ipv6=1
		ip link add eth2 up type veth peer feed; ip link set feed up; exec "$@"' sh \
		"${wrapper[@]}" stdbuf -oL dpdk-testpmd --no-pci --no-huge -m 128 \
		--file-prefix "test$BATS_ROOT_PID" --lcores "0@${cpus[0]},1@${cpus[-1]}" --vdev "$1" -- \
		-i --no-flush-rx --total-num-mbufs 4096 --forward-mode rxonly "${@:2}" \
		<commands >testpmd.log 2>&1 3>&- &
	testpmd=$!
	exec 7>commands
	await grep -q '^Done' testpmd.log
}

# await COMMAND...: for as long as testpmd runs.
await() {
	local deadline=$((SECONDS + 120))

	until "$@"; do
		if ! kill -0 "$testpmd" || ((SECONDS > deadline)); then
			cat testpmd.log
			return 1
		fi
		sleep 0.05
	done
}

# offer N PPS: sets offered to those that the veth passed on.
offer() {
	nsenter --net="/proc/$testpmd/ns/net" "$root/build/lab/bin/lab-offer" feed "$@" >/dev/null
	offered=$(awk '$1 == "eth2:" { print $3 }' "/proc/$testpmd/net/dev")
}

start_recording() {
	rm -f recording
	"$root/qcycles" record --json -o recording "$@" "$port" >row 3>&- 7>&- &
	recorder=$!
	await grep -qs snapshot recording
}

end_recording() {
	kill "$recorder"
	wait "$recorder"
	recorder=
}

# has_counted N: packets, received or lost.
has_counted() {
	"$root/qcycles" record --seconds 0.01 "$port" 2>/dev/null | tail -n 1 |
		jq -e ".received + .drops.rx_missed_errors == $1" >/dev/null
}

teardown() {
	exec 7>&-
	[ -z "${recorder-}" ] || end_recording
	[ -z "${testpmd-}" ] || { kill -KILL "$testpmd" && wait "$testpmd"; } 2>/dev/null || :
}
