// SPDX-License-Identifier: GPL-2.0
#include <bpf/bpf.h>
#include <sys/socket.h>
#include <unistd.h>

#include <qcycles/tsc.h>

#include "source/drops/calibrate.h"
#include "source/drops/shared.h"

#include <drops.skel.h>

/* A round is short, so that some fit between the interrupts of a busy CPU. */
#define ROUNDS 64
#define SKBS 8

/* Closing a socket drops what it has not read. Cycles for each, or 0 and errno. */
static u32 time_drops(void)
{
	unsigned int queued = 0;
	u64 start, cycles;
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends))
		return 0;
	while (queued < SKBS && write(ends[0], "", 1) == 1)
		queued++;
	start = qc_tsc();
	close(ends[1]);
	cycles = qc_tsc() - start;
	close(ends[0]);
	return queued ? cycles / queued : 0;
}

static u32 quickest_drop(void)
{
	u32 least = UINT32_MAX;
	unsigned int i;

	for (i = 0; least && i < ROUNDS; i++) {
		u32 cycles = time_drops();

		least = cycles < least ? cycles : least;
	}
	return least;
}

int qc_calibrate_drops(struct drops_bpf *bpf, u64 *cycles)
{
	int map = bpf_map__fd(bpf->maps.stack_drops);
	u32 bare = quickest_drop();
	struct qc_drop_key key;
	struct bpf_link *link = bare ? bpf_program__attach(bpf->progs.freed) : NULL;

	if (!link)
		return -1;
	bpf->bss->test_ifindex = ~0U;
	bpf->bss->switches[QC_STACK_PROBES].open = 1;
	*cycles = qc_sub(quickest_drop(), bare);
	bpf->bss->switches[QC_STACK_PROBES].open = 0;
	bpf->bss->test_ifindex = 0;
	bpf_link__destroy(link);
	while (!bpf_map_get_next_key(map, NULL, &key) && !bpf_map_delete_elem(map, &key))
		;
	return 0;
}
