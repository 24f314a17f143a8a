# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests disable=SC2086 # $lightly is several words
# As doctor-advice, for the interrupts' CPUs, the backlog and a UDP socket, on each driver.
# slow: it watches three faults on three drivers
# lab:
# kernels: one
. guest/doctor-lib.sh

affinities() {
	while read -r irq; do
		cat "/proc/irq/$irq/smp_affinity_list"
	done <"$tmp/irqs"
}

# The CPU of each queue that the last traffic reached.
serving_cpus() {
	for queue in $(busy_queues); do
		core "rx.$queue.cpu"
	done | sort -u | wc -l
}

backlog_drops() {
	sum=0
	while read -r _ dropped _; do
		sum=$((sum + 0x$dropped))
	done </proc/net/softnet_stat
	echo $sum
}

lost_in_backlog() {
	first=$(backlog_drops)
	traffic --count 2000 --burst 200
	echo $(($(backlog_drops) - first))
}

# It asks for more than it is given, as a program without privileges does.
start_reader() {
	start_ready setpriv --bounding-set -net_admin lab-reader udp 8388608
}

lost_in_socket() {
	start_reader
	traffic --count 2000 --dst-ip "$address"
	stop
	lost=$((2000 - $(value "$tmp/setpriv" kept)))
}

# The guest's CPUs may share one of the host's, so more of them need not take more packets.
crowd_irqs
crowded=$(affinities)
remember_settings
offer
examine 1 --seconds 1 --no-profile
only "all interrupts on one CPU" irq-imbalance 'busy queues run on CPU 0'
follow irq-imbalance smp_affinity_list
traffic --count 2000 --burst 200
expect "CPUs that serve the queues" "$(serving_cpus)" "$(busy_queues | wc -l)"
take_back "all interrupts on one CPU"
expect "their affinities" "$(affinities)" "$crowded"

# With the interrupts there too, each poll of 64 packets comes before the backlog's.
for file in "$net"/queues/rx-*/rps_cpus; do
	set_file "$file" 1
done
set_file /proc/sys/net/core/netdev_max_backlog 40
remember_settings
before=$(lost_in_backlog)
offer --burst 200 --gap 100000
examine 1 --no-profile
first "a short backlog" backlog-full 'netdev_max_backlog=160'
follow backlog-full netdev_max_backlog
expect_fall "a short backlog" "$before" "$(lost_in_backlog)"
take_back "a short backlog"
set_file /proc/sys/net/core/netdev_max_backlog 10000

add_address
remember_settings
lost_in_socket
before=$lost
start_reader
reader=$pid
offer $lightly --dst-ip "$address"
examine 1 --no-profile
kill $reader
wait $reader
only "a small socket" socket-full 'SO_RCVBUF'
follow socket-full rmem_max
lost_in_socket
expect_fall "a small socket" "$before" $lost
take_back "a small socket"
