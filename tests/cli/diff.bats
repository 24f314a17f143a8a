# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats
# shellcheck disable=SC2154 # common.bash sets data
load common

figures() {
	qcycles diff --json "$1" | jq -e 'del(.paths[].age_seconds)'
}

# edit_row FILTER: the sample row, changed, in b.json.
edit_row() {
	jq ".paths[0] |= ($1)" "$data/row-1.json" >b.json
}

@test "each format 1 sample opens" {
	run -0 qcycles diff --json "$data/compare-1.json"
	gives '[.paths[] | [.path, .packets]]' '[["driver",1000],["capmod",1000],["dpdk",1000]]'
	run -0 qcycles diff --json "$data/row-1.json"
	gives '.paths[0] | [.handler, .digest]' '["parse","149c8ecb16317673"]'
	run -0 qcycles diff --json "$data/recording-1.jsonl"
	gives '.paths[0].packets' "$(jq -s '[.[1, -1] | [.rx[].packets] | add] | .[1] - .[0]' "$data/recording-1.jsonl")"
}

@test "a table pasted in a code fence reads the same" {
	{ echo '```json' && cat "$data/row-1.json" && echo '```'; } >pasted
	[ "$(figures pasted)" = "$(figures "$data/row-1.json")" ]
}

@test "a table says where it was taken, and fits 100 columns" {
	run -0 qcycles diff "$data/compare-1.json"
	[[ ${lines[0]} == "Environment: emulated "* && $output == *"of poll averages"* ]]
	(($(wc -L <<<"$output") <= 100))
}

@test "exact mode shows no nanoseconds, and a drifting TSC is warned of" {
	edit_row '.machine.exact = true'
	run -0 qcycles diff b.json
	[[ $output == *"one emulated instruction"* && $output != *" ns "* ]]
	edit_row '.machine.environment = "hardware"'
	qcycles diff b.json | grep -q "TSC is not invariant"
}

@test "a regression beyond the threshold is status 1" {
	edit_row '.cycles_per_packet *= 1.2'
	run -0 qcycles diff "$data/row-1.json" b.json --json
	gives '.pairs[0].change_percent.cycles_per_packet' 20
	run -0 qcycles diff "$data/row-1.json" b.json --threshold 25
	run -0 qcycles diff b.json "$data/row-1.json" --threshold 5
	run -1 qcycles diff "$data/compare-1.json" b.json --threshold 5%
	[[ $output == *"Regression: cycles per packet rose"* ]]
}

@test "unlike rows get no ratio, and cannot pass a threshold" {
	edit_row '.handler = "count"'
	run -0 qcycles diff "$data/row-1.json" b.json --json
	gives '.pairs[0] | [.comparable, .change_percent.cycles_per_packet]' '[false,null]'
	run -3 qcycles diff "$data/row-1.json" b.json --threshold 5
}

@test "the way a file was saved does not matter" {
	for sample in "$data/recording-1.jsonl" "$data/compare-1.json"; do
		sed 's/"eth2"/"é€𝄞"/' "$sample" >plain
		{ printf '\xef\xbb\xbf' && sed 's/$/\r\n\r/' plain; } >bom-crlf
		iconv -f utf-8 -t utf-16 plain >little
		{ printf '\xfe\xff' && iconv -f utf-8 -t utf-16be plain; } >big
		head -c -1 plain >no-last-newline
		figures plain >expected
		for variant in bom-crlf little big no-last-newline; do
			figures $variant | cmp expected -
		done
		figures - <plain | cmp expected -
	done
}

@test "damaged UTF-16 is refused with its line" {
	printf '\xff\xfea\0\n\0b\0\0\xd8c\0\n\0' >half-a-pair
	refuses 2 "line 2 is not valid UTF-16" doctor half-a-pair
}

@test "UTF-16 without a byte order mark is refused by name" {
	for order in le be; do
		iconv -f utf-8 -t utf-16$order "$data/recording-1.jsonl" >bare
		for command in diff doctor report; do
			refuses 2 "UTF-16 without a byte order mark" $command bare
		done
	done
}

@test "a recording that was cut short opens up to its last whole line" {
	head -n 3 "$data/recording-1.jsonl" >whole
	head -c -100 "$data/recording-1.jsonl" >short
	{ cat short && head -c 4096 /dev/zero; } >zeroed
	for file in short zeroed; do
		run -0 qcycles diff --json $file
		gives '.paths[0].packets' "$(figures whole | jq '.paths[0].packets')"
		gives '.paths[0].notes[0] | test("cut short")' true
	done
}

@test "what is not a measurement is refused" {
	printf '\xd4\xc3\xb2\xa1\x02\x00' >capture
	gzip <"$data/row-1.json" >packed
	echo hello >text
	: >nothing
	refuses 2 "No such file" diff absent
	refuses 2 "is a directory" diff .
	refuses 2 "packet capture" diff capture
	refuses 2 "compressed" diff packed
	refuses 2 "not a qcycles file" diff text
	refuses 2 "not a qcycles file" diff /dev/zero
	refuses 2 "empty" diff "$data/row-1.json" nothing
}

@test "qcycles' other files are named for what they are" {
	refuses 2 "is a collection; give it to qcycles doctor" diff "$data/collection-1.jsonl"
	refuses 2 "has the type 'sweep', and no table" diff "$data/sweep-1.json"
	refuses 2 "doctor reads any number from one" diff "$data/pastes/ethtool-twice.txt"
}

@test "a damaged or newer file is refused" {
	sample=$data/recording-1.jsonl
	refuses 2 "upgrade" diff <(sed '1s/"format":1/"format":2/' "$sample")
	refuses 2 "upgrade" diff <(jq '.format = 2' "$data/row-1.json")
	refuses 2 "no format version" diff <(sed 1d "$sample")
	refuses 2 "line 3 is not JSON" diff <(sed '3s/.$//' "$sample")
	refuses 2 'line 2: "polls"' diff <(sed '2s/"polls":/&-/' "$sample")
	refuses 2 "line 5 starts a second" diff <(cat "$sample" "$sample")
	refuses 2 "fewer than two" diff <(head -n 2 "$sample")
}

@test "limits are enforced without reading on" {
	refuses 2 "limit of 16 MiB" diff <(yes '{' | tr -d '\n')
	refuses 2 "more than 16 MiB" diff <(echo '{"a":[' && yes "\"$(printf %0999d 0)\",")
	refuses 2 "depth" diff <(yes '{"a":')
	refuses 2 '"queue"' diff <(sed 's/"queue":1,/"queue":1024,/' "$data/recording-1.jsonl")
}

@test "names stay text" {
	name=$'a"\e[2J\xff.json'
	edit_row '.port.name = "\u001b]0;x\u0007" | .notes = ["\u009b2J"]'
	cp b.json "$name"
	run -0 qcycles diff "$name" b.json
	[[ $output != *[$'\e\a']* && $output != *$'\xc2\x9b'* ]]
	run -0 qcycles diff "$name" b.json --json
	gives .a '"a\"?[2J?.json"'
}
