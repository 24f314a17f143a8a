# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats
# shellcheck disable=SC2154 # common.bash sets data
# A stored snapshot has drops, and may have a ledger. The figures are those that
# the first release gives.
load common

# reads EDIT: the recording, with that jq filter applied to each snapshot.
reads() {
	jq -c "if .type == \"snapshot\" then $1 else . end" "$data/recording-1-windows.jsonl" >in.jsonl
	run -0 qcycles diff --json in.jsonl
}

drops='.paths[0] | [.drops, .not_measured.drops, .drops_by_reason.rx_missed_errors]'
wrapped='del(.ledger) | .drops.rx_missed_errors |= (. + 4294900000) % 4294967296'

@test "drops are the same with a ledger and without one" {
	reads .
	gives "$drops" '[95927,null,95927]'
	reads 'del(.ledger)'
	gives "$drops" '[95927,null,95927]'
	run -0 qcycles report --json -o page.html in.jsonl
	gives .summary.lost_packets 95927
}

@test "without a ledger, a wrap is counted and a reset is not" {
	reads "$wrapped | .drops_32bit = [\"rx_missed_errors\"]"
	gives "$drops" '[95927,null,95927]'
	reads "$wrapped"
	gives "$drops" '[null,"rx_missed_errors was reset",null]'
}

@test "without a ledger, what is unseen or gone is not 0" {
	reads 'del(.ledger) | .drops_unseen = "blind"'
	gives "$drops" '[null,"blind",95927]'
	reads 'del(.ledger) | if .drops.rx_missed_errors > 100000 then del(.drops.rx_no_dma_resources) else . end'
	gives '.paths[0] | [.drops, .not_measured.drops]' '[null,"the set of drop counters changed"]'
}

@test "a line of an unknown place is not taken for 0" {
	reads '(.ledger.lines[] | select(.name == "rx_missed_errors") | .place) = "new"'
	gives '.paths[0] | [.drops, (.not_measured.drops | test("does not know"))]' '[null,true]'
	run -0 qcycles export --json --recording in.jsonl
	[[ $(jq -s 'last.ledger_since_start.at_least' <<<"$output") == true ]]
}
