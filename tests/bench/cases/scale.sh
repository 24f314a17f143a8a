# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Time and memory at the usual size, at ten times that, and at 256 queues.

# takes WHAT COMMAND...: a finding is no failure.
takes() {
	/usr/bin/time -qo "${work:?}/time" -f '%M %U %S' "${@:2}" >/dev/null || [ $? = 1 ]
	awk -v what="$1" '{ printf "    %-26s %8.2f s %8.1f MiB\n", what, $2 + $3, $1 / 1024 }' "$work/time"
}

echo
echo "Reading a recording, $(where_taken): CPU time and peak memory"
for size in "300 8" "3000 8" "300 80" "300 256"; do
	read -r snapshots queues <<<"$size"
	build/tests/bench/day "$snapshots" "$queues" >"$work/recording"
	echo "  $snapshots snapshots of $queues queues, $(du -m "$work/recording" | cut -f1) MiB"
	takes report ./qcycles report "$work/recording" -o "$work/page.html"
	takes doctor ./qcycles doctor "$work/recording"
	takes "jq, which only parses" jq empty "$work/recording"
done
