/* SPDX-License-Identifier: GPL-2.0 */
/* A multiboot kernel for qemu.bats. It prints a line, and writes to its APIC for ever. */
	.set MAGIC, 0x1badb002
	.set COM1, 0x3f8
	.set APIC_TIMER_COUNT, 0xfee00380

	.long MAGIC, 0, -MAGIC

	.globl _start
_start:
	mov $COM1, %dx
	mov $'\n', %al
	out %al, %dx
	/* QEMU empties a TLB only between two blocks of code. */
1:	.rept 64
	movl $0, APIC_TIMER_COUNT
	.endr
	jmp 1b
