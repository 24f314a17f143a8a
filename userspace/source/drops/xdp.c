// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/bpf.h>
#include <stdlib.h>
#include <sys/param.h>

#include "nic/nic.h"
#include "source/drops/xdp.h"

/* A driver's line. Its count is the driver's own, at the last reading. */
struct qc_xdp_holder {
	struct qc_loss line;
	u64 taken;
};

static const char *name_of(const struct qc_drop_key *key)
{
	if (key->event == QC_XDP_VERDICT)
		return key->reason == XDP_TX ? "XDP_TX" : "XDP_ABORTED";
	if (key->event == QC_XDP_TO_SOCKET && key->reason == ENOBUFS)
		return "rx_ring_full";
	if (key->event == QC_XDP_TO_SOCKET && key->reason == ENOMEM)
		return "fill_ring_empty";
	if (key->event == QC_XDP_TO_DEVICE)
		return "xdp_devmap_xmit";
	return key->event == QC_XDP_TO_CPU ? "xdp_cpumap_enqueue" : "XDP_REDIRECT";
}

bool qc_xdp_line(struct qc_loss *line, const struct qc_drop_key *key)
{
	bool socket = key->event == QC_XDP_TO_SOCKET &&
		      (key->reason == ENOBUFS || key->reason == ENOMEM);

	line->place = socket ? QC_AT_XDP_SOCKET : QC_AT_XDP;
	line->kind = QC_LOST;
	QC_TEXT_SET(line->name, name_of(key));
	return key->event != QC_XDP_VERDICT || key->reason != XDP_REDIRECT;
}

void qc_xdp_overlap_add(struct qc_xdp_overlap *overlap, const struct qc_drop_rise *rise,
			struct qc_loss *line)
{
	const struct qc_drop_key *key = &rise->key;
	bool aborted = key->event == QC_XDP_VERDICT && key->reason != XDP_TX;
	unsigned int i;

	if (key->generic || key->event >= QC_XDP_TO_DEVICE)
		return;
	*(aborted ? &overlap->aborted : &overlap->failed) += rise->n;
	for (i = 0; i < overlap->count; i++)
		if (overlap->holder[i].line.holds &
		    (aborted ? QC_HOLDS_XDP_ABORTED : QC_HOLDS_XDP_FAILED))
			line->in_dropped |= overlap->holder[i].line.in_dropped;
}

static struct qc_xdp_holder *holder_of(struct qc_xdp_overlap *overlap, const struct qc_loss *line)
{
	struct qc_xdp_holder *holder;

	for (holder = overlap->holder; holder != overlap->holder + overlap->count; holder++)
		if (qc_same_loss(&holder->line, line))
			return holder;
	holder = qc_array_add(overlap, holder, count);
	if (holder)
		*holder = (struct qc_xdp_holder){ .line = *line };
	return holder;
}

static u64 pay(u64 *debt, u64 most)
{
	u64 n = MIN(*debt, most);

	*debt -= n;
	return n;
}

static void take_off(struct qc_xdp_overlap *overlap, struct qc_xdp_holder *holder,
		     struct qc_loss *line, bool sampled)
{
	u64 rise = qc_sub(line->n.n, holder->line.n.n), taken = 0;

	if (line->n.n < holder->line.n.n)
		holder->taken = 0;
	holder->line.n = line->n;
	if (line->holds & QC_HOLDS_XDP_ABORTED)
		taken += pay(&overlap->aborted, rise);
	if (line->holds & QC_HOLDS_XDP_FAILED)
		taken += pay(&overlap->failed, rise - taken);
	holder->taken += taken;
	line->n.n -= holder->taken;
	line->estimated = sampled && taken;
}

/* The probes do not say which queue's they were. */
static void forget_parts(struct qc_ledger *ledger)
{
	const struct qc_loss *line;
	unsigned int kept = 0;

	qc_for_each_loss(line, ledger)
		if (line->kind != QC_PART || !line->holds)
			ledger->line[kept++] = *line;
	ledger->count = kept;
}

int qc_xdp_overlap_take_off(struct qc_xdp_overlap *overlap, struct qc_ledger *ledger, bool sampled)
{
	struct qc_loss *line;
	bool taken = false;

	qc_for_each_loss(line, ledger) {
		struct qc_xdp_holder *holder;

		if (!line->holds || line->kind == QC_PART)
			continue;
		holder = holder_of(overlap, line);
		if (!holder)
			return -1;
		take_off(overlap, holder, line, sampled);
		taken |= holder->taken > 0;
	}
	if (taken)
		forget_parts(ledger);
	/* What an estimate had too much must not hide later drops. */
	if (sampled) {
		overlap->aborted = 0;
		overlap->failed = 0;
	}
	return 0;
}

void qc_xdp_overlap_free(struct qc_xdp_overlap *overlap)
{
	free(overlap->holder);
}
