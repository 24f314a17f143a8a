# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# The af_packet row has all of the reader's work, and none of the polls twice.
# lab: --exact
# drivers: ixgbe
# kernels: 6.1
. guest/tool-lib.sh

frames=$(for_a_cost 30000)

# figure FILTER: of the row, rounded.
figure() {
	jq ".paths[0] | $1 | round" "$tmp/out"
}

# One CPU does it all, so the wire's clock knows the whole cost.
flood() {
	run 0 compare eth2 --paths af_packet --handler "$1" --repeat 1 --json \
		--traffic "lab-traffic --count $frames --stats >$tmp/wire"
	expect "$1: packets" "$(figure .packets)" "$frames"
	whole=$(($(wire elapsed_ns) / frames))
	expect_cost "$1: against the wire's clock" "$(figure .cycles_per_packet)" $whole $((whole / 25))
}

flood count
light=$(figure .cycles_per_packet)
flood spin:1000
expect_cost "the handler stage" "$(figure .stages.handler)" 1000 40
expect_cost "the rise" $(($(figure .cycles_per_packet) - light)) 1000 60
