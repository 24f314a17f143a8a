# shellcheck shell=sh source-path=tests
# sweep, overhead, compare and capture give back a port with everything on it.
# lab:
# drivers: ixgbe
# kernels: 6.12
. guest/port-lib.sh

configure_port
remember_machine

expect_restored_always any sweep eth2 --queues 1,4 --ring 256 --repeat 1 --no-profile --json
expect_restored_always any overhead eth2 --repeat 2 \
	--on 'ip link set eth2 down; ip link set eth2 mtu 2000 up' --off 'ip link set eth2 mtu 1500'
expect_restored_always capmod compare eth2 --force --repeat 1

capture() {
	start qcycles capture -i eth2 -w "$tmp/file.pcap" --path driver --force 2>"$tmp/err" >/dev/null
	wait_for test -s "$tmp/file.pcap"
}

capture
kill -s INT "$pid"
wait "$pid"
expect_restored "capture, after Ctrl-C"

rm "$tmp/file.pcap"
capture
guard=$(cat "/proc/$pid/task/$pid/children")
# shellcheck disable=SC2086 # it ends in a space
kill -s KILL $guard "$pid"
wait "$pid" || :
next_run
expect_restored "capture, with all its processes killed"
