#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0

setup() {
	cd "$BATS_TEST_DIRNAME/../.." || return
	kernel=$(scripts/kernel-tree 6.1)
	tree="$BATS_TEST_TMPDIR/my tree"
	out=$BATS_TEST_TMPDIR/out
	cp -r "$kernel/source" "$tree"
}

snapshot() {
	(cd "$tree" && find . -type f -exec md5sum {} + | sort)
}

# refused REGEX ARGUMENT...: one line, and the tree is as it was.
refused() {
	local before

	before=$(snapshot)
	run scripts/patch-driver --headers "$kernel/headers" --out "$out" "${@:2}"
	[ "$status" -ne 0 ]
	[[ $output =~ $1 && $output != *$'\n'* ]]
	[ "$(snapshot)" = "$before" ]
}

@test "patches the tree and builds the module: the accounting, then the tap, then nothing" {
	export KBUILD_ARGS=KCFLAGS=-Werror
	scripts/patch-driver --headers "$kernel/headers" --out "$out" --no-tap virtio_net "$tree"
	grep -q qc_rx_end "$tree/drivers/net/virtio_net.c"
	[ "$(grep -c qc_tap "$tree/drivers/net/virtio_net.c")" = 0 ]
	[ -e "$tree/include/linux/qcycles/hooks.h" ]
	/sbin/modinfo -F depends "$out/virtio_net.ko" | grep -q qcycles

	scripts/patch-driver --headers "$kernel/headers" --out "$out" virtio_net "$tree"
	grep -q qc_tapping "$tree/drivers/net/virtio_net.c"
	nm "$out/virtio_net.ko" | grep -q qc_tap_key
	refused 'virtio_net in .* already has the tap; drop --no-tap' --no-tap virtio_net "$tree"

	once=$(snapshot)
	scripts/patch-driver --headers "$kernel/headers" --out "$out" virtio_net "$tree"
	[ "$(snapshot)" = "$once" ]
}

@test "a hunk that does not fit is named" {
	sed -i 's/bool wd = ring->xsk_pool/bool wd = ring->pool/' \
		"$tree/drivers/net/ethernet/intel/ixgbe/ixgbe_main.c"
	refused 'hunk [0-9]+ of .*ixgbe_main.c \(near "int ixgbe_poll' bnx2,ixgbe "$tree"
}

@test "where only the tap does not fit, the accounting can be had alone" {
	sed -i 's/len <= bp->rx_copy_thresh/bp->rx_copy_thresh >= len/' \
		"$tree/drivers/net/ethernet/broadcom/bnx2.c"
	refused 'bnx2/2-tap.patch: hunk 2 .*; leave out the tap' bnx2 "$tree"
	scripts/patch-driver --check --no-tap bnx2 "$tree"
}

@test "with no variant that fits, each one's hunk is named" {
	sed -i 's/return stats.packets;/return 0;/' "$tree/drivers/net/virtio_net.c"
	refused 'no variant.*plain-stats/1-accounting.patch: hunk.*queue-stats/1-accounting.patch: hunk' \
		virtio_net "$tree"
}

@test "a failed build leaves the tree unchanged" {
	echo '#error planted' >>"$tree/drivers/net/virtio_net.c"
	before=$(snapshot)
	run scripts/patch-driver --headers "$kernel/headers" --out "$out" virtio_net "$tree"
	[ "$status" -eq 1 ]
	[[ $output == *planted*"the build failed"* ]]
	[ "$(snapshot)" = "$before" ]
}

@test "source of another version is refused" {
	sed -i 's/^SUBLEVEL = .*/SUBLEVEL = 1/' "$tree/Makefile"
	refused 'source is Linux 6.1.1 but the headers are 6.1.[0-9]+' ixgbe "$tree"
}

@test "an unknown driver, and a tree without the driver, are refused" {
	refused "no patch for 'e1000'; use one of: .*ixgbe" e1000 "$tree"
	refused 'no source for ixgbe' ixgbe "$tree/scripts"
}

@test "no patch adds more than 100 lines to its driver" {
	for series in 6.1 6.12; do
		for driver in ixgbe bnx2 virtio_net; do
			stock=$(scripts/kernel-tree $series)/source
			rm -rf "$tree"
			cp -r "$stock" "$tree"
			bash -c '. scripts/lib/common.sh; . scripts/lib/drivers.sh; apply_patches "$@"' \
				- "$tree" $driver
			added=$(diff -r "$stock" "$tree" | grep -c '^>')
			[ "$added" -gt 30 ]
			[ "$added" -le 100 ]
		done
	done
}
