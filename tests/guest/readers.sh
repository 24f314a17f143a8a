# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# A reader that works for 70 us a packet costs that, and limits the port to 14,300 a second,
# less the polls' share of the one CPU.
# Those that call recv() are counted with fentry, which only a guest has.
# lab: --exact
# drivers: ixgbe
# kernels: one
. guest/tool-lib.sh

add_address
# A packet socket would also read the host's answers, and the ARP requests for them.
ip route add blackhole 198.18.0.0/16
undo "ip route delete blackhole 198.18.0.0/16"

# watch RATE SECONDS ARGUMENT...: one step of top, beside lab-work.
watch() {
	rate=$1 seconds=$2
	shift 2
	start_ready lab-work "$@"
	reader=$pid
	start_traffic --rate "$rate" --burst 8 --dst-ip $address
	run 0 top --json --count 1 --interval "$seconds" eth2
	stop
	pid=$reader
	stop
}

figure() {
	jq "$1 | round" "$tmp/out"
}

# check WHAT NS
check() {
	expect_json "$1: the first to be full" .all.limited_by.pid "$reader"
	expect_cost "$1: ns a packet" "$(figure .readers[0].ns_per_packet)" "$2" $(($2 / 10))
	most=$((1000000000 / ($2 + $(figure '.all | .load_percent * 1e7 / .packets_per_second'))))
	expect_cost "$1: limit" "$(figure .all.saturates_at_pps)" $most $((most / 10))
}

# That kernel's polls would be full long before such a reader.
if is_debug_kernel; then
	for kind in frames udp packet; do
		watch 100 1.5 $kind 4000
		check $kind 4000000
	done
	exit 0
fi

watch 7000 0.7 blocks 70
check "libpcap at half load" 70000
watch 20000 0.5 blocks 70
check "libpcap that drops" 70000
watch 1000 0.2 udp 350
check UDP 350000
watch 1000 0.2 packet 350
check "a packet socket" 350000
