# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# Rings are rebuilt under traffic and a reader, and no counter goes back.
# lab:
. guest/lib.sh

# If the queues change between two of ethtool's calls, a recent kernel gives it no
# values, and it prints 0 on every line, the driver's own too.
watch_counters() {
	while cat $debugfs/qcycles/eth2/stats $debugfs/qcycles/eth2/trace; do
		ethtool -S eth2
	done | awk '
		$1 == "NIC" { has_values = 0 }
		$NF + 0 { has_values = 1 }
		has_values && $1 ~ /\.(packets|bytes|polls|busy_cycles)$|q_cycles(_pkts)?:$/ {
			if ($2 < last[$1]) print "went back:", $0
			last[$1] = $2
		}
		$1 == "generation" && !seen[$2]++ { print; fflush() }'
}

step() {
	"$@" >/dev/null
	wait_for_link
	mark
	wait_for has_risen packets 200
	echo "ok: counting after $*"
}

generation=$(core generation)
set_level full
load_capmod path=driver
start_traffic --rate 3000
watch_counters >"$tmp/watched" &
wait_for test -s "$tmp/watched"
mark
wait_for has_risen packets 1 3
counted=$(core rx.3.packets)

step set_queues 2
expect "active queues" "$(ethtool -S eth2 | grep -c 'rx_queue_.*_q_cycles:')" 2
expect_between "a removed queue's packets" "$(core rx.3.packets)" "$counted" any
step channels 3
step set_mtu 4000
ip link set eth2 down
step ip link set eth2 up
lab-traffic --link down
step lab-traffic --link up
if [ "$driver" != virtio_net ]; then
	undo "ethtool -G eth2 rx $(ethtool -g eth2 | awk '$1 == "RX:" { n = $2 } END { print n }')"
	step ethtool -G eth2 rx 1024
fi
for level in off full poll; do
	echo $level >$debugfs/qcycles/level
done
step true

# The watcher's files go with the name.
ip link set eth2 down
ip link set eth2 name sensor
wait $!
expect "renamed" "$(value $debugfs/qcycles/sensor/stats interface)" sensor
expect "capmod's too" "$(value $debugfs/capmod/sensor/stats interface)" sensor
ip link set sensor name eth2 up
expect "the reader saw" "$(cat "$tmp/watched")" "generation $generation"
