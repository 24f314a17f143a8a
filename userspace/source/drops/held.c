// SPDX-License-Identifier: GPL-2.0
#include <sys/param.h>

#include "source/drops/held.h"

const struct qc_loss qc_held_lines[] = {
	[QC_IN_BACKLOG] = { .place = QC_AT_BACKLOG, .name = "softnet_dropped", .in_dropped = true },
	[QC_IN_RCVBUF_ERRORS] = { .place = QC_AT_UDP_SOCKET, .name = "RcvbufErrors" },
	[QC_IN_MEM_ERRORS] = { .place = QC_AT_UDP_SOCKET, .name = "MemErrors" },
};

/* The two are not read at one instant, so the step before has its say too. */
bool qc_held_settle(struct qc_held *held, struct qc_value rise, bool sampled)
{
	bool pure = rise.measured && !held->mixed, own = held->own;
	bool only_own = pure && held->was_pure && (own || held->was_own);

	held->counted += rise.n;
	held->unclaimed = sampled && pure && held->was_pure && !only_own ? rise.n : 0;
	held->trusted = only_own && (held->trusted || sampled);
	held->probed += held->own;
	if (only_own) {
		held->total = MAX(held->total, held->offset + held->counted);
	} else {
		held->probed = held->total + held->own;
		held->offset = held->probed - held->counted;
	}
	if (!held->trusted)
		held->total = MAX(held->total, held->probed);
	held->was_own = own;
	held->was_pure = pure;
	held->own = 0;
	held->mixed = false;
	return sampled && own && !held->trusted;
}

void qc_held_offer(struct qc_held *held, u64 rise)
{
	held->unclaimed = MIN(held->unclaimed, held->counted) + rise;
	held->counted = rise;
}

u64 qc_held_claim(struct qc_held *held, u64 drops)
{
	u64 n = MIN(drops, held->unclaimed);

	held->unclaimed -= n;
	return n;
}
