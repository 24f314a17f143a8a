# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# For cases/readers.sh: the rate at which Suricata, by its own count, starts to drop, and
# what top says at half of that rate.
. guest/tool-lib.sh

# Its libraries are where the host had them.
libraries=${suricata_home:?}/usr/lib/x86_64-linux-gnu:$suricata_home/lib/x86_64-linux-gnu

# The ring hides an excess of a fiftieth.
ring=128 frames=6400

cat >"$tmp/suricata.yaml" <<-END
	%YAML 1.1
	---
	stats: { enabled: yes, interval: 1 }
	outputs: [ { stats: { enabled: yes, filename: stats.log, append: no } } ]
	unix-command: { enabled: no }
	mpm-algo: ac
	spm-algo: bm
	max-pending-packets: 32
	af-packet:
	  - { interface: eth2, threads: 1, cluster-id: 9, cluster-type: cluster_flow,
	      use-mmap: yes, ring-size: $ring }
END
for sid in $(seq 40); do
	echo "alert udp any any -> any any (pcre:\"/[a-w]{3}[0-9]{$sid}/\"; sid:$sid;)"
done >"$tmp/rules"

logged() {
	awk -v name="capture.kernel_$1" '$1 == name { n = $NF } END { print n + 0 }' "$tmp/stats.log"
}

has_logged() {
	sleep 1
	[ -e "$tmp/stats.log" ] && [ "$(logged packets)" -ge "$sent" ]
}

has_started() {
	kill -0 "$suricata" || fail "Suricata has ended: $(cat "$tmp/log")"
	grep -q 'Engine started' "$tmp/log"
}

drops_at() {
	traffic --size 200 --count $frames --rate "$1"
	sent=$((sent + $(wire delivered))) dropped_before=$dropped
	wait_for has_logged
	dropped=$(logged drops)
	[ "$dropped" -gt "$dropped_before" ]
}

measure() {
	rm -f "$tmp/stats.log"
	: >"$tmp/log"
	start env LD_LIBRARY_PATH="$libraries" ./suricata -c "$tmp/suricata.yaml" -l "$tmp" \
		-S "$tmp/rules" --af-packet --runmode "$1" >"$tmp/log" 2>&1
	suricata=$pid sent=0 dropped=0 low=4000 high=64000
	wait_for has_started
	while [ $((high * 100)) -gt $((low * 105)) ]; do
		rate=$(jq -n "$low * $high | sqrt | round")
		if drops_at "$rate"; then high=$rate; else low=$rate; fi
	done
	echo "$1_drops $(((low + high) / 2))"

	start_traffic --size 200 --rate $(((low + high) / 4))
	run 0 top --json --count 1 --interval 0.5 eth2
	stop
	jq -r --arg mode "$1" '"\($mode)_limit \(.all.saturates_at_pps // 0 | round)",
		"\($mode)_why \(.all.not_measured.saturates_at_pps)",
		"\($mode)_polls \(.all | 100 * .packets_per_second / .load_percent)",
		"\($mode)_cycles \(.readers[0].cycles_per_packet)"' "$tmp/out"
	pid=$suricata
	stop
}

measure workers
measure autofp
