#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# For cases/bpf.sh, in a network namespace of its own. Each frame gets a softirq
# and a poll to itself, which is the costliest case.
set -euo pipefail

PATH=$PWD:$PWD/build/lab/bin:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export QCYCLES_STATE_DIR=$work

# shellcheck source=tests/cli/veth.bash
. tests/cli/veth.bash
make_veth

send() {
	taskset -c 0 lab-flows feed 5120
}

# quartile NAME N
quartile() {
	sort -n "$work/$1" | awk -v n="$2" '{ value[NR] = $1 } END { print value[1 + int((NR - 1) * n / 4)] }'
}

# A virtual machine's speed drifts, so each figure is set against its neighbours.
for _ in {1..25}; do
	before=$(send)
	watch_veth "$work" --source bpf --interval 0.1
	# The source drops a probe once it has seen that polls are frequent.
	taskset -c 0 lab-flows feed 20000 >/dev/null
	wait_for_snapshots "$work" "$(wc -l <"$work/recording")"
	probed=$(send)
	end_watch
	bare=$(((before + $(send)) / 2))
	echo "$bare" >>"$work/bare"
	echo "$probed" >>"$work/probed"
	echo $((probed - bare)) >>"$work/added"
	jq '.paths[0].probe_cycles_per_packet' "$work/row" >>"$work/inside"
done
for name in bare probed added inside; do
	echo "$name $(quartile $name 2)"
done
echo "low $(quartile added 1)"
echo "high $(quartile added 3)"
sed 's/^qcycles: recording:/source/' "$work/log"
