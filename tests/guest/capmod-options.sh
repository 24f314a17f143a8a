# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# Several interfaces, exclusive=1 and promisc=1, each undone on unloading.
# lab:
# drivers: ixgbe
# kernels: one
. guest/capture-lib.sh

ip link set lo up
insmod capmod.ko dev=eth2,lo promisc=1
expect "promiscuous" "$(promiscuity)" 1
before=$(reached_ip)
traffic --count 100
expect "frames that reached IP" $(($(reached_ip) - before)) 100
ping -c 1 127.0.0.1 >/dev/null
expect "eth2" "$(capmod packets)" 100
expect "lo, once each way" "$(value $debugfs/capmod/lo/stats packets)" 2
expect "lo's scope" "$(value $debugfs/capmod/lo/stats scope)" handler

load_capmod exclusive=1 snaplen=14 handler=parse
expect "no longer promiscuous" "$(promiscuity)" 0
before=$(reached_ip)
traffic --count 100 --flows 1
expect "exclusive: capmod" "$(capmod packets)" 100
expect "exclusive: frames that reached IP" $(($(reached_ip) - before)) 0
one_flow=$(capmod digest)

load_capmod snaplen=14 handler=parse
traffic --count 100
expect "snaplen hides the addresses" "$(capmod digest)" "$one_flow"
expect "frames reach IP again" $(($(reached_ip) - before)) 100

expect_match "as nobody" "$(setpriv --reuid nobody cat $debugfs/capmod/eth2/stats 2>&1)" denied
expect_match "ethtool as nobody" "$(setpriv --reuid nobody ethtool -S eth2)" q_cycles
