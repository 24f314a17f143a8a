# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# kill -9 after each change that a command makes, its own tidying up included.
. guest/tool-lib.sh

# kill_at_each_step LEAST-STEPS ARGUMENT...: the next run restores the machine
# before it looks at its own interface, so one that does not exist ends it there.
# The parts of a scenario share out the steps.
kill_at_each_step() {
	least=$1 step=${PART:-1}
	shift
	remember_machine
	while lab-kill "$step" qcycles "$@" >"$tmp/killed" 2>&1 || is_past_the_end $?; do
		run 2 sweep nowhere0
		expect_restored "$1, killed at step $step"
		step=$((step + ${PARTS:-1}))
	done
	expect_restored "$1, to its end"
	expect_between "$1: steps" $((step - 1)) "$least" any
}

is_past_the_end() {
	[ "$1" = 1 ] || fail "step $step: $(cat "$tmp/killed")"
	return 1
}
