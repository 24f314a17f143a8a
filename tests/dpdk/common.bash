# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# dpdk-cap on virtual devices: no PCI, no hugepages, and no state but the test's.

bats_require_minimum_version 1.5.0

root=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)

setup() {
	[ -x "$root/dpdk-cap" ] || skip "dpdk-cap is not built; it needs libdpdk-dev"
	cd "$BATS_TEST_TMPDIR" || return
	export QCYCLES_STATE_DIR=$PWD/state RUNTIME_DIRECTORY=$PWD
	mapfile -t cpus < <(allowed_cpus)
}

allowed_cpus() {
	awk -F '[\t,]' '/^Cpus_allowed_list/ {
		for (i = 2; i <= NF; i++) {
			n = split($i, range, "-")
			for (cpu = range[1]; cpu <= range[n]; cpu++)
				print cpu
		}
	}' /proc/self/status
}

# The timeout only turns a hang into a failure.
dpdk_cap() {
	timeout -s KILL 60 "$root/dpdk-cap" --no-pci "$@"
}

# on DEVICE OPTION...: one lcore.
on() {
	dpdk_cap -l "${cpus[0]}" --no-huge --vdev "$1" -- "${@:2}"
}

# on_two DEVICE OPTION...: two lcores, which share a CPU if there is only one.
on_two() {
	dpdk_cap --lcores "0@${cpus[0]},1@${cpus[-1]}" --no-huge --vdev "$1" -- "${@:2}"
}

make_pcap() {
	"$root/dpdk-app/make-pcap" "$@"
}

# holds FILTER: true of the JSON on stdin, where "row" is DPDK's.
holds() {
	local json

	json=$(cat)
	jq -en "def row: .paths[] | select(.path == \"dpdk\"); input | $1" <<<"$json" >/dev/null && return
	printf 'not true: %s\n%s\n' "$1" "${json:0:4000}"
	return 1
}

# launch VDEV OPTION...: on two lcores, in the background, until "finish". Its
# output is in the files out and err. In the background SIGINT is ignored, and
# then a newer timeout does not hand it on.
launch() {
	: >err
	env --default-signal=INT timeout -s KILL 60 "$root/dpdk-cap" --no-pci --no-huge --vdev "$1" \
		--lcores "0@${cpus[0]},1@${cpus[-1]}" -- "${@:2}" >out 2>err 3>&- &
	launched=$!
	until_true grep -q polling err
}

# finish [SIGNAL]: timeout hands the signal on.
finish() {
	local pid=$launched

	launched=
	kill -s "${1-INT}" "$pid"
	wait "$pid"
}

teardown() {
	[ -z "${launched-}" ] || finish INT || :
}

until_true() {
	local deadline=$((SECONDS + 30))

	until "$@"; do
		[ $SECONDS -lt $deadline ] || return
		sleep 0.02
	done
}

# ask COMMAND...: the replies of the launched one's telemetry, by DPDK's client.
ask() {
	printf '%s\n' "$@" | dpdk-telemetry.py
}

# has_packets N: or more.
has_packets() {
	ask /qcycles/stats | holds ".[].packets >= $1" >/dev/null
}
