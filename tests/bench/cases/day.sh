# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # tests/bench/run sets result and work
# Reading a day's recording. It comes through a pipe, so there is one pass.

# reads NAME SECONDS COMMAND...: prints its peak in MiB, and its CPU time.
reads() {
	build/tests/bench/day "$2" 8 | /usr/bin/time -o "$work/time" -f '%M %U %S' "${@:3}" >/dev/null
	awk -v name="$1" -v lines="$2" '{ print name, $1 / 1024; print name "-us", ($2 + $3) * 1e6 / lines }' "$work/time"
}

figures=$(
	reads hour 3600 ./qcycles report - -o "$work/hour.html"
	reads day 86400 ./qcycles report - -o "$work/day.html"
	reads jq 3600 jq empty
	reads slurp 3600 jq --slurp empty
	echo limit 100
)
keep <<<"$figures"
grep -q "recording of 24.0 h" "$work/day.html"

echo
echo "A recording of 8 queues at one snapshot a second, read $(where_taken): peak MiB"
row "report, a day" day limit 1
row "report, an hour" hour
row "jq, an hour, line by line" jq
row "jq, an hour, whole" slurp
echo "The same: microseconds of CPU per snapshot"
row "report" day-us jq-us
row "jq, which only parses" jq-us
