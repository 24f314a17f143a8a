# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# On a stock driver, compare times capmod's whole poll with BPF.
# lab: --stock --exact
# drivers: ixgbe
# kernels: 6.1
. guest/tool-lib.sh

refused 3 "nothing to measure on eth2" record --source hooks eth2
remember_machine
run 0 compare eth2 --dpdk-port 02:00.0 --handler spin:1000 --repeat 1 --json \
	--traffic "lab-traffic --count 20000 --port \$QCYCLES_PORT --stats >$tmp/\$QCYCLES_PATH"
expect_json "the driver row" \
	'.paths[0] | [.cycles_per_packet, (.not_measured.cycles_per_packet | test("not patched"))]' \
	'[null,true]'
expect_json "the capmod row" '.paths[1] | [.scope, .source, .packets, .ratio_to_dpdk > 1]' \
	'["path","bpf",20000,true]'
clock=$(($(value "$tmp/capmod" elapsed_ns) / 20000))
expect_cost "its cost, by the lab's clock" "$(jq '.paths[1].cycles_per_packet | round' "$tmp/out")" \
	$clock $((clock / 20))
expect_cost "its handler" "$(jq '.paths[1].stages.handler | round' "$tmp/out")" 1015 50
expect_json "the DPDK row" '[.paths[2].packets, .digests_equal]' '[20000,true]'
expect_restored "stock driver"
