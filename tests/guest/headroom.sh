# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# At 70% of the rate where drops start, top predicts that rate within 10%.
# lab: --exact
# kernels: one
. guest/tool-lib.sh

# The 82599's buffer would hide an excess of 8,000 short frames.
size=60 frames=20000
[ "$driver" != ixgbe ] || size=1500 frames=30000

dropped_at() {
	traffic --size $size --count "$frames" --rate "$1"
	echo $(($(wire dropped_ring) + $(wire dropped_fifo)))
}

check() {
	traffic --size $size --count 2000
	traffic --size $size --count 10000
	most=$((10000 * 1000000000 / $(wire elapsed_ns)))

	start_traffic --size $size --rate $((most * 7 / 10))
	run 0 top --json --count 2 --interval 0.05 eth2
	stop
	# The kernel frees top's probes later, on this CPU, and shows no sign of when it has.
	sleep 3
	limit=$(jq -s '.[1].all.saturates_at_pps | round' "$tmp/out")
	expect_cost "$1: predicted, where a flood reaches $most" "$limit" "$most" $((most / 10))
	! is_debug_kernel || return 0 # the rest judges that cost again

	# Drops start between these two, and so within 10% of the prediction.
	expect "$1: drops at the prediction / 1.1" "$(dropped_at $((limit * 10 / 11)))" 0
	expect_between "$1: drops at the prediction / 0.9" "$(dropped_at $((limit * 10 / 9)))" 1 any
}

check "the stack"
[ "$driver" = virtio_net ] || exit 0
load_capmod handler=spin:2500
check "a slow handler"
