# SPDX-License-Identifier: GPL-2.0
# make series, on the parts of a kernel tree that it changes. tests/matrix
# compiles the result.

load common

setup() {
	series=$BATS_TEST_TMPDIR/series
}

# apply_to KERNEL: leaves the test in a patched copy.
apply_to() {
	cp -r "$("${root:?}/scripts/kernel-tree" "$1")/source" "$BATS_TEST_TMPDIR/tree"
	cd "$BATS_TEST_TMPDIR/tree" || return
	"$root/scripts/make-series" . "$series"
	apply_series "$series"
}

@test "on 6.12 it applies, and passes checkpatch --strict" {
	apply_to 6.12
	check_series "$series" --no-tree
}

@test "on 6.1 it does too, with the taps last and nothing out of tree" {
	apply_to 6.1
	check_series "$series" --no-tree
	drivers=$(dirname "$root"/driver-patches/*/sources | xargs -n1 basename)
	diff <(git log --reverse --format=%s | cut -d: -f1 | grep -vxE 'base|net|docs') \
		<(printf '%s\n' "$drivers" "$drivers")
	run -1 git grep qc_tap "HEAD~$(wc -l <<<"$drivers")" -- drivers
	grep -q napi_gro_flush net/qcycles/netdev.h
	run -1 grep -E 'LINUX_VERSION|KERNEL_VERSION|__KERNEL__|compat\.h|Signed-off-by' \
		"$series"/*

	run -2 "$root/scripts/make-series" . "$series"
	says "already has qcycles"
}

@test "a directory that is no kernel tree is refused" {
	run ! make -s -C "$root" series TREE="$BATS_TEST_TMPDIR"
	says "$BATS_TEST_TMPDIR is not the top of a kernel source tree"
}
