# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# Under lockdown, all that the kernel allows still works, and check says what does not.
# lab: --cpus 2 --file build/lab/signing --file build/lab/signing/sign-file
# drivers: ixgbe
# kernels: 6.1
# slow: lockdown cannot be undone, so it needs a guest of its own
. guest/tool-lib.sh

level=/sys/module/qcycles/parameters/level

check() {
	run 0 check --json --events page-faults
}

peak() {
	awk '$1 == "rx.0.ring_peak" { print $2 }' $debugfs/qcycles/eth2/stats
}

# sign KEY: leaves $tmp/KEY.ko.
sign() {
	./sign-file sha256 "signing/$1.key" "signing/$1.der" capmod.ko "$tmp/$1.ko"
}

# capture_without_capmod WHAT
capture_without_capmod() {
	run 0 capture -i eth2 -c 20 -w "$tmp/a.pcapng" --json udp port 9
	expect_match "$1" "$(cat "$tmp/err")" 'AF_PACKET stands in for capmod: .*does not trust'
	expect_json "$1" '[.path, .written]' '["af_packet",20]'
}

for key in enrolled namesake stranger firm; do
	sign $key
done
keyring=$(awk '/\.secondary_trusted_keys/ { print $1 }' /proc/keys)
for key in enrolled firm; do
	insmod enrol.ko keyring=$((0x$keyring)) certificate="$PWD/signing/$key.der"
	rmmod enrol
done

traffic --count 400 --burst 400 --queue 0
expect_between "a burst's peak" "$(peak)" 300 512
# lab-traffic maps the wire's registers, which lockdown will forbid.
mark
start_traffic --rate 100
wait_for has_risen packets 1
mount -t securityfs none /sys/kernel/security
echo integrity >/sys/kernel/security/lockdown
! echo full 2>/dev/null >$debugfs/qcycles/level || fail "debugfs can still be written"

check
check_says lockdown '^ok: integrity'
check_says hooks '^ok: level poll on eth2'
check_says bpf '^ok'
check_says capmod '^unavailable: .* is not signed'
check_says dpdk '^unavailable: .* IOMMU'
remember_machine
refused 3 'does not trust' compare eth2 --paths capmod --seconds 0.5 --repeat 1
capture_without_capmod "an unsigned capmod"
expect_restored "an unsigned capmod"

export QCYCLES_CAPMOD="$tmp/stranger.ko"
check
check_says capmod "^unavailable: .* signed by 'stranger', a key that the kernel lacks"
refused 3 'does not trust' compare eth2 --paths capmod --seconds 0.5 --repeat 1

QCYCLES_CAPMOD=$tmp/namesake.ko
check
check_says capmod "^unavailable: .* signed by 'ours', but not by the kernel's key of that name"
refused 3 'does not trust' compare eth2 --paths capmod --seconds 0.5 --repeat 1

QCYCLES_CAPMOD=$tmp/firm.ko
check
check_says capmod "^unavailable: .* signed by 'firm', which may or may not be"

QCYCLES_CAPMOD=$tmp/enrolled.ko
mount --bind /dev/null /proc/keys # as Docker does
check
check_says capmod "^unavailable: .* keys cannot be seen"
umount /proc/keys
check
check_says capmod '^ok: .* has the key that signed it'
run 0 compare eth2 --paths driver,capmod --seconds 0.5 --repeat 1 --json
expect_json "compare's counts" '[.paths[].packets > 0]' '[true,true]'
expect_json "level full" '[.paths[] | .not_measured.p50 // "" | test("level full")]' '[false,false]'
expect_between "the peak is of compare's traffic alone" "$(peak)" 1 250
expect "the level afterwards" "$(cat $level)" poll

start qcycles trace --seconds 600 -o "$tmp/trace.json" --json eth2 >"$tmp/out"
wait_for grep -q full $level
mark
wait_for has_risen packets 20
kill -s INT "$pid"
wait "$pid" || fail "trace ended with status $?"
expect_json "trace" '[.queues[].packets] | add > 0' true
expect "the level after trace" "$(cat $level)" poll

echo confidentiality >/sys/kernel/security/lockdown
check
check_says lockdown '^unavailable: confidentiality'
check_says bpf '^unavailable: lockdown forbids'
check_says kernel-cycles '^ok: .* the ports with hooks'
QCYCLES_CAPMOD=$tmp/stranger.ko
capture_without_capmod confidentiality
QCYCLES_CAPMOD=$tmp/enrolled.ko
refused 3 'lockdown forbids' latency eth2 --seconds 0.1
run 0 compare eth2 --paths capmod --seconds 0.5 --repeat 1 --json
expect_json "compare without BPF" '[.paths[].packets > 0]' '[true]'
expect_json "no reason blames the kernel's age" '[.. | strings | select(test("with BTF"))]' '[]'
