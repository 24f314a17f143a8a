# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# In exact mode cpu-clock counts instructions, so on each path it must come to
# the cycles per packet, and reading it must leave those as they were.
# lab: --exact
# drivers: ixgbe
# kernels: 6.1
. guest/tool-lib.sh

[ -x dpdk-cap ] || skip "dpdk-cap is not built; it needs libdpdk-dev"

# figure FILE PATH FILTER
figure() {
	jq ".paths[] | select(.path == \"$2\") | $3 | round" "$1"
}

# shellcheck disable=SC2016 # for compare's shell
set -- compare eth2 --dpdk-port 02:00.0 --json --repeat 1 --handler spin:1000 \
	--traffic 'lab-traffic --count 6400 --port $QCYCLES_PORT'
run 0 "$@"
mv "$tmp/out" "$tmp/plain"
run 0 "$@" --events cpu-clock,major-faults,instructions

for path in driver capmod dpdk; do
	plain=$(figure "$tmp/plain" $path .cycles_per_packet)
	expect_cost "$path: cycles with events" \
		"$(figure "$tmp/out" $path .cycles_per_packet)" "$plain" $((plain / 50))
	expect_cost "$path: cpu-clock" \
		"$(figure "$tmp/out" $path '.events.per_packet["cpu-clock"]')" "$plain" $((plain / 50))
done
expect_json packets '[.paths[].events.queues[].packets]' '[6400,6400,6400]'
expect_json states '[.paths[].events.list | map(.state)] | unique' \
	'[["counted","stuck at zero","unsupported"]]'
expect_json "no figure for either" '[.paths[].events.per_packet | .["major-faults"], .instructions] | unique' '[null]'

# watched SOURCE OPTION...: single frames, in which a probe's own count would show.
# With the hooks, the look at the TX ring is 5% of such a poll, and has no events.
watched() {
	rm -f "$tmp/recording"
	start qcycles record -o "$tmp/recording" --interval 600 --json --source "$@" eth2 >"$tmp/out"
	wait_for test -e "$tmp/recording"
	traffic --count 1000 --burst 1
	stop
}

for source in hooks bpf; do
	watched $source
	plain=$(figure "$tmp/out" stack .cycles_per_packet)
	watched $source --events cpu-clock
	expect_cost "$source: cycles with events" \
		"$(figure "$tmp/out" stack .cycles_per_packet)" "$plain" $((plain / 20))
	expect_cost "$source: cpu-clock" \
		"$(figure "$tmp/out" stack '.events.per_packet["cpu-clock"]')" "$plain" $((plain / 14))
done
