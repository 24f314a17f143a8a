# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats
# The lab's QEMU, with stale-section.patch.

# Through QEMU's monitor: the card at 00:03.0 loses its BARs, and gets them back.
toggle_bars() {
	timeout 300 sh -c 'until [ -s serial ]; do sleep 0.05; done'
	echo 'o /w 0xcf8 0x80001804'
	for _ in {1..100}; do
		printf 'o /h 0xcfc %s\n' 0 2
	done
	echo quit
}

@test "a write to the APIC reaches no other device while the memory map changes" {
	qemu=$("$BATS_TEST_DIRNAME/../../scripts/lib/build-qemu")
	cd "$BATS_TEST_TMPDIR"
	as --32 -o kernel.o "$BATS_TEST_DIRNAME/apic-writer.S"
	ld -m elf_i386 -N -Ttext 0x100000 --no-warn-rwx-segments -o kernel kernel.o

	toggle_bars | "$qemu" -nodefaults -display none -machine q35 -accel tcg \
		-L /usr/share/seabios -L /usr/share/qemu -device virtio-net-pci,addr=3,romfile= \
		-kernel kernel -serial file:serial -monitor stdio >/dev/null
	[ -s serial ]
}
