/* SPDX-License-Identifier: GPL-2.0 */
/* A multiboot kernel for qemu.bats. It prints y if cmpxchg8b leaves the trap flag alone. */
	.set MAGIC, 0x1badb002
	.set COM1, 0x3f8
	.set TRAP_FLAG, 0x100

	.long MAGIC, 0, -MAGIC

	.globl _start
_start:
	mov $stack, %esp
	mov $TRAP_FLAG, %esi
	pushf
	popf
	add %esi, %edi
	cmpxchg8b operand
	pushf
	testl $TRAP_FLAG, (%esp)
	mov $'y', %al
	jz 1f
	mov $'n', %al
1:	mov $COM1, %dx
	out %al, %dx
	/* With no table of handlers, a fault resets the machine. */
	lidt no_handlers
	ud2

	.data
operand:
	.quad 0
no_handlers:
	.quad 0
	.space 16
stack:
