# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# What the ledger's scenarios share.
. guest/tool-lib.sh

has_steps() {
	[ "$(wc -l <"$tmp/steps")" -ge "$1" ]
}

start_top() {
	: >"$tmp/steps"
	start qcycles top --json --interval 0.2 eth2 >"$tmp/steps"
	top=$pid
	wait_for has_steps 1
}

# Leaves the ledger since start_top for expect_json.
stop_top() {
	kill "$top"
	wait "$top"
	tail -n 1 "$tmp/steps" | jq .ledger_since_start >"$tmp/out"
}

# expect_ledger WHAT LOST LINES: all that counted anything, as place:kind:count,
# but for the stack's drops of frames for a group that it has not joined.
expect_ledger() {
	expect "$1" "$(jq -r '[.lines[] | select(.count > 0) |
		select(.place != "stack" or .kind != "harmless" or (.name | startswith("rx_"))) |
		"\(.place):\(.kind):\(.count)"] | join(" ")' "$tmp/out")" "$3"
	expect_json "$1: lost, and unexplained" '[.lost, .unexplained]' "[$2,0]"
}
