# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# The exporter under its unit, which a systemd that is not PID 1 starts.
# lab: --cpus 2 --file packaging/monitoring --file /lib/systemd/systemd --file /usr/bin/systemctl --file /usr/lib/x86_64-linux-gnu/libmicrohttpd.so.12 --file /usr/bin/dpdk-testpmd
# drivers: ixgbe
# slow: it needs systemd, and a guest of its own
. guest/lib.sh

export XDG_RUNTIME_DIR=/run/manager
unit=qcycles-export.service

manager() {
	./systemctl --user "$@"
}

start_manager() {
	units=$XDG_RUNTIME_DIR/systemd/user
	mkdir -p /run/systemd/system $units /etc/default /var/tmp
	# PID 1 would have made the nodes that hide a path.
	ln -s $XDG_RUNTIME_DIR/systemd/inaccessible /run/systemd
	mount -t cgroup2 none /sys/fs/cgroup
	cp libmicrohttpd.so.12 /usr/lib/x86_64-linux-gnu
	sed 's|/usr/bin/qcycles|/usr/local/bin/qcycles|' monitoring/$unit >$units/$unit
	printf '[Service]\nStandardError=append:%s\n' "$tmp/log" >>$units/$unit
	printf '[Unit]\n' | tee $units/basic.target >$units/default.target
	start ./systemd --user --log-target=kmsg
	undo "kill -9 $pid; cat $tmp/log; dmesg | grep qcycles-export"
	wait_for test -e $XDG_RUNTIME_DIR/systemd/private
	wait_for manager is-active -q default.target
}

# has REGEX: a sample, without qcycles_.
has() {
	wget -q -O "$tmp/page" 2>/dev/null http://127.0.0.1:9463/metrics && grep -q "^qcycles_$1" "$tmp/page"
}

has_after_traffic() {
	# shellcheck disable=SC2086 # options
	traffic --count 2000 ${frames-}
	has "$1"
}

expect_sample() {
	wait_for has_after_traffic "$1"
	echo "ok: $(grep -m 1 "^qcycles_$1" "$tmp/page")"
}

# check_source NAME
check_source() {
	expect_sample "info{interface=\"eth2\",.*source=\"$1\""
	expect "the ports" "$(grep -c '^qcycles_up' "$tmp/page")" 1
	expect_sample 'queue_cycles_per_packet{.*} [1-9]'
	expect_sample 'harmless_discards_total{.*place="stack",name="[A-Z].*} [1-9]'

	: >"$tmp/tcpdump"
	start tcpdump -Z nobody -i eth2 -B 64 -s 200 -w /dev/null 2>"$tmp/tcpdump"
	wait_for grep -q listening "$tmp/tcpdump"
	expect_sample 'reader_packets_per_second{.*process="tcpdump".*} [1-9]'
	kill -STOP "$pid"
	traffic --count 5000
	kill "$pid"
	kill -CONT "$pid"
	wait "$pid"
	wait_for has "port_lost_packets_total{.*} $(sed -n 's/ packets dropped by kernel$//p' "$tmp/tcpdump")\$"
	echo "ok: $(grep '^qcycles_port_lost' "$tmp/page"), as tcpdump counts"
}

# restart_with ARGS CAPABILITIES [LINE...]: the additions of docs/monitoring.md.
restart_with() {
	echo "ARGS=$1" >/etc/default/qcycles-export
	mkdir -p $units/$unit.d
	{
		echo '[Service]'
		for capability in $2; do
			printf '%s=CAP_%s\n' CapabilityBoundingSet "$capability" \
				AmbientCapabilities "$capability"
		done
		shift 2
		printf '%s\n' "$@"
	} >$units/$unit.d/override.conf
	manager daemon-reload
	manager restart $unit
}

check_conntrack() {
	add_address
	frames="--dst-ip $address"
	nft 'add table ip full; add chain ip full in { type filter hook input priority 0; }
		add rule ip full in ct state invalid counter'
	# A full table would drop the scrapes, too.
	nft 'add chain ip full out { type filter hook output priority raw; }
		add rule ip full out oif lo notrack'
	set_file /proc/sys/net/netfilter/nf_conntrack_max 1
	expect_sample 'lost_packets_total{.*function="nf_conntrack_in".*} [1-9]'
	expect "restarts" "$(manager show --value -p NRestarts $unit)" 0

	# As on a kernel that lacks the file.
	chmod 400 /proc/net/stat/nf_conntrack
	set -- CapabilityBoundingSet=~CAP_DAC_READ_SEARCH AmbientCapabilities=~CAP_DAC_READ_SEARCH
	modprobe nf_conntrack_netlink
	restart_with '' '' "$@"
	expect_sample 'losses_unseen{.*place="stack"} 1'
	restart_with '' NET_ADMIN "$@"
	expect_sample 'lost_packets_total{.*function="nf_conntrack_in".*} [1-9]'
	restart_with '--source bpf' ''
	nft flush ruleset
	ip address flush dev eth2
}

check_container() {
	undo "ip netns del box"
	ip netns add box
	ip link add link eth2 name vlan5 netns box type vlan id 5
	ip -n box link set vlan5 up
	frames='--vlan 5'
	expect_sample 'losses_unseen{.*place="packet_socket"} 1'

	restart_with '' SYS_ADMIN RestrictNamespaces=net
	start ip netns exec box tcpdump -Z nobody -i vlan5 -B 64 -s 200 -w /dev/null 2>"$tmp/boxed"
	wait_for grep -q listening "$tmp/boxed"
	kill -STOP "$pid"
	undo "kill -CONT $pid"
	expect_sample 'lost_packets_total{.*place="packet_socket".*process="tcpdump".*} [1-9]'
	frames=
}

check_probes() {
	restart_with '--events page-faults eth2' SYS_ADMIN SystemCallFilter=perf_event_open
	expect_sample 'queue_events_per_packet{.*event="page-faults"} '

	insmod plant.ko queue=0 spin=5000
	restart_with '--function plant_receive eth2' 'SYS_ADMIN SYSLOG' \
		SystemCallFilter=perf_event_open ProtectKernelTunables=no
	expect_sample 'queue_stage_cycles_per_packet{.*queue="0",stage="handler"} [1-9]'
}

# The unit has a /tmp of its own, so it finds this socket only through the program's root.
check_dpdk() {
	start env RUNTIME_DIRECTORY="$tmp" ./dpdk-testpmd --no-pci --vdev net_null0 -- \
		--total-num-mbufs 2048 --forward-mode rxonly --stats-period 600 >/dev/null 2>&1
	wait_for test -S "$tmp/dpdk/rte/dpdk_telemetry.v2"
	restart_with dpdk DAC_OVERRIDE
	expect_sample 'packets_total{.*net_null0.*} [1-9]'
}

ip link add near up type veth peer far
start_manager
manager start $unit
check_source hooks
status=/proc/$(manager show --value -p MainPID $unit)/status
expect_between "its user" "$(awk '/^Uid/ { print $3 }' "$status")" 61184 65519
expect "its capabilities" "$(awk '/^CapEff/ { print $2 }' "$status")" 000000c000080004
expect "seccomp" "$(awk '/^Seccomp:/ { print $2 }' "$status")" 2

echo 'ARGS=--source bpf' >/etc/default/qcycles-export
manager restart $unit
check_source bpf

rmmod "$driver"
wait_for eval '! has up'
modprobe "$driver"
link_up
expect_sample 'queue_cycles_per_packet{interface="eth2".*} [1-9]'
check_conntrack
check_container
check_probes
check_dpdk
manager stop $unit
expect "its result" "$(manager show --value -p Result $unit)" success
