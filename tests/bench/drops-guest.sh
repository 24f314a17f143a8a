# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# In an exact guest: "NAME INSTRUCTIONS-PER-PACKET" for a flood. The CPU never idles,
# so the guest's clock counts the probes and the tool's own work alike.
. guest/ledger-lib.sh

# flood NAME PACKETS
flood() {
	traffic --count "$2"
	awk -v name="$1" '{ v[$1] = $2 }
		END { printf "%s %.2f\n", name, v["elapsed_ns"] / v["offered"] }' "$tmp/wire"
}

watch() {
	: >"$tmp/steps"
	start "$@" qcycles top --json --source counters eth2 >"$tmp/steps"
	wait_for has_steps 1
}

traffic --count 5000
watch lab-no-bpf
flood counters 500000
stop
watch env
flood first 500000
flood sampled 1500000
