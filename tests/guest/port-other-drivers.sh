# shellcheck shell=sh source-path=tests
# Settings are made and restored on drivers that refuse or ignore what others take.
# lab:
# drivers: ixgbe
# kernels: 6.1
. guest/tool-lib.sh

show='ethtool --per-queue mock0 --show-coalesce'
look="$show | awk '/^Adaptive/ { mode = \$3 } /^rx-usecs:/ { print mode \"/\" \$2 }' | sort -u |
	xargs >>$tmp/seen; echo 100 >/sys/module/mocknic/parameters/send"

# expect_steps WHAT EXPECTED OPTION...: what all queues had in each step.
expect_steps() {
	what=$1 expected=$2
	shift 2
	$show >"$tmp/before"
	: >"$tmp/seen"
	run 0 sweep mock0 --source counters --repeat 1 --no-profile --traffic "$look" "$@"
	expect "$like: $what" "$(paste -sd, "$tmp/seen")" "$expected"
	$show | diff "$tmp/before" - || fail "$like: $what: not restored"
}

undo "rmmod mocknic 2>/dev/null"
for like in i40e ice iavf idpf mlx5_core; do
	insmod mocknic.ko like=$like
	ip link set mock0 up
	expect_steps "a list" off/10,off/100 --rx-usecs 10,100
	# As on mlx5, the first call only turns it off.
	ethtool --per-queue mock0 queue_mask 0x4 --coalesce adaptive-rx off
	ethtool --per-queue mock0 queue_mask 0x4 --coalesce rx-usecs 72
	expect_steps "one value, held" off/30,off/30 --queues 1,4 --rx-usecs 30
	rmmod mocknic
done

send='echo 100 >/sys/module/mocknic/parameters/send'

insmod mocknic.ko like=ice
ip link set mock0 up
ethtool -N mock0 flow-type udp4 dst-port 53 action 1 loc 0
run 0 sweep mock0 --source counters --queues 1,2,3 --repeat 1 --no-profile --json --traffic "$send"
expect_json "ice: steps beside an ntuple rule" '[.steps[].port.rx_queues]' '[1,2,3]'
expect "ice: its queues and its rule" \
	"$({ ethtool -l mock0; ethtool -n mock0; } | grep -cE '^Combined:.4|^Filter: 0')" 3
rmmod mocknic

insmod mocknic.ko like=igb
run 0 compare mock0 --paths capmod --repeat 1 --traffic "$send"
expect_match "igb: the table of its first opening stays" "$(ethtool -x mock0)" '0: +0 +1 +0 +0'
expect "igb: it is down again" "$(cat /sys/class/net/mock0/operstate)" down
