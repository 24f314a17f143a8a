# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # common.bash sets root
# A namespace with the veth of veth.bash, and commands that watch it for one step.

teardown() {
	stop_started
}

# start NAME COMMAND...: in the namespace, with its output in the file NAME.
start() {
	rm -f "$1"
	"${inside[@]}" "${@:2}" >"$1" 2>&1 3>&- &
	started+=($!)
	wait_until has_lines "$1" 1
}

enter() {
	unshare --net true || skip "it needs root, for a network namespace"
	PATH=$root/build/lab/bin:$PATH
	start holder unshare --net sh -c 'echo ready; exec sleep 600'
	inside=(nsenter --net="/proc/$!/ns/net")
	make_veth
}

# Only its wait for the next reading is as long.
is_waiting() {
	grep -qs poll "/proc/$1/wchan"
}

# begin COMMAND...: one that waits long between readings, up to its first.
begin() {
	"${inside[@]}" "$@" >out 2>err 3>&- &
	stepper=$!
	started+=("$stepper")
	wait_until is_waiting "$stepper"
}

# finish: has it take its last reading, and leaves $output and $status.
# shellcheck disable=SC2034 # for the test
finish() {
	status=0
	kill "$stepper"
	wait "$stepper" || status=$?
	output=$(<out)
}
