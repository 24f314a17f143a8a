# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# What holds for every NIC.

gro_merges_tcp() {
	wait_for_link up
	send --count 800 --tcp --size 1054 --flows 1
	check "skbs" "$(rose stack_skbs)" -lt 400
}

transmitted_frames_complete() {
	ip link set eth2 mtu 9000
	wait_for_link up
	ip neigh add 192.0.2.2 lladdr 02:00:00:00:00:01 dev eth2
	send
	earlier=$(wire tx_frames)
	# One datagram in seven fragments. Nothing answers it.
	ping -q -c 1 -s 60000 -W 1 192.0.2.2 >/dev/null || :
	check "completed" "$(rose netdev_tx)" = 7
	send
	check "sent" $(($(wire tx_frames) - earlier)) = 7
}

lossless_traffic_waits_for_the_link() {
	lab-traffic --link down
	wait_for_link down
	send --count 1000 &
	wait_until "lab-traffic --stats | grep -qx 'offered 0'"
	lab-traffic --link up
	wait $!
	check "after a flap" "$(rose stack_skbs)" = 1000
}

# Slowly, as a flood would leave the debug kernel no time to run the kill.
endless_traffic_dies_with_its_process() {
	send --count 1
	lab-traffic --count 0 --rate 1000 &
	wait_until "lab-traffic --stats | grep -qE '^offered [0-9]{3}'"
	kill -s KILL $!
	wait $! 2>/dev/null || :
	send --count 10
	check "after a kill" "$(wire offered)" = 10
}

rebind() {
	device=$(basename "$(readlink /sys/class/net/eth2/device)")
	bound=$(realpath /sys/class/net/eth2/device/driver)
	echo "$device" >"$bound/unbind"
	echo "$device" >"$bound/bind"
}

reload() {
	rmmod "${driver:?}"
	modprobe "$driver"
}

the_driver_can_restart() {
	survives ip link set eth2 down
	survives rebind
	survives reload
}

run gro_merges_tcp transmitted_frames_complete lossless_traffic_waits_for_the_link \
	endless_traffic_dies_with_its_process the_driver_can_restart
