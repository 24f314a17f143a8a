# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats
# The lab's QEMU, with the patches beside this file.

setup() {
	qemu=$("$BATS_TEST_DIRNAME/../../scripts/lib/build-qemu")
	cd "$BATS_TEST_TMPDIR" || return
}

# boot SOURCE OPTION...: what the kernel prints is in ./serial.
boot() {
	as --32 -o kernel.o "$BATS_TEST_DIRNAME/$1"
	ld -m elf_i386 -N -Ttext 0x100000 --no-warn-rwx-segments -o kernel kernel.o
	timeout 600 "$qemu" -nodefaults -display none -no-reboot -machine q35 -accel tcg \
		-L /usr/share/seabios -L /usr/share/qemu -kernel kernel -serial file:serial "${@:2}"
}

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
	toggle_bars |
		boot apic-writer.S -device virtio-net-pci,addr=3,romfile= -monitor stdio >/dev/null
	[ -s serial ]
}

@test "cmpxchg8b does not take an operand for the flags" {
	boot flags-checker.S
	[ "$(<serial)" = y ]
}
