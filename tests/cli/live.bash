# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A patched driver's files, put where lo's would be, with 64 queues. Queue N of
# the first 40 gets N + 1 thousand packets at a time, at 1000 + 10 N cycles each.

# write_stats TIMES
write_stats() {
	mkdir -p debugfs/qcycles/lo
	: >debugfs/qcycles/lo/histograms
	awk -v times="$1" 'BEGIN {
		print "format 1\nifindex 1\ngeneration 1\nlevel poll\ntsc_khz 2000000"
		for (q = 0; q < 64; q++) {
			n = q < 40 ? times * 1000 * (q + 1) : 0
			cycles = n * (1000 + 10 * q)
			line(q, "cpu", q % 8); line(q, "packets", n); line(q, "bytes", n * 100)
			line(q, "polls", n / 10); line(q, "busy_cycles", cycles)
			line(q, "sampled_packets", n); line(q, "sampled_cycles", cycles)
			line(q, "sampled_stack", n * 600); line(q, "sampled_handler", 0)
		}
	}
	function line(q, key, value) { printf "rx.%d.%s %.0f\n", q, key, value }' >stats
	mv stats debugfs/qcycles/lo/stats
}

start_traffic() {
	write_stats 0
	for ((times = 1; times < 2000; times++)); do
		write_stats $times
		sleep 0.05
	done 3>&- &
	started+=($!)
}

# wait_until COMMAND...
wait_until() {
	local deadline=$((SECONDS + 30))

	until "$@"; do
		((SECONDS < deadline)) || return
		sleep 0.05
	done
}

# has_lines FILE N
has_lines() {
	[ -e "$1" ] && (($(wc -l <"$1") >= $2))
}

# one_step ARGUMENT...: qcycles, over a step in which the queues count once.
one_step() {
	local pid

	write_stats 0
	qcycles "$@" --interval 600 >out 3>&- &
	pid=$!
	wait_until grep -qs poll "/proc/$pid/wchan"
	write_stats 1
	kill "$pid"
	wait "$pid"
	# shellcheck disable=SC2034 # for the test
	output=$(<out)
}

stop_started() {
	local pid

	for pid in "${started[@]}"; do
		kill "$pid" 2>/dev/null || :
		kill -CONT "$pid" 2>/dev/null || :
		wait "$pid" 2>/dev/null || :
	done
}

# Puts Debian's prometheus and promtool on the PATH.
need_prometheus() {
	PATH=$("${root:?}/scripts/lib/unpack-packages" bookworm prometheus)/usr/bin:$PATH
}
