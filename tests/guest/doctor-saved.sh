# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# One fault is named from a recording, from a collection, and from the real
# programs' output. A collection has no address or host name.
# lab:
# drivers: bnx2 virtio_net
# kernels: 6.12
. guest/doctor-lib.sh

paste() {
	for command in 'ethtool -S eth2' 'cat /proc/interrupts' 'cat /proc/softirqs' \
		'cat /proc/net/softnet_stat' 'ip -s -s link' 'ethtool -l eth2'; do
		echo "# $command"
		$command
	done
}

undo "hostname '$(hostname)'"
hostname secret-host
add_address
start_ready lab-reader udp
crowd_irqs

paste >"$tmp/paste"
offer --dst-ip "$address"
run 0 record eth2 --seconds 2 -o "$tmp/recording"
run 0 collect --seconds 2 -o "$tmp/collection"
stop
paste >>"$tmp/paste"

for file in recording collection paste; do
	run 1 doctor --json "$tmp/$file"
	first "$file" irq-imbalance 'run on CPU 0'
done

run 1 doctor --json "$tmp/collection"
expect_json "the reader that lost packets" \
	'[.findings[] | select(.id == "socket-full") | .evidence | test("lab-reader .* port 9,")]' '[true]'
expect "names and addresses" \
	"$(grep -Eic "secret-host|$address|0\.0\.0\.0|\[::|$(cat $net/address)" "$tmp/collection")" 0
