// SPDX-License-Identifier: GPL-2.0
#include <sys/mman.h>

#include "base/clock.h"
#include "rings.h"

static u64 real_time(void *unused)
{
	RTE_SET_USED(unused);
	return qc_read_clock(CLOCK_REALTIME);
}

static size_t mapping_size(u64 size, u32 snaplen)
{
	return sizeof(struct qc_ring_control) + qc_ring_span(size, snaplen);
}

/* Populated now, as a page fault in a poll would lose frames. */
static int add_ring(struct rings *rings, u64 size, u32 snaplen)
{
	unsigned int queue = rings->merge.count;
	struct qc_ring_control *control = mmap(NULL, mapping_size(size, snaplen),
					       PROT_READ | PROT_WRITE,
					       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	u8 *data = (u8 *)(control + 1);

	if (control == MAP_FAILED)
		return -1;
	rings->copier[queue] = (struct copier){
		.producer = { .control = control, .data = data, .size = size },
		.snaplen = snaplen,
		.queue = queue,
	};
	rings->cursor[queue] = (struct qc_cursor){ .control = control, .data = data, .size = size };
	rings->merge.count++;
	return 0;
}

int rings_open(struct rings *rings, unsigned int queues, u64 size, u32 snaplen)
{
	rings->merge =
		(struct qc_merge){ .cursor = rings->cursor, .heap = rings->heap, .now = real_time };
	while (rings->merge.count < queues)
		if (add_ring(rings, size, snaplen))
			return -1;
	return 0;
}

void rings_close(struct rings *rings)
{
	while (rings->merge.count) {
		struct copier *copier = &rings->copier[--rings->merge.count];

		munmap(copier->producer.control,
		       mapping_size(copier->producer.size, copier->snaplen));
	}
}
