# shellcheck shell=sh source-path=tests
# A rebind gives back a port with everything on it, in any namespace.
# lab:
# drivers: ixgbe
. guest/port-lib.sh

configure_port
remember_machine
expect_restored_always dpdk compare eth2 --rebind --force --paths dpdk --repeat 1
expect "nothing was given up" "$(grep -c destroys "$tmp/held-err")" 0
ip link delete own
expect "a macvlan's address goes with it" "$(bridge fdb show | grep -c 02:00:00:00:08:09)" 0
