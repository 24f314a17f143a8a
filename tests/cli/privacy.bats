# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats
# Secrets are planted, and each file that is made to be sent is searched for them.
# shellcheck disable=SC2154,SC2016 # common.bash sets data; scripts for inner shells
load common

secrets='sensor7|corp\.example|hunter2|alice|198\.51\.|2001:db8|3a.?f1.?c2|ffff(c0|9e)|7e9a1234'
guid=000d3af1-c2d4-000d-3af1-c2d4000
id1=1f0e5b7c9a2d4e6f8a0b1c2d3e4f5a6b
id2=2f0e5b7c9a2d4e6f8a0b1c2d3e4f5a6b

# planted FILE: a sample that the release stored, with secrets wherever it has room.
planted() {
	jq -c --arg guid "$guid" 'walk(if type != "object" then . else
		if has("host") then .host = "sensor7.corp.example" else . end |
		if has("bus") then .bus = $guid | .name = "enx000d3af1c2d4" else . end |
		if has("command") then .command = "/home/alice/bin/feed --password hunter2" else . end |
		if has("parameters") then .parameters = "to=198.51.100.7 key=\"a hunter2\"" else . end |
		if has("thread") then .thread = "198.51.100.7-ma" | .ended_by = "irq/9-enx3af1c2" else . end |
		if has("process") then .process = "2001:db8:1:2:3:" else . end |
		if has("notes") then .notes += ["cannot start /home/alice/perf on \($guid)"] else . end |
		if has("drops_by_reason") then .drops_by_reason["peer 00:0d:3a:f1:c2:d4"] = 1 else . end |
		if .module == "" then .name += "-enx3af1c2" else . end |
		if has("ledger") then .ledger.lines += [{place: "udp_socket", kind: "part", inode: 7,
			name: "[::ffff:198.51.100.7]:53", count: (.clock_ns / 1e6 | floor)}] else . end
		end)' "$data/$1"
}

has_no_secret() {
	run -1 grep -Eio "$secrets" "$@"
}

need_namespaces() {
	unshare --mount --uts true || skip "it needs root, for namespaces"
}

need_bpf() {
	need_namespaces
	[ -e /sys/kernel/btf/vmlinux ] || skip "needs BTF"
}

# on HOST MACHINE-ID UUID COMMAND...: as if on that machine. An empty one is absent.
on() {
	unshare --mount --uts sh -ec '
		echo "$1" >/proc/sys/kernel/hostname
		mount -t tmpfs none /etc
		mount -t tmpfs none /sys/class
		mkdir -p /sys/class/dmi/id
		[ -z "$2" ] || echo "$2" >/etc/machine-id
		[ -z "$3" ] || echo "$3" >/sys/class/dmi/id/product_uuid
		shift 3
		exec "$@"' sh "$@"
}

# taken FILE HOST MACHINE-ID UUID [OPTION]: a profile of work, as from that machine.
taken() {
	on "${@:2:3}" qcycles profile --wait "${@:5}" -o waits.json -- sleep 0.01 >/dev/null
	jq --slurpfile live waits.json '.machine = $live[0].machine' "$data/profile-1.json" >"$1"
}

# verdict A B [HOST MACHINE-ID]: whether they may be compared, as seen from there.
verdict() {
	on "${3:-laptop}" "${4:-$id2}" "" qcycles profile --diff "$1" "$2" --json | jq -r .not_comparable
}

@test "a report of stored files has none of their secrets" {
	mkdir alice
	for file in compare-1.json row-1.json sweep-1.json latency-1.json overhead-1.json \
		profile-1.json waits-1.json recording-1{,-windows}.jsonl recording-{events,ledger}-1.jsonl; do
		planted "$file" >"alice/Sensor7-198.51.100.7-$file"
	done
	qcycles report "$PWD"/alice/* -o page.html --json >summary
	has_no_secret page.html
	for kept in 'port 53' 'Command: feed<' 'enxMAC' 'capmod to=? key=?' '-row-1.json<'; do
		grep -qF -e "$kept" <(tr -d '\n' <page.html)
	done
	diff <(qcycles report alice/*row* --json | jq -r '.inputs[].file') <(echo alice/*row*)
	jq 'del(.inputs[].file)' summary >findings
	has_no_secret findings
}

@test "--no-redact keeps them, and the findings are the same" {
	planted recording-ledger-1.jsonl >recording
	planted sweep-1.json >sweep
	planted waits-1.json >waits
	qcycles report recording sweep waits --no-redact -o page.html --json >whole
	for secret in sensor7.corp.example hunter2 198.51.100.7]:53 "$guid"; do
		grep -qF "$secret" page.html
	done
	diff <(jq '.inputs[].findings[]?.id' whole) \
		<(qcycles report recording sweep waits --json | jq '.inputs[].findings[]?.id')
}

@test "a page tells two machines apart, and two files of one name" {
	mkdir a b c
	for dir in a b c; do
		jq --arg host "sensor7${dir/c/a}" '.paths[].machine.host = $host' "$data/row-1.json" >$dir/row
	done
	qcycles report a/row b/row -o page.html
	has_no_secret page.html
	grep -q 'the machine differs' page.html
	grep -qF '<td>row (2)<td>' page.html
	[ "$(grep 'Environment: ' page.html | sort -u | wc -l)" = 2 ]
	jq --arg key "$id1" '.paths[].machine.host_key = $key' c/row >newer
	qcycles report a/row newer -o page.html
	run -1 grep -E "the machine differs|$id1" page.html
}

@test "no form of a stored profile has its secrets" {
	for type in profile waits; do
		planted $type-1.json >stored
		qcycles profile --input stored -o saved --folded folded --flamegraph flame >text
		qcycles profile --input stored --json >json
		has_no_secret saved folded flame text json
		[ "$(jq -r .command saved)" = feed ]
		qcycles profile --input saved -o again
		cmp saved again
	done
}

@test "the kernel's code is saved without the kernel's addresses" {
	jq '.annotation.instructions = ([
		["ffffffffc0a01230", "mov    %gs:0x7e9a1234(%rip),%rax # 0xffff9e1100001234"],
		["ffffffffc0a01238", "call   0xffffffffc0b00000 <consume_skb>"],
		["ffffffffc0a0123d", "and    $0xfffffffffffffff0,%rax"],
		["ffffffffc0a01241", "jne    0xffffffffc0a01238"]] |
		map({address: .[0], samples: 1, text: .[1]}))' "$data/profile-1.json" >stored
	run -0 qcycles profile --input stored --json
	gives '[.annotation.instructions[].address]' '["0","8","d","11"]'
	gives '[.annotation.instructions[].text[7:]]' \
		'["%gs:ADDRESS(%rip),%rax # ADDRESS","ADDRESS <consume_skb>","$0xfffffffffffffff0,%rax","8"]'
}

@test "no form of a new profile has the command line or the host's name" {
	need_bpf
	perf record --all-cpus --no-buildid -o /dev/null true 2>/dev/null ||
		skip "perf cannot sample all CPUs here"
	mkdir 'alice smith'
	cp /bin/sh 'alice smith/feed'
	for mode in --wait --hz=5000; do
		on sensor7 $id1 "" qcycles profile $mode -o saved --folded folded --flamegraph flame -- \
			"$PWD/alice smith/feed" -c 'head -c 100M /dev/zero | cksum # hunter2' >text
		has_no_secret saved folded flame text
		[ "$(jq -r .command saved)" = feed ]
	done
	run -0 on sensor7 $id1 "" qcycles profile --wait --json --no-redact -- sleep 0.01
	gives '[.machine.host, .command]' '["sensor7","sleep 0.01"]'
	[[ $output != *$id1* ]]
}

@test "profiles tell machines apart, clones too, and know one machine again" {
	local different='they were taken on different machines'

	need_bpf
	taken first sensor7 $id1 uuid1
	taken again sensor7 $id1 uuid1
	taken user sensor7 $id1 ""
	taken named sensor7 $id1 uuid1 --no-redact
	taken renamed sensor8 $id1 uuid1
	taken namesake sensor7 $id2 uuid1
	taken clone sensor7 $id1 uuid2
	for same in again user named; do
		[ "$(verdict first $same)" = null ]
	done
	for other in renamed namesake clone; do
		[ "$(verdict first $other)" = "$different" ]
	done
}

@test "without a machine ID, a host is known until it restarts" {
	need_bpf
	taken first sensor7 "" ""
	taken again sensor7 uninitialized ""
	taken other sensor8 "" ""
	[ "$(verdict first again)" = null ]
	[[ $(verdict first other) == "they may have been taken on different machines: "*machine-id* ]]
}

@test "a profile that the release stored is matched on its own host, and not by a guess elsewhere" {
	need_bpf
	taken new sensor7 $id1 uuid1
	jq '.machine.host = "sensor7"' new >old
	jq '.machine.host = "sensor8"' new >other
	[ "$(verdict old new sensor7 $id1)" = null ]
	[ "$(verdict old old)" = null ]
	[ "$(verdict old other)" = "they were taken on different machines" ]
	[ "$(verdict old new sensor7 $id2)" != null ]
	[[ $(verdict old new) == *"can be matched only on that host" ]]
}
