# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2154 # common.bash sets data
# qcycles profile on saved files. In profile-1.json, a sample is 2 cycles a packet.

load common

saved=$data/profile-1.json

@test "functions are ranked in cycles per packet, with idle time and the lock apart" {
	run -0 qcycles profile --input "$saved" --json
	gives '[.functions[] | [.function, .lock, .cycles_per_packet, .with_callees.cycles_per_packet]]' \
		'[["hook",null,1000,1400],["hook","_raw_spin_lock",400,400],["ixgbe_poll",null,400,1800],["work(int, char)",null,200,200]]'
	gives '[.cycles_per_packet, .idle.percent, .locks.cycles_per_packet]' '[2000,50,400]'
	run -0 qcycles profile --input "$saved" --top 2
	grep -E '^hook \[lock: _raw_spin_lock\] +mine +400.0 +20.0 +200 +400.0$' <<<"$output"
	grep -E '^\(2 more\) +600.0 +30.0 +300$' <<<"$output"
}

@test "a saved profile is written again as it was" {
	for name in profile waits; do
		qcycles profile --input "$data/$name-1.json" --no-redact -o again.json
		cmp again.json "$data/$name-1.json"
	done
}

@test "each queue's work is divided by its own packets" {
	run -0 qcycles profile --input "$saved" --by-queue --json
	gives '[.by_queue[] | [.queues, .packets, .cycles_per_packet]]' \
		'[[[0],750000,933.333],[[1],250000,4400],[[],1000000,200]]'
}

@test "callers, callees and code" {
	run -0 qcycles profile --input "$saved" --callers hook --json
	gives '.calls | [.callers, .callees] | map(map([.function, .cycles_per_packet]))' \
		'[[["ixgbe_poll",1400]],[[null,1000],["_raw_spin_lock",400]]]'
	run -0 qcycles profile --input "$saved" --annotate hook
	grep -E '^100.0 +500 +11  jne' <<<"$output"
	run -3 qcycles profile --input "$saved" --callers absent
	[[ $output == *"no sample was in 'absent'"* ]]
	run -3 qcycles profile --input "$saved" --annotate main
	[[ $output == *"take another with --annotate"* && $output != *jne* ]]
}

@test "without packets there are shares, and the reason" {
	jq '.packets = 0' "$saved" >quiet.json
	run -0 qcycles profile --input quiet.json --json
	gives '[.cycles_per_packet, .functions[0].cycles_per_packet, .functions[0].percent]' '[null,null,50]'
	run -0 qcycles profile --input quiet.json
	[[ $output == *"not measured: eth2 received no packets"* && $output != *cyc/pkt* ]]
}

@test "a difference marks only what is past the noise" {
	jq '.stacks[2].samples = 100 | .stacks[2].weight = 100000000 |
		.stacks[4].samples = 110 | .stacks[4].weight = 110000000 | del(.stacks[3])' \
		"$saved" >after.json
	run -0 qcycles profile --diff "$saved" after.json --json
	gives '[.functions[] | [.function, .change, .significant]]' \
		'[["hook",-800,true],["hook",-400,true],["work(int, char)",20,false],["ixgbe_poll",0,false]]'
	gives '[.work.change, .not_comparable]' '[-1180,null]'
	jq '.machine.cpu = "another"' after.json >elsewhere.json
	qcycles profile --diff "$saved" elsewhere.json | grep '^Not comparable'
	jq '.sampler = "event" | .event = "cache-misses"' after.json >misses.json
	refuses 2 "sampled on" profile --diff "$saved" misses.json
}

@test "folded stacks hold all the cycles" {
	qcycles profile --input "$saved" --folded folded
	grep -Fx '[interrupt];asm_common_interrupt;net_rx_action;ixgbe_poll 400000000' folded
	[ "$(awk '{ sum += $NF } END { printf "%.0f", sum }' folded)" = 2000000000 ]
}

@test "a flame graph has true widths, and names stay text" {
	jq '.symbols[4].name = "<b>&\"x;]]>"' "$saved" >odd.json
	qcycles profile --input odd.json --flamegraph flame.svg --folded folded
	python3 - <<-'END'
		import xml.etree.ElementTree as tree
		boxes = tree.parse("flame.svg").iter("{http://www.w3.org/2000/svg}g")
		width = {box.get("data-name"): float(box[1].get("width")) for box in boxes}
		assert width['<b>&"x;]]>'] == 840 and width["main"] == 120, width
	END
	grep -F ';<b>&"x:]]> ' folded
	qcycles report -o page.html odd.json "$data/waits-1.json"
	run ! grep -F '<b>&"' page.html
	grep -c 'class="flame"' page.html | grep -x 2
	grep -F 'waits at the timer tick' page.html
}

@test "a profile may be saved as Windows does, or pasted" {
	qcycles profile --input "$saved" >clean
	sed 's/$/\r/' "$saved" | iconv -t UTF-16 | qcycles profile --input - | diff clean -
	jq -c . "$saved" | qcycles profile --input - | diff clean -
}

@test "a damaged profile is refused" {
	for edit in '.stacks[0].frames = "0 99"' '.stacks[0].frames = "0"' \
		'.stacks[3].lock_frames = 6' '.stacks = []' '.stacks[0].weight = -1' \
		'.symbols[1] = .symbols[0]' '.tsc_khz = 0' '.queues[0].cpu = 1e6'; do
		jq "$edit" "$saved" >bad.json
		refuses 2 "'bad.json'" profile --input bad.json
	done
	head -c 900 "$saved" >cut.json
	refuses 2 "'cut.json'" profile --input cut.json
	refuses 2 "not a profile" profile --input "$data/recording-1.jsonl"
	refuses 2 "not a profile" profile --input "$data/compare-1.json"
}

@test "bad usage is refused, and no file is lost" {
	cp "$saved" kept.json
	refuses 2 "missing" profile
	refuses 2 "after --" profile lo true
	refuses 2 "--wait follows a command" profile --wait lo
	refuses 2 "--by-queue does not go" profile --wait --by-queue -- true
	refuses 2 "one event" profile lo --event cycles,instructions
	refuses 2 "no command 'absent'" profile -o kept.json -- absent
	refuses 2 "nothing0" profile nothing0 -o kept.json
	refuses 2 "cannot write" profile lo --folded absent/file
	refuses 2 "named twice" profile --input kept.json --flamegraph kept.json
	refuses 2 "is a profile" diff kept.json kept.json
	refuses 2 "two files" profile --diff kept.json
	cmp kept.json "$saved"
	[ "$(ls -A)" = kept.json ]
}
