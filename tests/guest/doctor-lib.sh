# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# What the scenarios of doctor share.
. guest/tool-lib.sh
PATH=$PATH:$PWD

# No frame is lost and the CPUs are mostly idle, however slow the host is.
# shellcheck disable=SC2034 # for the scenarios
gently='--burst 200 --gap 20000' lightly='--burst 100 --gap 50000'

# offer OPTION...: until "stop", and it has begun when this returns.
offer() {
	mark
	start_traffic "$@"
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

# The same, and there is no other.
only() {
	first "$@"
	[ "$(jq '.findings | length' "$tmp/out")" = 1 ] || fail "$1: $(cat "$tmp/out")"
}

# follow ID WORDS: runs the command with those words that this finding gave.
follow() {
	step=".findings[] | select(.id == \"$1\") | .advice[] | select(.command // \"\" | contains(\"$2\"))"
	advised=$(jq -r "$step | .command" "$tmp/out")
	[ -n "$advised" ] || fail "$1 has no command with '$2': $(cat "$tmp/out")"
	to_undo="$(jq -r "$step | .undo" "$tmp/out"); wait_for_link; ${to_undo-}"
	echo "running: $advised"
	eval "$advised"
	wait_for_link
}

# All that advice may change, but for the affinities, which a reset changes too.
settings() {
	machine
	ethtool -n eth2 rx-flow-hash udp4 2>&1 || :
	grep '' /proc/sys/net/core/netdev_max_backlog /proc/sys/net/core/rmem_* \
		$net/napi_defer_hard_irqs $net/gro_flush_timeout
}

# Before "follow".
remember_settings() {
	settings >"$tmp/settings"
}

# take_back WHAT: runs the undo of each command that was followed, the latest first.
take_back() {
	eval "$to_undo"
	to_undo=
	settings | diff "$tmp/settings" - || fail "$1: the undo has not restored the machine"
	echo "ok: $1: undone"
}

# lost_of N [OPTION...]: what the NIC loses of N frames that come at once.
lost_of() {
	traffic --count "$1" --burst "$@" --rate 100000
	echo $(($(wire dropped_ring) + $(wire dropped_fifo)))
}

# expect_fall WHAT BEFORE AFTER: to under half.
expect_fall() {
	expect_between "$1, before" "$2" 10 any
	expect_between "$1, after" "$3" 0 $(($2 / 2))
}

# Each ring then drops its own excess.
pause_off() {
	undo "ethtool -A eth2 $(ethtool -a eth2 | awk '/^Autoneg/ { print "autoneg", $2 }') rx on tx on; wait_for_link"
	ethtool -A eth2 autoneg off rx off tx off
	wait_for_link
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
