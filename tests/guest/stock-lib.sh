# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# What the scenarios on QEMU's own NICs share. They have no hooks to ask.
. guest/doctor-lib.sh

has_delivered() {
	lab-traffic --stats | grep -Eq '^delivered [0-9]{3}'
}

# In place of doctor-lib.sh's.
# shellcheck disable=SC2120 # they are optional
offer() {
	start_traffic "$@"
	wait_for has_delivered
}

# shellcheck disable=SC2034 # for the scenarios
cpus=$(nproc)

# irq_of QUEUE
irq_of() {
	awk -v name="^eth2-(TxRx|rxtx|rx)-$1\$" '$NF ~ name { print $1 + 0 }' /proc/interrupts
}

queues() {
	for directory in "$net"/queues/rx-*; do
		echo "${directory##*-}"
	done
}

# pin_irqs EXPRESSION: each queue's CPU, as in "queue + 1". An interrupt moves when it fires.
pin_irqs() {
	for queue in $(queues); do
		set_file "/proc/irq/$(irq_of "$queue")/smp_affinity_list" $(($1))
	done
	traffic --count 200
}
