# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats
# The alert rules and the dashboard, with Debian's Prometheus on a namespace's loopback.
# shellcheck disable=SC2154 # common.bash sets root
load ../cli/common
load ../cli/live
load ../cli/namespaces
load ../cli/veth
load ../cli/exporter

shipped=$root/packaging/monitoring

setup_file() {
	need_prometheus
	PATH=$PATH:/usr/sbin
}

teardown() {
	stop_started
}

@test "each alert fires when it should, and only then" {
	promtool check rules "$shipped/alerts.yml"
	promtool test rules "$BATS_TEST_DIRNAME/alerts.yml"
	while read -r alert; do
		grep -qx " *alertname: $alert" "$BATS_TEST_DIRNAME/alerts.yml"
	done < <(sed -n 's/.*- alert: //p' "$shipped/alerts.yml")
}

start_prometheus() {
	cat >prometheus.yml <<-END
		global: { scrape_interval: 1s, evaluation_interval: 200ms }
		rule_files: ['$shipped/alerts.yml']
		scrape_configs: [{ job_name: any, static_configs: [{ targets: ['127.0.0.1:9463'] }] }]
	END
	start prometheus.log "${inside[@]}" prometheus --config.file prometheus.yml \
		--web.listen-address 127.0.0.1:9090 --storage.tsdb.path data
}

# finds QUERY: it parses, and has a result, which is left in the file answer.
finds() {
	"${inside[@]}" curl -s --noproxy '*' --max-time 20 -o answer --data-urlencode "query=$1" \
		http://127.0.0.1:9090/api/v1/query && jq -e '.data.result[0]' answer >/dev/null
}

# As Grafana would send them, for any port.
dashboard_queries() {
	# shellcheck disable=SC2016 # Grafana's variables
	jq -r '.panels[].targets[].expr, (.templating.list[].query | capture("label_values.(?<series>.*), ").series)' \
		"$shipped/dashboard.json" | sed 's/$__rate_interval/5m/g; s/$instance\|$interface/.*/g'
}

# Enough for every metric: polls, a reader that keeps up, and datagrams that a rule refuses.
keep_sending() {
	"${inside[@]}" nft 'add table netdev t
		add chain netdev t c { type filter hook ingress device eth2 priority 0; }
		add rule netdev t c drop'
	# shellcheck disable=SC2016 # for the inner shell
	start sender "${inside[@]}" sh -c 'echo; for i in $(seq 3000); do lab-flows feed 200; sleep 0.02; done'
}

@test "a planted loss fires the alert, and every query finds the exporter's samples" {
	enter
	make_veth
	start reader "${inside[@]}" tcpdump -i eth2 -B 64 -s 200 -w /dev/null
	reader=$!
	start_export eth2
	start_prometheus
	wait_until finds 'rate(qcycles_port_lost_packets_total[5m]) == 0'
	run -1 finds 'ALERTS{alertname="QcyclesPacketsLost"}'

	kill -STOP "$reader"
	"${inside[@]}" taskset -c 0 lab-flows feed 5120
	wait_until finds 'ALERTS{alertname="QcyclesPacketsLost",alertstate="firing",interface="eth2"}'
	kill "$reader"
	kill -CONT "$reader"
	wait "$reader"
	dropped=$(sed -n 's/ packets dropped by kernel$//p' reader)
	wait_until finds "qcycles_port_lost_packets_total == $dropped"

	start reader "${inside[@]}" tcpdump -i eth2 -s 200 -w /dev/null
	keep_sending
	while read -r query; do
		wait_until finds "last_over_time(($query)[5m:200ms])" || { cat answer && echo "$query" && false; }
	done < <(dashboard_queries && grep -o 'qcycles_[a-z_]*' "$shipped/alerts.yml" | sort -u)
}
