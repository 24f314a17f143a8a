# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# However a capture ends, its file opens and its count is true.
# lab:
# drivers: ixgbe
# kernels: 6.1
. guest/capture-lib.sh

mkdir "$tmp/small"
mount -t tmpfs -o size=300k small "$tmp/small"
undo "umount $tmp/small"
begin -w "$tmp/small/a" --path driver
traffic --count 1000 --size 1000
ended 3
expect_match "full disk" "$(cat "$tmp/err")" 'No space left on device'
expect_json "full disk" '[.written, .unwritten > 0]' "[$(packets "$tmp/small/a"),true]"
expect_match "the file has its loss" "$(strings "$tmp/small/a")" "unwritten=$(jq .unwritten "$tmp/out") "

mkfifo "$tmp/pipe"
head -c 100 <"$tmp/pipe" >/dev/null &
begin -w "$tmp/pipe"
start_traffic --rate 1000
ended 3
stop
expect_match "closed pipe" "$(cat "$tmp/err")" 'its reader has gone'
expect_json "closed pipe" '.unwritten > 0' true

exec 7<>"$tmp/pipe"
begin -w "$tmp/pipe" --path driver
offer --count 2000 --size 1000
kill "$capturer"
ended 3
exec 7>&-
expect_match "stalled pipe" "$(cat "$tmp/err")" 'its reader has stopped reading'
expect_json "stalled pipe" '[.unwritten > 0, .written + .unwritten]' '[true,2000]'

has_loss() {
	strings "$file" | grep -q 'ring_full=[1-9]'
}

begin -w "$file" --path driver --ring-mb 1
kill -STOP "$capturer"
offer --count 1000 --size 1400 --queue 1
kill -CONT "$capturer"
wait_for has_loss
lost=$(capmod rx.1.capture_ring_full)
kill -KILL "$capturer"
wait_for capmod_is_unloaded
expect_match "killed: the file has its loss" "$(strings "$file")" "ring_full=$lost "
expect "killed: packets" "$(packets "$file")" $((1000 - lost))
expect "killed: promiscuous" $(($(cat $net/flags) & 0x100)) 0

device=$(basename "$(readlink $net/device)")
begin -w "$file" --path driver
expect "promiscuous" $(($(cat $net/flags) & 0x100)) 256
offer --count 500
echo "$device" >/sys/bus/pci/drivers/ixgbe/unbind
ended 3
echo "$device" >/sys/bus/pci/drivers/ixgbe/bind
link_up
expect_match "vanished" "$(cat "$tmp/err")" 'eth2 went away'
expect_json "vanished" '[.written, .ports[0].gone]' "[$(packets "$file"),true]"
expect_json "vanished" .written 500

echo precious >"$file"
refused 2 "bad filter" capture -i eth2 -w "$file" udp port
refused 3 "not enough memory" capture -i eth2 -w "$file" --ring-mb 1024
refused 3 "not patched" capture -i lo -w "$file" --path driver
add_address
refused 3 "the address $address" capture -i eth2 -w "$file" --exclusive
capmod_is_unloaded || fail "capmod stayed"
load_capmod
refused 3 "without path=driver" capture -i eth2 -w "$file" --path driver
run 0 capture -i eth2 -w /dev/null --seconds 0.1
expect "an existing file" "$(cat "$file"*)" precious
expect "a capmod that was there" "$(capmod state)" attached
