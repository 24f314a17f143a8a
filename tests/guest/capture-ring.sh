# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# The device by itself, the library's example, several ports, and other users.
# lab:
# kernels: 6.12
# drivers: ixgbe
. guest/capture-lib.sh

insmod capmod.ko dev=lo
lab-ring

has_lines() {
	[ "$(wc -l <"$1")" -ge "$2" ]
}

is_capturing() {
	lab-traffic --count 1
	[ "$(grep -c 'capture_frames [1-9]' $debugfs/capmod/eth2/stats)" -gt 0 ]
}

load_capmod path=driver handler=flows
start analyser >"$tmp/lines"
wait_for is_capturing
offer --count 100 --size 77 --queue 2
wait_for has_lines "$tmp/lines" 101
wait_for sh -c "[ \$(grep -c 'queue 2: 77 bytes of type 0800' $tmp/lines) = 100 ]"
rmmod capmod 2>/dev/null && fail "capmod was unloaded under its reader"
stop

as_nobody() {
	setpriv --reuid nobody --regid nogroup --clear-groups "$@" 2>&1 || :
}

unset QCYCLES_STATE_DIR
undo "rm -rf /var/lib/qcycles"
start_traffic --rate 1000
run 0 record --seconds 0.3 -o "$tmp/recording" eth2
stop
expect_match "nobody: ring" "$(as_nobody analyser)" 'only root may read'
expect_match "nobody: capture" "$(as_nobody qcycles capture -i eth2 -w /tmp/a)" 'only root'
expect_match "nobody: flows" "$(as_nobody cat $debugfs/capmod/eth2/stats)" 'Permission denied'
expect_match "nobody: state" "$(as_nobody ls /var/lib/qcycles)" 'Permission denied'
chmod 666 /dev/capmod
expect_match "nobody: an open mode" "$(as_nobody analyser)" 'needs CAP_NET_RAW'
rmmod capmod

begin -i lo -w "$file" --per-queue
offer --count 100 --queue 3
ping -qc 2 -i 0.1 127.0.0.1 >/dev/null
end
expect_json "two ports" '[.ports[] | [.interface, .written]]' '[["eth2",100],["lo",4]]'
expect "a file for each queue" "$(for name in eth2-q0 eth2-q3 lo-q0; do
	packets "$tmp/a-$name.pcapng"
done | xargs)" "0 100 4"

: >"$tmp/err"
qcycles capture -i eth2 -w - -c 5 2>"$tmp/err" | tcpdump -nr - >"$tmp/lines" 2>/dev/null &
wait_for grep -q capturing "$tmp/err"
offer --count 1
offer --count 4
wait $!
expect "a pipe into tcpdump" "$(grep -c 'UDP, length 18' "$tmp/lines")" 5
expect_match "its summary" "$(cat "$tmp/err")" 'eth2: 5 frames offered = 5 written'
