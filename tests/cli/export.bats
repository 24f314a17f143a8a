# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats
# shellcheck disable=SC2154,SC2030,SC2031 # common.bash sets data; each test has its own started
load common
load live

teardown() {
	stop_started
}

# serve ARGUMENT...: sets url.
serve() {
	qcycles export "$@" lo 2>log 3>&- &
	started+=($!)
	wait_until has_lines log 1
	url=$(sed -n 's/^qcycles: serving //p' log)
}

get() {
	curl --silent --noproxy '*' --max-time 20 "$@"
}

has_gauges() {
	get "$url" >page
	grep -qxF 'qcycles_queue_cycles_per_packet{interface="lo",queue="2"} 1020' page
}

@test "Prometheus text has totals, and no sample for what is not measured" {
	write_stats 5
	run -0 qcycles export --interval 0.01 lo
	grep -qxF 'qcycles_queue_packets_total{interface="lo",queue="2"} 15000' <<<"$output"
	grep -q '^qcycles_lost_packets_total{.*place="backlog".*scope="[a-z]' <<<"$output"
	run -0 "$root/build/lab/bin/lab-no-bpf" qcycles export --interval 0.01 lo
	grep -q '^qcycles_lost_packets_total{.*place="backlog".*scope="machine"' <<<"$output"
	[[ $output != *_cycles_per_packet* ]]
}

# bats test_tags=slow
@test "promtool accepts it" {
	need_prometheus
	start_traffic
	serve --listen 0 --interval 0.2
	wait_until has_gauges
	promtool check metrics <page
}

@test "HTTP is on loopback, serves only the metrics, and an idle client holds up nobody" {
	start_traffic
	serve --listen 0 --interval 0.2
	[[ $url =~ ^http://127.0.0.1:([0-9]+)/metrics$ ]]
	port=${BASH_REMATCH[1]}
	exec 7<>"/dev/tcp/127.0.0.1/$port"
	wait_until has_gauges
	[ "$(get -o /dev/null -w '%{http_code}' "${url%metrics}other")" = 404 ]
	[ "$(get -o /dev/null -w '%{http_code}' -d x=1 "$url")" = 405 ]
	refuses 2 "Address already in use" export --listen "$port" lo
}

has_accepted_all() {
	ss -Hltn "sport = :$port" | grep -q '^LISTEN *0 '
}

@test "a scrape is answered within the interval in which a full house of clients left" {
	write_stats 1
	serve --listen 0 --interval 600
	port=${url##*:} port=${port%/*}
	for _ in {1..64}; do
		exec {client}<>"/dev/tcp/127.0.0.1/$port"
		clients+=("$client")
	done
	wait_until has_accepted_all
	kill -STOP "${started[0]}"
	for client in "${clients[@]}"; do exec {client}>&-; done
	kill -CONT "${started[0]}"
	get "$url" | grep -cxF 'qcycles_up{interface="lo"} 1'
}

@test "a file is replaced whole, and says when the port has gone" {
	write_stats 1
	mkdir textfile
	qcycles export --source hooks -o textfile/q.prom --interval 0.02 lo 3>&- &
	started+=($!)
	wait_until test -e textfile/q.prom
	exec 7<textfile/q.prom
	rm -r debugfs/qcycles
	wait_until grep -qxF 'qcycles_up{interface="lo"} 0' textfile/q.prom
	[ "$(grep -vc '^#' textfile/q.prom)" = 1 ]
	grep -q '^qcycles_lost_packets_total' <&7
	stop_started
	[ "$(ls textfile)" = q.prom ]
}

# up_is VALUE: in q.prom. At 0 there is no other sample.
up_is() {
	grep -sqxF "qcycles_up{interface=\"lo\"} $1" q.prom &&
		[[ $1 == 1 || $(grep -vc '^#' q.prom) == 1 ]]
}

# Sets exporter, which leads a process group.
start_textfile() {
	write_stats 1
	setsid qcycles export -o q.prom --interval 0.02 lo 2>log 3>&- &
	exporter=$!
	started+=("$exporter")
	wait_until up_is 1
}

@test "a failed write takes the page down, and export goes on" {
	start_textfile
	prlimit --pid "$exporter" --fsize=1000:
	wait_until up_is 0
	prlimit --pid "$exporter" --fsize=unlimited:
	wait_until up_is 1
	wait_until has_lines log 2
	diff log - <<-EOF
		qcycles: cannot write 'q.prom': File too large; trying again at each interval
		qcycles: 'q.prom' is being written again
	EOF
}

@test "where not a byte can be written the page is emptied, and the status is 3" {
	start_textfile
	prlimit --pid "$exporter" --fsize=0:
	wait_until test ! -s q.prom
	kill "$exporter"
	wait "$exporter" || status=$?
	[ "$status" = 3 ]
}

# bats test_tags=slow
@test "a page goes down when export is stopped, killed or frozen" {
	start_textfile
	kill "$exporter"
	wait "$exporter"
	up_is 0
	need_prometheus
	promtool check metrics <q.prom

	start_textfile
	kill -KILL -- "-$exporter"
	wait_until up_is 0

	start_textfile
	kill -STOP "$exporter"
	wait_until up_is 0
	kill -CONT "$exporter"
	wait_until up_is 1
}

@test "--count leaves its last page, until a later run cannot start" {
	write_stats 1
	qcycles export -n 1 --interval 0.01 -o q.prom lo
	up_is 1
	run -2 qcycles export -o q.prom typo0
	up_is 1
	rm -r debugfs
	run -3 qcycles export -n 1 --source hooks -o q.prom lo
	up_is 0
}

@test "CSV that cannot be written ends with a whole interval" {
	write_stats 1
	run -3 prlimit --fsize=20000 qcycles export --csv --interval 0.01 -o out lo
	(($(wc -l <out) > 65 && $(wc -l <out) % 65 == 1))
	[ -z "$(tail -c 1 out)" ]
}

@test "CSV has a line for each queue, and an empty cell for what is not measured" {
	one_step export --csv lo
	[ "$(wc -l <out)" = 66 ]
	[ "$(awk -F, '{ print NF }' out | sort -u)" = 23 ]
	diff <(cut -d, -f6,9,12,17 out | sed -n '1p;5p') - <<-EOF
		queue,packets,cycles_per_packet,p99_cycles
		2,3000,1020,
	EOF
}

@test "a recording becomes CSV, in which a name is never a formula" {
	sed 's/"name": *"eth2"/"name":"=1+1,\\"x"/' "$data/recording-1.jsonl" >recording
	run -0 qcycles export --csv --recording recording
	[[ ${lines[1]} == *",\"'=1+1,\"\"x\",emulated,hooks,all,"* ]]
	run -0 qcycles export --csv --ledger --recording "$data/recording-ledger-1.jsonl"
	grep -Eq ',packet_socket,lost,all protocols,[1-9][0-9]*,.*,tcpdump,,,false$' <<<"$output"
}

@test "bad usage is refused, and leaves an existing file alone" {
	echo precious >old
	refuses 2 "no interface 'nosuch0'" export -o old nosuch0
	refuses 2 "not a recording" export -o old --csv --recording "$data/row-1.json"
	refuses 2 "named twice" export -o old lo lo
	[ "$(cat old*)" = precious ]
	refuses 2 "cannot write 'no/such.prom'" export -o no/such.prom lo
	refuses 2 "of a live port" export --recording old
	refuses 2 "serves only" export --csv --listen 0 lo
	for where in 65536 name.invalid:1 127.0.0.1 ::1 127.0.0.1:; do
		refuses 2 "--listen is" export --listen "$where" lo
	done
}
