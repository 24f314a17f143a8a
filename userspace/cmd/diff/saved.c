// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "cmd/diff/saved.h"
#include "cmd/diff/view_changes.h"
#include "nic/nic.h"
#include "record/interval.h"
#include "source/text/saved.h"

/* One port, in both texts. */
struct readings {
	const struct arguments *args;
	const struct qc_paste *paste[2];
	struct qc_snapshot snapshot[2];
	unsigned int port;
};

static int list_changes(struct qc_changes *changes, const struct readings *r)
{
	const struct qc_stats *later = &r->snapshot[1].nic;
	unsigned int i;

	changes->change = calloc(later->count + 1, sizeof(*changes->change));
	for (i = 0; changes->change && i < later->count; i++) {
		const struct qc_stat *last = &later->stat[i];
		const struct qc_stat *first = qc_saved_find(r->paste[0], r->port, last->name);
		struct qc_change *change = &changes->change[changes->count];

		if (!first || first->n == last->n)
			continue;
		*change = (struct qc_change){ .first = first->n, .last = last->n };
		QC_TEXT_SET(change->name, last->name);
		changes->count++;
	}
	return changes->change ? 0 : -1;
}

static struct qc_figure nic_packets(const struct readings *r)
{
	const char *const *name = qc_nic_find(r->snapshot[1].port.driver)->packets;
	u64 packets = 0;

	if (!*name)
		return qc_no_figure("the saved text has no packet count that qcycles knows");
	for (; *name; name++) {
		const struct qc_stat *first = qc_saved_find(r->paste[0], r->port, *name);
		const struct qc_stat *last = qc_saved_find(r->paste[1], r->port, *name);

		if (!first || !last)
			return qc_no_figure(qc_intern("there is no counter %s", *name));
		if (last->n < first->n)
			return qc_no_figure(qc_intern("%s was reset", *name));
		packets += last->n - first->n;
	}
	return qc_figure((double)packets);
}

/* Without working hooks, only what the NIC counts is known. */
static void keep_nic_figures(struct qc_row *row, struct qc_figure packets)
{
	const char *why =
		row->nr_queues ?
			"q_cycles stood still while packets came, as at level off" :
			"the saved text has no q_cycles counters; they need a patched driver";
	unsigned int i;

	for (i = 0; i < QC_NR_FIGURES; i++)
		if (i != QC_FIG_DROPS)
			row->figure[i] = qc_no_figure(why);
	row->figure[QC_FIG_PACKETS] = packets;
	row->nr_queues = 0;
	row->saturated = false;
}

static void finish_row(struct qc_row *row, const struct readings *r)
{
	struct qc_figure none = qc_no_figure("histograms are not read from saved text");
	struct qc_figure packets = nic_packets(r);
	unsigned int i;

	row->figure[QC_FIG_P50] = none;
	row->figure[QC_FIG_P99] = none;
	for (i = 0; i < row->nr_queues; i++) {
		row->queue[i].figure[QC_FIG_P50] = none;
		row->queue[i].figure[QC_FIG_P99] = none;
	}
	if (row->path == QC_PATH_KERNEL) {
		row->digest = qc_no_value("the saved text does not have it");
		qc_row_note(row,
			    "ethtool -S does not say whether capmod was loaded, or on which path");
	}
	if (!row->nr_queues || (!qc_row_has_packets(row) && packets.x > 0))
		keep_nic_figures(row, packets);
}

static int check_pair(const struct readings *r, struct qc_error *err)
{
	const struct qc_snapshot *a = &r->snapshot[0], *b = &r->snapshot[1];
	const char *fault = qc_step_fault(a, b);

	/* ethtool lists only active queues, so one that appears may have a past. */
	if (strcmp(a->port.driver, b->port.driver) || a->rx.count != b->rx.count)
		fault = "they differ in their driver or their queues";
	if (!fault)
		return 0;
	return qc_bad_input(
		err,
		"%s: '%s' cannot be taken from '%s', as %s; give two whole readings of one port, the earlier first",
		a->port.name, r->args->operand[0], r->args->operand[1], fault);
}

static int diff_port(struct qc_changes *changes, struct readings *r, struct qc_error *err)
{
	struct qc_snapshot *a = &r->snapshot[0], *b = &r->snapshot[1];
	int ret = qc_saved_snapshot(a, r->paste[0], r->port, err)	  ?:
			  qc_saved_snapshot(b, r->paste[1], r->port, err) ?:
			  check_pair(r, err)				  ?:
			  qc_row_between(&changes->row, a, b, err);

	if (!ret) {
		finish_row(&changes->row, r);
		ret = list_changes(changes, r) ? qc_no_memory(err) : 0;
	}
	qc_snapshot_free(b);
	qc_snapshot_free(a);
	return ret;
}

int diff_saved(const struct arguments *args, const struct qc_paste *a, const struct qc_paste *b,
	       struct qc_error *err)
{
	struct readings readings = { .args = args, .paste = { a, b } };
	u64 common = qc_saved_ports(a) & qc_saved_ports(b);
	struct qc_changes ports[QC_SAVED_PORTS] = {};
	unsigned int count = 0;
	int ret = 0;

	if (!common)
		return qc_bad_input(err,
				    "'%s' and '%s' have no port in common; save the same one twice",
				    args->operand[0], args->operand[1]);
	for (; !ret && readings.port < QC_SAVED_PORTS; readings.port++)
		if (common >> readings.port & 1)
			ret = diff_port(&ports[count++], &readings, err);
	if (!ret)
		ret = qc_view_changes(stdout, ports, count, args->json, err);
	while (count--) {
		qc_row_free(&ports[count].row);
		free(ports[count].change);
	}
	return ret;
}
