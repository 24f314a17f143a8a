# SPDX-License-Identifier: GPL-2.0
# A signal ends a command whose output nobody is reading.
# bats file_tags=slow
# shellcheck disable=SC2154 # set by common.bash

load common
load live

teardown() {
	[ -z "${pid-}" ] || kill -KILL "$pid" 2>/dev/null || :
}

has_ended() {
	! kill -0 "$pid" 2>/dev/null
}

@test "SIGTERM and SIGHUP end a command whose output is stalled" {
	write_stats 0
	mkfifo pipe
	exec {held}<>pipe
	run ! dd if=/dev/zero of=pipe bs=4096 count=1000 oflag=nonblock
	for signal in TERM HUP; do
		env --default-signal=HUP qcycles top --json --interval 0.1 lo >&"$held" 2>&1 3>&- &
		pid=$!
		wait_until grep -qs pipe_write "/proc/$pid/wchan"
		kill -s $signal "$pid"
		wait_until has_ended
		status=0
		wait "$pid" || status=$?
		[ $status = 3 ]
	done
}
