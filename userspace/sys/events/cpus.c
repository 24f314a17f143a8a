// SPDX-License-Identifier: GPL-2.0
#include <sys/mman.h>
#include <unistd.h>

#include <bpf/libbpf.h>

#include "sys/events/cpus.h"

#define SLOTS_SIZE (QC_METER_SLOTS * sizeof(struct qc_event_slot))

int qc_counters_size(struct bpf_map *counters, const struct qc_event_list *list)
{
	int cpus = libbpf_num_possible_cpus();

	if (cpus < 0)
		return cpus;
	return bpf_map__set_max_entries(counters, cpus * list->events.count);
}

/* An offline CPU, or a kind of core that lacks the event, leaves a hole. */
int qc_counters_fill(struct bpf_map *counters, const struct qc_event_list *list)
{
	u32 key, count = list->events.count;
	int ret = 0;

	for (key = 0; !ret && key < bpf_map__max_entries(counters); key++) {
		int fd = qc_event_open(list, key % count, (int)(key / count));

		if (fd < 0)
			continue;
		ret = bpf_map__update_elem(counters, &key, sizeof(key), &fd, sizeof(fd), BPF_ANY);
		close(fd);
	}
	return ret;
}

const struct qc_event_slot *qc_event_slots_map(const struct bpf_map *all_totals)
{
	void *slots = mmap(NULL, SLOTS_SIZE, PROT_READ, MAP_SHARED, bpf_map__fd(all_totals), 0);

	return slots == MAP_FAILED ? NULL : slots;
}

void qc_event_slots_unmap(const struct qc_event_slot *slots)
{
	if (slots)
		munmap((void *)slots, SLOTS_SIZE);
}

struct qc_event_totals qc_event_slot_read(const struct qc_event_slot *slot)
{
	struct qc_event_totals totals;
	u64 sequence;

	do {
		sequence = __atomic_load_n(&slot->sequence, __ATOMIC_ACQUIRE);
		totals = slot->totals;
		/* The copy must be over before the second look. */
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
	} while (sequence & 1 || sequence != __atomic_load_n(&slot->sequence, __ATOMIC_RELAXED));
	return totals;
}
