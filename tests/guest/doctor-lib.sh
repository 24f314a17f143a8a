# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# What the scenarios of doctor share.
. guest/tool-lib.sh
PATH=$PATH:$PWD

# No frame is lost and the CPUs are mostly idle, however slow the host is.
# shellcheck disable=SC2034 # for the scenarios
gently='--burst 200 --gap 20000'

# offer OPTION...: until "stop", and it has begun when this returns.
offer() {
	mark
	start lab-traffic --count 0 "$@"
	wait_for has_risen packets 100
}

# examine STATUS [OPTION...]: doctor, and then the traffic ends.
examine() {
	status=$1
	shift
	run "$status" doctor eth2 --seconds 2 --json "$@"
	stop
}

# first WHAT ID REGEX: the first finding, and its evidence or fix.
first() {
	[ "$(jq -r '.findings[0].id' "$tmp/out")" = "$2" ] || fail "$1: $(cat "$tmp/out")"
	expect_match "$1 is $2" "$(jq -r '.findings[0] | .evidence + " " + .fix' "$tmp/out")" "$3"
}

# With few packets, finding nothing would prove nothing.
healthy() {
	expect_json "$1" '[.findings, (.missing | map(select(test("fewer than"))))]' '[[],[]]'
}

set_ring() {
	undo "ethtool -G eth2 rx $(ethtool -g eth2 | awk '/^RX:/ { n = $2 } END { print n }'); wait_for_link"
	ethtool -G eth2 rx "$1"
	wait_for_link
}

crowd_irqs() {
	awk '/eth2-|virtio.*-input/ { print $1 + 0 }' /proc/interrupts >"$tmp/irqs"
	while read -r irq; do
		set_file "/proc/irq/$irq/smp_affinity_list" 0
	done <"$tmp/irqs"
}

# A reset of the port leaves the interrupts wherever the kernel put them.
spread_irqs() {
	awk '/eth2-|virtio.*-input/ { print $1 + 0, n++ % 4 }' /proc/interrupts >"$tmp/irqs"
	while read -r irq cpu; do
		set_file "/proc/irq/$irq/smp_affinity_list" "$cpu"
	done <"$tmp/irqs"
}
