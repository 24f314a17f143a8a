# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# From a stock Debian 12 to the three commands, and back.
# shellcheck source=tests/guest/lib.sh
. /lab/lib.sh

release=$(uname -r)

reload_driver() {
	modprobe -r ixgbe
	modprobe ixgbe
	ip link set eth2 up
	wait_for_link
}

initramfs_modules() {
	lsinitramfs "/boot/initrd.img-$release" |
		sed -nE 's,.*/([a-z]+/(ixgbe|qcycles))\.ko,\1,p' | sort | xargs
}

added_lines() {
	ethtool -S eth2 | grep -c q_cycles || :
}

expect "q_cycles lines at first" "$(added_lines)" 0
dpkg --force-confold -i /debs/*.deb
expect "the initramfs" "$(initramfs_modules)" "dkms/qcycles qcycles/ixgbe"
reload_driver

traffic --count 1000
ethtool -S eth2 | grep q_cycles >"$tmp/lines"
expect "ethtool's packets" "$(awk '/rx_.*_pkts/ { n += $2 } END { print n }' "$tmp/lines")" 1000

cd "/lib/modules/$release/updates/dkms"
insmod capmod.ko dev=eth2
traffic --count 1000
expect "capmod's packets" "$(capmod packets)" 1000

cd /usr/bin
lab-traffic --count 0 --rate 1000 &
wires=$!
lab-traffic --count 0 --rate 1000 --port dpdk &
wires="$wires $!"
./dpdk-cap -l 0-7 -- --compare | tee "$tmp/table"
# shellcheck disable=SC2086 # a list
kill $wires
wait
expect_row capmod "$tmp/table"
expect_row dpdk "$tmp/table"

rmmod capmod
# shellcheck disable=SC2016 # for the traffic command's shell
qcycles compare --repeat 1 eth2 --dpdk-port 0000:02:00.0 --traffic \
	'[ $QCYCLES_PATH = dpdk ] && port=dpdk; lab-traffic --count 1234 --port ${port:-eth2}' \
	>"$tmp/table"
for path in driver capmod dpdk; do
	expect_match "qcycles compare's $path row" "$(cat "$tmp/table")" "^$path +1234 "
done

dpkg --remove qcycles-dkms
expect "the initramfs after removal" "$(initramfs_modules)" ixgbe/ixgbe
reload_driver
expect "q_cycles lines after removal" "$(added_lines)" 0
traffic --count 1000
expect "the stock driver's packets" "$(cat "$net/statistics/rx_packets")" 1000
