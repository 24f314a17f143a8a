#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# -w: what comes back from the file, and that every frame is accounted for.
# shellcheck disable=SC2154,SC2030,SC2031 # set by common.bash and by "run"

load common

# Each frame's lengths and bytes, without its time.
frames() {
	tcpdump -t -e -n -S -xx -r "$@" 2>/dev/null
}

# packets_in FILE: fails unless it is whole.
packets_in() {
	local listing

	listing=$(tcpdump -q -t -n -r "$1" 2>/dev/null) && grep -c . <<<"$listing"
}

# capture FILTER: true of the capture's summary in the file out.
capture() {
	holds ".capture | $1" <out
}

# is_full PIPE: fills it a little more.
is_full() {
	! dd if=/dev/zero of="$1" bs=1 count=4096 oflag=nonblock 2>/dev/null
}

has_ended() {
	! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

@test "a real capture comes back byte for byte, in both formats" {
	trace=$root/../shared/traces/dns-and-http.pcap
	[ -f "$trace" ] || skip "there is no ../shared/traces beside the checkout"
	cp "$trace" in.pcap
	for file in out.pcapng out.pcap; do
		on net_pcap0,rx_pcap=in.pcap --count 1146 -w $file --json >out
		capture '.offered == 1146 and .written == 1146 and .lost == 0'
		cmp <(frames in.pcap) <(frames $file)
	done
	[ "$(capinfos -Trt out.pcapng out.pcap | cut -f2 | xargs)" = "pcapng nsecpcap" ]
	[ ! -e state ]
}

@test "two queues merge in time order, each packet with its queue, chains whole" {
	make_pcap --count 3000 >a.pcap
	make_pcap --count 200 --size 9000 >b.pcap
	on_two net_pcap0,rx_pcap=a.pcap,rx_pcap=b.pcap --mtu 9000 --count 3200 -w out.pcapng >out
	grep -qx 'net_pcap0: 3200 frames offered = 3200 written. None was lost.' out
	tshark -r out.pcapng -T fields -e frame.time_epoch -e frame.interface_queue -e frame.len >listing
	cut -f1 listing | sort -c
	[ "$(cut -f2,3 listing | sort | uniq -c | xargs)" = "3000 0 60 200 1 9000" ]
	cmp <(frames b.pcap) <(frames out.pcapng greater 100)
}

@test "a file for each queue, cut to the snap length" {
	make_pcap --count 65 >a.pcap
	make_pcap --count 100 --size 1000 >b.pcap
	on_two net_pcap0,rx_pcap=a.pcap,rx_pcap=b.pcap --count 165 -w cut.pcap --per-queue -s 96
	files=(cut*)
	[ ${#files[@]} = 2 ]
	cmp <(frames a.pcap) <(frames "${files[0]}")
	editcap -s 96 b.pcap b96.pcap
	cmp <(frames b96.pcap) <(frames "${files[1]}")
}

@test "rotation loses nothing, and --count is of the packets written" {
	make_pcap --count 1000 --flows 1000 >in.pcap
	on net_pcap0,rx_pcap=in.pcap --count 990 -w part.pcap -C 0.02 --json >out
	capture '.written == 990 and .files == 4 and .lost == 0'
	cmp <(frames in.pcap -c 990) <(stat -c '%.9Y %n' part* | sort | while read -r _ file; do frames "$file"; done)
}

@test "-G ends its periods without traffic, and -W the run" {
	make_pcap --count 100 >in.pcap
	on net_pcap0,rx_pcap=in.pcap -w 'at-%s.pcapng' -G 1 -W 2 --json >out 2>err
	capture '.files == 2 and .lost == 0 and .seconds >= 2'
	files=(at-*)
	[ ${#files[@]} = 2 ]
	cmp <(frames in.pcap) <(frames "${files[0]}" && frames "${files[1]}")
	run ! grep Ctrl-C err
}

@test "-C, -G and -W together limit the disk used" {
	on net_null0 -w 'at-%s.pcap' -C 0.1 -G 1 -W 3 --count 20000 --json >out
	capture '.written == 20000 and .files > 10'
	files=(at-*)
	[ ${#files[@]} = 3 ]
	[ "$(cat at-* | wc -c)" -le 300000 ]
}

@test "-G keeps the file of an earlier run with the same name" {
	make_pcap --count 100 >in.pcap
	on net_pcap0,rx_pcap=in.pcap -w 'in-%%.pcap' -G 60 --count 100
	on net_pcap0,rx_pcap=in.pcap -w 'in-%%.pcap' -G 60 --count 30
	[ "$(packets_in in-%.pcap) $(packets_in in-%_2.pcap)" = "100 30" ]
}

@test "a hangup ends the file with its counts" {
	make_pcap --count 100 >in.pcap
	launch net_pcap0,rx_pcap=in.pcap -w out.pcapng --json
	until_true has_packets 100
	finish HUP
	capture '.written == 100'
	grep -aq 'written=100 ' out.pcapng
}

@test "-w - has standard output to itself" {
	make_pcap --count 100 >in.pcap
	cmp <(frames in.pcap) <(on net_pcap0,rx_pcap=in.pcap --count 100 -w - 2>err | frames -)
	grep -q '100 written' err
}

@test "a stalled reader stalls no lcore, and the file tells of the loss" {
	make_pcap --count 6000 --size 1000 >in.pcap
	mkfifo pipe
	exec {held}<>pipe
	launch net_pcap0,rx_pcap=in.pcap -w pipe --ring-mb 1 --json
	until_true has_packets 6000
	exec {reader}<pipe {held}>&-
	cat <&$reader >out.pcapng 3>&- &
	copying=$!
	finish
	wait $copying

	written=$(packets_in out.pcapng)
	capture ".offered == 6000 and .written == $written and .ring_full == 6000 - $written and .ring_full > 0"
	grep -aq "ring_full=$((6000 - written)) " out.pcapng
}

@test "Ctrl-C under a flood leaves a whole file and its count" {
	launch net_null0 -w out.pcap -s 14 -C 0.1 -W 1 --json
	until_true has_packets 1
	finish
	capture '.written > 0 and .received == .written + .ring_full and .offered == null'
	packets_in out.pcap*
}

@test "a full disk leaves a whole file and its count" {
	make_pcap --count 1000 --size 1000 >in.pcap
	status=0
	(ulimit -f 400 && on net_pcap0,rx_pcap=in.pcap -w out.pcapng --json --seconds 30) >out 2>err || status=$?
	cat err
	[ $status = 3 ]
	grep -q 'cannot write out.pcapng: File too large' err
	capture ".written == $(packets_in out.pcapng) and .written > 0 and .unwritten > 0 and
		.offered == .written + .unwritten"
}

@test "a closed pipe ends it, with the count" {
	{ on net_null0 -w - --json 2>err || echo $? >status; } | head -c 100 >/dev/null
	[ "$(<status)" = 3 ]
	tail -n 1 err | grep -q 'its reader has gone'
	grep -v ^dpdk-cap: err >out
	capture '.unwritten > 0 and .received == .written + .ring_full + .unwritten'
}

@test "a signal ends it while the summary is stalled behind the packets" {
	mkfifo pipe
	exec {held}<>pipe
	timeout -s KILL 60 "$root/dpdk-cap" --no-pci --no-huge -l "${cpus[0]}" --vdev net_null0 \
		-- -w - -s 1000 >pipe 2>&1 3>&- &
	launched=$!
	until_true has_packets 100000
	# The last page of the pipe may have room for a line.
	until_true is_full pipe
	status=0
	finish TERM || status=$?
	[ $status = 3 ]
}

@test "after kill -9, the file is cut to its last whole packet" {
	launch net_null0,size=1500 -w out.pcap -C 20 -W 1
	until_true has_packets 20000
	main=$(pgrep -P "$launched")
	guard=$(pgrep -P "$main" -x capture-guard)
	kill -KILL "$main"
	until_true has_ended "$guard"
	tcpdump --count -r out.pcap
}

@test "an existing file survives a run that cannot start" {
	echo precious >out.pcapng
	run -2 on net_null0 -w out.pcapng --port 7
	run -2 on net_null0 -w out.pcapng -o missing/recording
	[ "$(cat out.pcapng*)" = precious ]
}
