# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# qcycles latency finds that a veth receives on the queue that its peer sent on.
# lab: --stock
# drivers: virtio_net
# kernels: 6.12
. guest/tool-lib.sh

ip link add port numrxqueues 4 numtxqueues 4 type veth peer name peer numrxqueues 4 numtxqueues 4
undo "ip link delete port"
ip link set port up
ip link set peer up
ip address add 192.0.2.1/24 dev peer
ip neighbour add 192.0.2.2 lladdr 02:00:00:00:00:01 dev peer
echo f >/sys/class/net/peer/queues/tx-2/xps_cpus

run 0 latency port --json --budget 100 --direction in --port 9 \
	--traffic "lab-socket send udp 192.0.2.2 9 5"
expect_json "packets by queue" '[.in.queues[] | [.queue, .stages.total.packets]]' '[[2,5]]'
