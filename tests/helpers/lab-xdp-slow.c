// SPDX-License-Identifier: GPL-2.0
/*
 * lab-xdp-slow QUEUE NS: prints "ready", and until killed holds up each frame
 * on that queue of eth2 for that long.
 */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "xdp.h"

/* The verifier wants a bound. */
#define MAX_TURNS 2000

static struct bpf_insn op(__u8 code, __u8 dst, __u8 src, __s16 off, int imm)
{
	return (struct bpf_insn){ code, dst, src, off, imm };
}

static void attach(int queue, int ns)
{
	struct bpf_insn code[] = {
		op(BPF_LDX | BPF_MEM | BPF_W, 0, 1, offsetof(struct xdp_md, rx_queue_index), 0),
		op(BPF_JMP | BPF_JNE | BPF_K, 0, 0, 8, queue),
		op(BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_ktime_get_ns),
		SET(6, ns),
		op(BPF_ALU64 | BPF_ADD | BPF_X, 6, 0, 0, 0),
		SET(7, 0),
		op(BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_ktime_get_ns),
		op(BPF_JMP | BPF_JGE | BPF_X, 0, 6, 2, 0),
		op(BPF_ALU64 | BPF_ADD | BPF_K, 7, 0, 0, 1),
		op(BPF_JMP | BPF_JLT | BPF_K, 7, 0, -4, MAX_TURNS),
		SET(0, XDP_PASS),
		EXIT,
	};

	xdp_attach(code, sizeof(code) / sizeof(*code), XDP_FLAGS_DRV_MODE);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(2, "usage: lab-xdp-slow QUEUE NS");
	attach((int)strtol(argv[1], NULL, 10), (int)strtol(argv[2], NULL, 10));
	puts("ready");
	fflush(stdout);
	pause();
	return 0;
}
