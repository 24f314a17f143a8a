// SPDX-License-Identifier: GPL-2.0
/* lab-xdp drop|pass: prints "ready", and keeps that verdict until killed. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "xdp.h"

int main(int argc, char **argv)
{
	bool pass = argc == 2 && !strcmp(argv[1], "pass");
	struct bpf_insn code[] = {
		SET(BPF_REG_0, pass ? XDP_PASS : XDP_DROP),
		EXIT,
	};

	xdp_attach(code, 2, XDP_FLAGS_DRV_MODE);
	puts("ready");
	fflush(stdout);
	pause();
	return 0;
}
