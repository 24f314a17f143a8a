/* SPDX-License-Identifier: GPL-2.0 */
/* Attaching a few BPF instructions to eth2, for as long as the process lives. */
#ifndef TESTS_XDP_H
#define TESTS_XDP_H

#include <bpf/bpf.h>
#include <err.h>
#include <linux/if_link.h>
#include <net/if.h>

#define SET(reg, value)                                                               \
	{                                                                             \
		.code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = (reg), .imm = (value) \
	}
#define EXIT                               \
	{                                  \
		.code = BPF_JMP | BPF_EXIT \
	}

static inline void xdp_attach(const struct bpf_insn *code, size_t length, __u32 mode)
{
	LIBBPF_OPTS(bpf_link_create_opts, options, .flags = mode);
	int program;

	program = bpf_prog_load(BPF_PROG_TYPE_XDP, "lab", "GPL", code, length, NULL);
	if (program < 0)
		err(1, "loading the XDP program");
	if (bpf_link_create(program, (int)if_nametoindex("eth2"), BPF_XDP, &options) < 0)
		err(1, "attaching it to eth2");
}

#endif /* TESTS_XDP_H */
