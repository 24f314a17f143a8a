# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# In a guest of four queues: "NAME FILE" for each source and level, where FILE is a
# compressed recording of heavy traffic, in base64.
. guest/lib.sh

# recording NAME OPTION...
recording() {
	name=$1
	shift
	qcycles record -o "$tmp/day.jsonl.zst" --seconds 15 "$@" eth2 >/dev/null 2>&1
	echo "$name $(base64 -w 0 "$tmp/day.jsonl.zst")"
}

start_traffic --rate 20000 --burst 16
recording bpf --source bpf
recording poll
set_level full
recording full
