# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # tests/bench/run sets result and work
# dpdk-cap against testpmd on DPDK's null device. Both figures are elapsed time over
# packets, so dpdk-cap's accounting is in its figure and has no part in taking it.

export QCYCLES_STATE_DIR=$work

rounds=9
cpu=$(sed -n 's/^Cpus_allowed_list:.*[^0-9]//p' /proc/self/status)
eal=(--no-pci --no-huge -m 256 --no-shconf --no-telemetry --vdev net_null0)

# It prints a rate each second until it is stopped. Its first lcore only sleeps.
testpmd_ns() {
	{
		timeout -s INT 3 dpdk-testpmd --lcores "0@$cpu,1@$cpu" "${eal[@]}" -- \
			--forward-mode=rxonly --no-flush-rx --total-num-mbufs=4096 \
			--stats-period 1 2>&1 || [ $? = 124 ]
	} | awk '$1 == "Rx-pps:" { pps = $2 } END { if (!pps) exit 1; print 1e9 / pps }' ||
		die "dpdk-testpmd gave no rate on net_null0"
}

dpdk_cap_ns() {
	./dpdk-cap --lcores "0@$cpu" "${eal[@]}" -- --seconds 1 --json 2>/dev/null |
		jq -e '.paths[0] | .seconds * 1e9 / .packets' ||
		die "dpdk-cap gave no rate on net_null0"
}

# In turn, so that a change in the machine's speed hits both alike.
figures=$(for ((round = 0; round < rounds; round++)); do
	peer=$(testpmd_ns)
	ours=$(dpdk_cap_ns)
	echo "[$peer, $ours]"
done)
keep < <(jq -rs 'def median: sort | .[length / 2 | floor];
	"testpmd \(map(.[0]) | median)", "dpdk-cap \(map(.[1]) | median)",
	"ahead \(map(select(.[1] < .[0])) | length)"' <<<"$figures")

echo
echo "This machine, $(where_taken): nanoseconds per packet from net_null, on one CPU"
row "testpmd rxonly" testpmd
row "dpdk-cap, count" dpdk-cap testpmd 1.0
echo "  dpdk-cap was the cheaper in ${result[ahead]} of $rounds rounds"
