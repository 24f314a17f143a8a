# shellcheck shell=sh source-path=tests
# Of a port that is in use, compare changes nothing, and sweep only what it sweeps.
# lab:
# drivers: ixgbe
# kernels: 6.1
. guest/port-lib.sh

look="{ ethtool -k eth2 | grep '^generic-receive'; ip -d link show eth2 | grep -o 'promiscuity [0-9]*'; } |
	xargs >>$tmp/seen; lab-traffic --count 100"

# expect_seen WHAT EXPECTED: in every run since the last call.
expect_seen() {
	expect "$1" "$(sort -u "$tmp/seen")" "$2"
	rm "$tmp/seen"
}

run 0 compare eth2 --paths capmod --repeat 1 --traffic "$look"
expect_seen "an idle port" "generic-receive-offload: off promiscuity 1"

add_address
run 0 compare eth2 --paths all --repeat 1 --traffic "$look"
expect_seen "compare" "generic-receive-offload: on promiscuity 0"
run 0 sweep eth2 --queues 4 --handler count --repeat 1 --no-profile --traffic "$look"
expect_seen "sweep" "generic-receive-offload: on promiscuity 0"

undo "ip link set eth2 up"
ip link set eth2 down
refused 3 "eth2 is down and has the address" compare eth2
refused 3 "eth2 is down and has the address" sweep eth2
ip link set eth2 up
wait_for_link

# A drop rule stays in force, and one for a queue goes only while that does.
set_feature ntuple on
ethtool -N eth2 flow-type udp4 dst-port 53 action 3 loc 5
ethtool -N eth2 flow-type udp4 dst-port 54 action -1 loc 9
qcycles sweep eth2 --queues 1,4 --repeat 1 --no-profile >/dev/null --traffic "
	ethtool -n eth2 | sed -n 's/^Filter: //p' | xargs >>$tmp/rules; lab-traffic --count 100" || [ $? = 1 ]
expect "ntuple rules in each step" "$(paste -sd, "$tmp/rules")" "9,5 9"
ethtool -N eth2 delete 5
ethtool -N eth2 delete 9
