// SPDX-License-Identifier: GPL-2.0
/*
 * lab-verdicts native|generic full|empty: XDP on eth2 for lab-mix's frames. Its AF_XDP
 * socket is never read, and has either 64 slots for frames or no buffers at all.
 * Prints "ready", and stays until killed.
 */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "xsk.h"

/* The low byte of UDP's destination port. */
#define PORT_AT 37
#define NO_SUCH_INTERFACE 0x7fffffff

#define LOAD(size, to, from, offset)                                                    \
	{                                                                               \
		.code = BPF_LDX | BPF_MEM | (size), .dst_reg = (to), .src_reg = (from), \
		.off = (offset)                                                         \
	}
#define SKIP_UNLESS(port, count)                                                        \
	{                                                                               \
		.code = BPF_JMP | BPF_JNE | BPF_K, .dst_reg = BPF_REG_4, .imm = (port), \
		.off = (count)                                                          \
	}
#define CALL(helper)                                        \
	{                                                   \
		.code = BPF_JMP | BPF_CALL, .imm = (helper) \
	}

static void attach(int sockets, __u32 mode)
{
	struct bpf_insn code[] = {
		SET(BPF_REG_4, 0),
		LOAD(BPF_W, BPF_REG_2, BPF_REG_1, offsetof(struct xdp_md, data)),
		LOAD(BPF_W, BPF_REG_3, BPF_REG_1, offsetof(struct xdp_md, data_end)),
		{ .code = BPF_ALU64 | BPF_ADD | BPF_K, .dst_reg = BPF_REG_2, .imm = PORT_AT + 1 },
		{ .code = BPF_JMP | BPF_JGT | BPF_X,
		  .dst_reg = BPF_REG_2,
		  .src_reg = BPF_REG_3,
		  .off = 1 },
		LOAD(BPF_B, BPF_REG_4, BPF_REG_2, -1),
		SKIP_UNLESS(110, 2),
		SET(BPF_REG_0, XDP_DROP),
		EXIT,
		SKIP_UNLESS(111, 2),
		SET(BPF_REG_0, XDP_ABORTED),
		EXIT,
		SKIP_UNLESS(112, 4),
		SET(BPF_REG_1, NO_SUCH_INTERFACE),
		SET(BPF_REG_2, 0),
		CALL(BPF_FUNC_redirect),
		EXIT,
		SKIP_UNLESS(113, 6),
		{ .code = BPF_LD | BPF_DW | BPF_IMM,
		  .dst_reg = BPF_REG_1,
		  .src_reg = BPF_PSEUDO_MAP_FD,
		  .imm = sockets },
		{ 0 },
		SET(BPF_REG_2, 0),
		SET(BPF_REG_3, XDP_DROP),
		CALL(BPF_FUNC_redirect_map),
		EXIT,
		SET(BPF_REG_0, XDP_PASS),
		EXIT,
	};

	xdp_attach(code, sizeof(code) / sizeof(*code), mode);
}

int main(int argc, char **argv)
{
	struct xdp_mmap_offsets at;
	int fd = open_socket(&at, 64), sockets = one_entry_map();

	if (argc != 3)
		errx(2, "usage: lab-verdicts native|generic full|empty");
	if (!strcmp(argv[2], "full"))
		fill(fd, &at.fr);
	attach(sockets, strcmp(argv[1], "native") ? XDP_FLAGS_SKB_MODE : XDP_FLAGS_DRV_MODE);
	bind_socket(fd, sockets, XDP_COPY);
	puts("ready");
	fflush(stdout);
	pause();
	return 0;
}
