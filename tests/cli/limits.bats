# SPDX-License-Identifier: GPL-2.0
# The rows of docs/limits.md that no command's own tests have.
# shellcheck disable=SC2154 # common.bash sets data

load common

# any FORMAT N: a filter of N terms.
any() {
	seq -f "$1" -s ' or ' "$2"
}

@test "too many interfaces or files" {
	mapfile -t many < <(seq -f 'name%.0f' 257)
	refuses 2 "at most 16:" export "${many[@]:0:17}"
	refuses 2 "at most 64:" collect "${many[@]:0:65}"
	refuses 2 "at most 256:" doctor "${many[@]}"
	refuses 2 "at most 256:" report -o page.html "${many[@]}"
	[ ! -e page.html ]
}

@test "too many repeats, values or events" {
	refuses 2 "from 1 to 100" compare lo --repeat 101
	refuses 2 "at most 32" sweep lo --queues "$(seq -s, 33)"
	refuses 2 "at most 12" record lo --events \
		cpu-clock,task-clock,page-faults,context-switches,cpu-migrations,minor-faults,major-faults,cache,tlb
}

# bats test_tags=slow
@test "a filter that libpcap would take minutes over" {
	refuses 2 "over 5 seconds of CPU time" capture -i lo -w a "$(any 'port %.0f' 2500)"
}

@test "a filter too long for the kernel" {
	refuses 2 "the kernel takes 4096" capture -i lo -w a \
		"$(any 'ether[%.0f] + ether[4:4] + ether[8:4] + len * ether[12] = 1' 340)"
}

# with FILTER: the sample recording, with each snapshot edited.
with() {
	jq -c "if .type == \"snapshot\" then $1 else . end" "$data/recording-1.jsonl"
}

@test "the last CPU and drop reason are read, and one more is refused" {
	cpu='.cpus = [{cpu: N, total_ms: 1, busy_ms: 1, softirq_ms: 1}]'
	qcycles diff <(with "${cpu/N/8191}")
	refuses 2 '"cpu"' diff <(with "${cpu/N/8192}")

	drops='.drops = ([range(N) | {key: "reason_\(.)", value: 0}] | from_entries)'
	qcycles diff <(with "${drops/N/64}")
	refuses 2 '"drops"' diff <(with "${drops/N/65}")
}

@test "too many counters in a text" {
	for port in 1 2 3 4 5; do
		printf '$ ethtool -S eth%s\nNIC statistics:\n' $port
		seq -f '     rx_%.0f: 1' 60000
	done >large.txt
	refuses 2 "262144 counters in all" doctor large.txt
}

@test "a row's last note is read, and one more is refused" {
	notes='.paths[0].notes = [range(N) | "note \(.)"]'
	run -0 qcycles diff <(jq "${notes/N/32}" "$data/row-1.json")
	[[ $output == *"note 31"* ]]
	refuses 2 '"notes"' diff <(jq "${notes/N/33}" "$data/row-1.json")
}
