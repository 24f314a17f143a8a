# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# "dpdk-cap -l 0-7 -- --compare" beside a live kernel port, which it leaves be.
# lab:
# drivers: ixgbe
# kernels: 6.1
. guest/dpdk-lib.sh

# refuses WHAT PATTERN COMMAND...
refuses() {
	what=$1 pattern=$2 status=0
	shift 2
	"$@" >"$tmp/out" 2>&1 || status=$?
	expect_match "$what" "$(cat "$tmp/out")" "$pattern"
	expect "$what: status and lines" "$status $(wc -l <"$tmp/out")" "3 1"
}

refuses "the kernel's port" "belongs to the kernel's ixgbe" \
	./dpdk-cap -a "$(basename "$(readlink $net/device)")"
refuses "no root" "need root" setpriv --reuid 65534 dpdk-cap

# EAL opens a NIC's uio device before it resets the NIC.
: >"$tmp/said"
start ./dpdk-cap -l 0 --vdev net_null0 2>"$tmp/said" >/dev/null
wait_for grep -q polling "$tmp/said"
expect "NICs that a virtual device's run has open" \
	"$(find "/proc/$pid/fd" -type l -exec readlink {} \; | grep -c uio)" 0
stop

load_capmod handler=parse
start_traffic --rate 2000
start_traffic --rate 2000 --port dpdk
./dpdk-cap -l 0-7 -- --compare >"$tmp/table" 2>"$tmp/said" || fail "$(cat "$tmp/said")"

expect_match "the trimmed list" "$(cat "$tmp/said")" "using 0-3$"
for path in capmod dpdk; do
	expect_row "$path" "$tmp/table"
	expect_match "$path: handler" "$(cat "$tmp/table")" "^$path .* parse "
done
expect_match "driver: what would fill it" "$(cat "$tmp/table")" "^driver: .*qcycles compare"
