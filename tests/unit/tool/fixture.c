// SPDX-License-Identifier: GPL-2.0
#include <ftw.h>
#include <stdio.h>

#include "fixture.h"
#include "record/ledger/drops.h"

void make_snapshot(struct qc_snapshot *snapshot, unsigned int at)
{
	static const struct qc_account zero;
	unsigned int i;

	*snapshot = (struct qc_snapshot){
		.machine = { .host = "host", .cpu = "cpu", .tsc_invariant = true },
		.port = { .name = "eth2", .driver = "ixgbe" },
		.time_ns = (1000 + at) * QC_SEC,
		.clock_ns = at * QC_SEC,
		.tsc_khz = qc_value(2000000),
		.path = QC_PATH_CAPMOD,
		.level = QC_LEVEL_FULL,
		.handler.name = "count",
	};
	for (i = 0; i < QC_NR_WORK; i++)
		snapshot->handler.work[i] = qc_value(0);
	for (i = 0; i < 2; i++) {
		struct qc_queue *queue = qc_queues_get(&snapshot->rx, i);

		qc_queue_set_account(queue, &zero);
		queue->gauge[QC_CPU] = qc_value(i);
	}
	qc_drops_insert(&snapshot->ledger, "ixgbe", "missed", 0);
}

void add_traffic(struct qc_snapshot *snapshot, unsigned int queue, u64 packets, u64 cost)
{
	struct qc_queue *to = qc_queues_get(&snapshot->rx, queue);
	struct qc_value *work = snapshot->handler.work;

	to->count[QC_PACKETS].n += packets;
	to->count[QC_BYTES].n += 100 * packets;
	to->count[QC_POLLS].n += packets / 10;
	to->count[QC_BUSY_CYCLES].n += packets * cost;
	to->count[QC_SAMPLED_PACKETS].n += packets;
	to->count[QC_SAMPLED_CYCLES].n += packets * cost;
	to->count[QC_SAMPLED_STACK].n += packets * cost / 2;
	to->count[QC_SAMPLED_HANDLER].n += packets * cost / 10;
	qc_buckets_add(&to->buckets[QC_HIST_POLL_COST], cost, packets);
	work[QC_WORK_PACKETS].n += packets;
	work[QC_WORK_BYTES].n += 100 * packets;
	work[QC_WORK_DIGEST].n += 7 * packets;
}

void finish_row(struct qc_row *row, struct qc_snapshot *first, struct qc_snapshot *last)
{
	struct qc_error err;

	assert_int_equal(qc_row_between(row, first, last, &err), 0);
	qc_snapshot_free(first);
	qc_snapshot_free(last);
}

void make_row(struct qc_row *row, u64 packets, u64 cost)
{
	struct qc_snapshot first, last;

	make_snapshot(&first, 1);
	make_snapshot(&last, 2);
	add_traffic(&last, 0, packets, cost);
	finish_row(row, &first, &last);
}

void assert_mentions(const char *text, const char *words)
{
	if (!text || !strstr(text, words))
		fail_msg("no \"%s\" in \"%s\"", words, text ?: "(nothing)");
}

void assert_unmeasured(struct qc_figure figure, const char *words)
{
	assert_false(figure.measured);
	assert_mentions(figure.why, words);
}

static int remove_entry(const char *path, UNUSED const struct stat *stat, UNUSED int type,
			UNUSED struct FTW *walk)
{
	return remove(path);
}

int remove_tree(const char *directory)
{
	return nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
