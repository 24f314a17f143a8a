# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# Losses after the driver are on their own lines, as their readers count them.
# lab:
# drivers: ixgbe
. guest/ledger-lib.sh

send() {
	mark
	traffic --count "$@"
	wait_for has_risen packets "$1"
}

owners='[.lines[] | select(.inode and .count > 0) | .process, .pid]'

# The kernel zeroes a ring's count each time that tcpdump reports it.
start tcpdump -i eth2 -B 64 -s 200 -w /dev/null 2>"$tmp/tcpdump"
reader=$pid
wait_for grep -q listening "$tmp/tcpdump"
start_top
expect "probes on every system call" "$(cat "/proc/$top"/fdinfo/* 2>/dev/null | grep -c 'tp_name:.sys_exit')" 0
kill -STOP "$reader"
send 3000
kill -USR1 "$reader"
kill -CONT "$reader"
wait_for grep -q " [1-9][0-9]* packets dropped" "$tmp/tcpdump"
kill -STOP "$reader"
send 4000
kill "$reader"
kill -CONT "$reader"
wait "$reader"
stop_top
lost=$(sed -n 's/^\([0-9]*\) packets dropped by kernel$/\1/p' "$tmp/tcpdump")
expect_between "tcpdump: planted" "$lost" 2000 6999
expect_ledger tcpdump "$lost" "packet_socket:lost:$lost"
expect_json "tcpdump: owner, and exact" "$owners + [.at_least]" "[\"tcpdump\",$reader,false]"

add_address
start_ready lab-reader udp
reader=$pid
start_top
send 500 --dst-ip "$address"
stop_top
kill "$reader"
wait "$reader"
lost=$((500 - $(value "$tmp/lab-reader" kept)))
expect_ledger UDP "$lost" "udp_socket:lost:$lost udp_socket:part:$lost"
expect_json "UDP: owner, and the port's own" "$owners + [.lost_here]" \
	"[\"lab-reader\",$reader,$lost]"

start qcycles capture -i eth2 -w "$tmp/capture" --ring-mb 1 --json udp >"$tmp/report" 2>"$tmp/log"
reader=$pid
wait_for test -s "$tmp/log"
start_top
kill -STOP "$reader"
send 2000 --size 1400 --flows 1
send 50 --tcp --flows 50
stop_top
kill "$reader"
kill -CONT "$reader"
wait "$reader" || [ $? = 1 ]
lost=$((2000 - $(tcpdump -r "$tmp/capture" --count 2>/dev/null | cut -d' ' -f1)))
expect_between "capmod: planted" "$lost" 1000 1999
expect_ledger capmod "$lost" "capmod:harmless:50 capmod:lost:$lost"
expect_json "capmod: its frames were received" .unreceived 0

# capmod comes after the backlog, and so counts what got through.
has_all() {
	[ $(($(capmod packets) + $(cat $net/statistics/rx_dropped) - before)) -ge 2000 ]
}

load_capmod
for queue in "$net"/queues/rx-[0-3]; do
	set_file "$queue/rps_cpus" 1
done
set_file /proc/sys/net/core/netdev_max_backlog 2
before=$(cat $net/statistics/rx_dropped)
start_top
send 2000 --burst 64
wait_for has_all
stop_top
lost=$((2000 - $(capmod packets)))
expect_between "backlog: planted" "$lost" 100 1999
expect_ledger backlog "$lost" "backlog:lost:$lost"
expect_json "backlog: the port's own" .lost_here "$lost"
