# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# What the guest scenarios share. tests/run-guests explains their headers.
set -eu

# shellcheck disable=SC2034 # for the scenarios
{
	debugfs=/sys/kernel/debug
	net=/sys/class/net/eth2
	driver=$(basename "$(readlink $net/device/driver)")
	trace=dns-and-http.pcap
	tick=${TICK_NS:-1} # in exact mode, the instructions in what JSON calls a cycle
	cost='' rx='' stack='' handler=''
}
tmp=$(mktemp -d)
undo_list=

fail() {
	echo "FAIL: $*"
	exit 1
}

skip() {
	echo "@@ skip $*"
	exit 77
}

# Its own checks can cost a packet as much as a million instructions.
is_debug_kernel() {
	[ -e $debugfs/kmemleak ]
}

need_trace() {
	[ -e $trace ] || skip "../shared/traces/$trace is absent"
}

# to_host FILE: for NAME.host, which checks it with the host's programs.
to_host() {
	gzip -1 <"$1" | base64 | sed "s|^|@@ file ${1##*/} |"
}

# undo COMMAND: run it when the scenario ends, the latest first.
undo() {
	undo_list="$1; $undo_list"
}

finish() {
	status=$?
	set +e
	[ ! -d /sys/module/capmod ] || rmmod capmod
	eval "$undo_list :"
	wait_for_link
	rm -rf "$tmp"
	exit $status
}
trap finish EXIT

# wait_for COMMAND...: for 2 minutes of the guest's time at most. Emulated on a
# busy host, loading BPF can take much of that.
wait_for() {
	tries=2400
	until "$@"; do
		[ $((tries -= 1)) -gt 0 ] || fail "timed out waiting for: $*"
		sleep 0.05
	done
}

# Builtins only: on the debug kernel, starting a program is slow.
is_link_up() {
	{ read -r link_state <$net/operstate; } 2>/dev/null && [ "$link_state" = up ]
}

wait_for_link() {
	wait_for is_link_up
}

channels() {
	case $driver in
	bnx2) ethtool -L eth2 rx "$1" tx "$1" ;;
	*) ethtool -L eth2 combined "$1" ;;
	esac
}

# After the driver was loaded or bound again: as the guest started.
link_up() {
	[ "$driver" != bnx2 ] || channels "$(nproc)"
	ip link set eth2 up
	wait_for_link
}

# expect WHAT ACTUAL EXPECTED
expect() {
	[ "${2:-nothing}" = "$3" ] || fail "$1: got '$2', expected '$3'"
	echo "ok: $1: $2"
}

# expect_between WHAT ACTUAL LEAST MOST: whole numbers; MOST may be "any".
expect_between() {
	if ! { [ "$2" -ge "$3" ] && { [ "$4" = any ] || [ "$2" -le "$4" ]; }; }; then
		fail "$1: got '$2', expected $3 to $4"
	fi
	echo "ok: $1: $2"
}

# expect_near WHAT ACTUAL EXPECTED TOLERANCE
expect_near() {
	expect_between "$1" "$2" $(($3 - $4)) $(($3 + $4))
}

# expect_cost WHAT ACTUAL EXPECTED TOLERANCE: in exact mode. What the debug kernel
# spends on its checks varies by more than these tolerances, so there it must only
# be a figure, and the scenario goes on.
expect_cost() {
	if is_debug_kernel; then
		expect_match "$1 is a figure; $2 is not judged" "$2" '^-?[0-9]+$'
	else
		expect_near "$1" "$2" "$3" $(($4 > 1 ? $4 : 1)) # rounding alone can part them by 1
	fi
}

# for_a_cost FRAMES: as many as a steady cost needs, or a tenth where it is not judged.
for_a_cost() {
	is_debug_kernel && echo $(($1 / 10)) || echo "$1"
}

# expect_match WHAT TEXT EXTENDED-REGEX
expect_match() {
	printf '%s\n' "$2" | grep -Eq -- "$3" || fail "$1: no /$3/ in: $(echo "$2" | head -n 20)"
	echo "ok: $1"
}

# expect_row PATH FILE: in a table of paths. Guest CPUs that spin leave a small host none
# to spare, and then the right cost is none.
expect_row() {
	expect_match "$1: packets" "$(cat "$2")" "^$1 +[1-9][0-9]+ +[0-9]+ "
	expect_match "$1: cycles, unless the host took them" "$(cat "$2")" \
		"^$1 +[0-9]+ +[0-9]+ +[1-9]|^$1: cycles, .* not measured: over 25%"
}

# value FILE KEY: from lines of "KEY VALUE".
value() {
	sed -n "s/^$2 //p" "$1"
}

# traffic OPTION...: offers frames; then "wire KEY" gives the model's counts.
traffic() {
	lab-traffic --stats "$@" >"$tmp/wire"
}

wire() {
	value "$tmp/wire" "$1"
}

# The queues that the last traffic reached. On bnx2, RSS leaves out queue 0.
busy_queues() {
	sed -n 's/^queue_\([0-9]*\)_delivered [1-9].*/\1/p' "$tmp/wire"
}

# load_capmod [PARAMETER...]: on eth2, in place of any earlier one.
# shellcheck disable=SC2120 # they are optional
load_capmod() {
	[ ! -d /sys/module/capmod ] || rmmod capmod
	insmod capmod.ko dev=eth2 "$@"
}

capmod() {
	value $debugfs/capmod/eth2/stats "$1"
}

core() {
	value $debugfs/qcycles/eth2/stats "$1"
}

# nic NAME: a line of ethtool -S.
nic() {
	ethtool -S eth2 | sed -n "s/^ *$1: //p"
}

set_level() {
	undo "echo poll >$debugfs/qcycles/level"
	echo "$1" >$debugfs/qcycles/level
}

# set_feature NAME on|off, where the default is the other.
set_feature() {
	ethtool -K eth2 "$1" "$2" >/dev/null
	undo "ethtool -K eth2 $1 $([ "$2" = on ] && echo off || echo on) >/dev/null"
	wait_for_link
}

# set_file FILE VALUE
set_file() {
	undo "echo $(cat "$1") >$1"
	echo "$2" >"$1"
}

set_mtu() {
	set_file $net/mtu "$1"
	wait_for_link
}

set_queues() {
	undo "channels $(core rx_queues)"
	channels "$1"
	wait_for_link
}

# Gives eth2 the address that "traffic --dst-ip $address" reaches.
add_address() {
	address=198.19.7.7
	ip address add $address/15 dev eth2
	undo "ip address flush dev eth2"
}

# mark, then traffic, then "rose KEY [QUEUE]": how far rx.QUEUE.KEY has risen,
# over all queues by default. "rose tx.KEY" is for the transmit side.
mark() {
	cat $debugfs/qcycles/eth2/stats >"$tmp/mark"
}

rose() {
	case $1 in
	tx.*) key="^tx[.]${2:-[0-9]+}[.]${1#tx.}\$" ;;
	*) key="^rx[.]${2:-[0-9]+}[.]$1\$" ;;
	esac
	awk -v key="$key" '$1 ~ key { sum += NR == FNR ? -$2 : $2; n++ }
		END { if (n) printf "%.0f\n", sum }' \
		"$tmp/mark" $debugfs/qcycles/eth2/stats
}

# has_risen KEY AMOUNT [QUEUE]: for wait_for, as a poll is counted when it ends.
has_risen() {
	[ "$(rose "$1" "${3:-}")" -ge "$2" ]
}

# expect_packets WHAT N: the core has counted just N since the mark.
expect_packets() {
	wait_for has_risen packets "$2"
	expect "$1" "$(rose packets)" "$2"
}

# A mark that begins a run, as the tool does. After a flood the next sample may
# otherwise be more polls away than the run has.
mark_run() {
	echo 1 >$debugfs/qcycles/eth2/reset_peaks
	mark
	cp "$tmp/mark" "$tmp/run"
}

# costs [QUEUE]: sets cost, rx, stack and handler, in cycles per packet since
# mark_run; on arm64, in nanoseconds.
# shellcheck disable=SC2120 # it is optional
costs() {
	figures=$(lab-costs "$tmp/run" $debugfs/qcycles/eth2/stats "rx.${1:+$1.}")
	eval "$figures"
}

# start COMMAND...: in the background, until the scenario ends. Sets pid.
start() {
	"$@" &
	pid=$!
	undo "kill $pid 2>/dev/null; wait $pid 2>/dev/null"
}

# Ends the last one now.
stop() {
	kill "$pid"
	wait "$pid" 2>/dev/null || :
}

# start_ready COMMAND...: and waits until it prints "ready", into $tmp/COMMAND.
start_ready() {
	: >"$tmp/$1"
	start "$@" >"$tmp/$1"
	wait_for grep -q ready "$tmp/$1"
}

# start_traffic OPTION...: endless. The wire is sending when this returns.
start_traffic() {
	start_ready lab-traffic --count 0 --ready "$@"
}

# start_xdp drop|pass
start_xdp() {
	start_ready lab-xdp "$1"
	wait_for_link
}

# Attaching an XDP program makes ixgbe share out its vectors again.
rebuild_vectors() {
	start_xdp pass
	stop
	wait_for_link
}

# Leaves one CPU of four online, and so one vector for all of ixgbe's rings.
share_vector() {
	undo rebuild_vectors
	for cpu in 1 2 3; do
		set_file /sys/devices/system/cpu/cpu$cpu/online 0
	done
	rebuild_vectors
}
