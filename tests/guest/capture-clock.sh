# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# -G goes on rotating, and replaces nothing, when the system clock is set back.
# lab:
# drivers: ixgbe
# kernels: 6.1
. guest/capture-lib.sh

has_files() {
	[ "$(find "$tmp" -name "$1" | wc -l)" -ge "$2" ]
}

start_time=$(date +%s)
begin -w "$tmp/%H%M%S.pcap" -G 1
for files in 1 2 3; do
	wait_for has_files '*.pcap' $files
	offer --count 100
done
back=$(($(date +%s) - start_time + 1))
undo "date -s @\$((\$(date +%s) + $back)) >/dev/null"
date -s @$((start_time - 1)) >/dev/null
for files in 1 2; do
	wait_for has_files '*_2.pcap' $files
	offer --count 100
done
end

kept=0
for name in "$tmp"/*.pcap; do
	kept=$((kept + $(packets "$name")))
done
expect "packets kept" $kept 500
expect_json "files kept" .files "$(find "$tmp" -name '*.pcap' | wc -l)"
