# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# For the demo's guests.
set -eu

# shellcheck disable=SC2034 # for the guests' scripts
frames=$([ ! -e replay.pcap ] || echo " --pcap replay.pcap")

# Shows a command line, and runs it just as shown.
typed() {
	printf '# %s\n' "$1"
	eval "$1" 2>&1
	echo
}

# After a full poll comes an empty one, which would have the refill. So no burst
# ends with one.
start_traffic() {
	echo "Traffic runs on eth2, and on a second port that is bound to DPDK."
	echo
	for port in eth2 dpdk; do
		# shellcheck disable=SC2086 # an option and its value
		lab-traffic --count 0 --rate 6000 --burst 150 --port $port $frames &
	done
}
