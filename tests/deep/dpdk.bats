# SPDX-License-Identifier: GPL-2.0
# dpdk-cap with the DPDK, compiler and libraries of later Debians. That of
# bookworm, 22.11, is the host's.

bats_require_minimum_version 1.5.0

root=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)

# inside COMMAND...: in the copy of the checkout, and apart from this run of bats.
inside() {
	env -C "$BATS_TEST_TMPDIR/qcycles" -i "HOME=$HOME" "QCYCLES_CACHE=${QCYCLES_CACHE-}" \
		"XDG_CACHE_HOME=${XDG_CACHE_HOME-}" "PATH=$PATH" CFLAGS=-O2 WERROR=1 \
		nice "$root/tests/deep/with-dpdk" "$suite" "$@" 3>&-
}

# For the guest, with the loader and the libraries of its Debian.
keep_program() {
	mkdir -p "$BATS_FILE_TMPDIR/later/$suite"
	# shellcheck disable=SC2016 # for the inner shell
	inside bash -ec '
		files=(dpdk-cap /usr/lib/*/{librte_mempool_ring.so,librte_net_ixgbe.so,libgcc_s.so.1})
		cp -L "${files[@]}" "$0"
		ldd "${files[@]}" | grep -o "/[^ ]* (0x" | cut -d" " -f1 | sort -u | xargs cp -Lt "$0"
		' "$BATS_FILE_TMPDIR/later/$suite"
}

# passes_on SUITE LEAST-VERSION
passes_on() {
	local units=("$root"/tests/unit/dpdk/test_*.c) unit

	suite=$1
	mkdir "$BATS_TEST_TMPDIR/qcycles"
	tar -C "$root" -c --exclude={./.git,./build,./qcycles,./dpdk-cap} . |
		tar -C "$BATS_TEST_TMPDIR/qcycles" -x
	[ ! -e "$root/../shared" ] || cp -rL "$root/../shared" "$BATS_TEST_TMPDIR"
	echo "# DPDK $(inside pkg-config --modversion libdpdk)" >&3
	inside pkg-config --atleast-version="$2" libdpdk

	inside make -s -j"$(nproc)" DESTDIR="$BATS_TEST_TMPDIR/stage" PREFIX=/usr KDIR= install
	inside "$BATS_TEST_TMPDIR/stage/usr/bin/dpdk-cap" --help
	keep_program

	units=("${units[@]/#"$root"/build}")
	inside make -s -j"$(nproc)" "${units[@]%.c}" build/tests/lab/count-frames \
		build/lab/bin/lab-offer
	for unit in "${units[@]%.c}"; do
		inside env RANDOM_FILTERS=3000 "$unit"
	done
	inside bats --print-output-on-failure tests/dpdk
}

@test "dpdk-cap builds, installs and passes its tests on DPDK 24.11" {
	passes_on trixie 24.11
}

@test "dpdk-cap builds, installs and passes its tests on DPDK 25.11" {
	passes_on sid 25.11
}

# No virtual device fills the counters of its queues.
@test "both account for every frame on the lab's 82599" {
	tar -C "$BATS_FILE_TMPDIR" -cf "$BATS_TEST_TMPDIR/later.tar" later/{trixie,sid}
	"$root/scripts/lab" run --stock --cpus 2 --file "$root/tests/guest" \
		--file "$BATS_TEST_TMPDIR/later.tar" "$root/tests/deep/dpdk-guest.sh" 3>&-
}

@test "many random filters select as in libpcap on the host's DPDK" {
	RANDOM_FILTERS=3000 "$root/build/tests/unit/dpdk/test_filter"
}
