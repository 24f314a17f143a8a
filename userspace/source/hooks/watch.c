// SPDX-License-Identifier: GPL-2.0
#include <net/if.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "source/hooks/debugfs.h"
#include "source/hooks/watch.h"

/* BPF has a probe on each skb until a reading finds the queues known. */
static const struct timespec learning_time = { .tv_nsec = 100 * QC_MSEC };

static int read_first(struct qc_watched *port)
{
	struct qc_error ignored;

	if (qc_source_read(port->source, &port->first, &ignored))
		return -1;
	if (port->first.source != QC_SOURCE_BPF)
		return 0;
	qc_snapshot_free(&port->first);
	nanosleep(&learning_time, NULL);
	return qc_source_read(port->source, &port->first, &ignored);
}

static void watch_port(struct qc_watch *watch, const char *name,
		       const struct qc_source_options *options)
{
	char directory[PATH_MAX];
	struct qc_watched *port;
	struct qc_error ignored;

	if (!qc_debugfs_find(directory, QC_CAPMOD, name))
		return;
	port = qc_array_add(watch, port, count);
	if (!port)
		return;
	port->source = qc_source_open(qc_intern("%s", name), options, &ignored);
	if (port->source && !read_first(port))
		return;
	qc_source_close(port->source);
	watch->count--;
}

void qc_watch_begin(struct qc_watch *watch, const struct qc_source_options *options)
{
	struct if_nameindex *interfaces = if_nameindex(), *at;

	*watch = (struct qc_watch){};
	if (!interfaces)
		return;
	for (at = interfaces; at->if_name; at++)
		watch_port(watch, at->if_name, options);
	if_freenameindex(interfaces);
}

/* An emulator reports no steal time, but DPDK's lcores have measured it. */
static void take_steal(struct qc_snapshot *last, const struct qc_row *dpdk)
{
	unsigned int i;

	if (!dpdk || last->machine.environment != QC_ENV_EMULATED)
		return;
	for (i = 0; i < last->cpus.count; i++) {
		struct qc_cpu_use *cpu = &last->cpus.cpu[i];
		const struct qc_cpu_use *seen = qc_cpus_find(&dpdk->cpus, cpu->index);

		if (seen)
			cpu->steal_ms += seen->steal_ms;
	}
}

static void offer_row(struct qc_rows *rows, const struct qc_watched *port)
{
	const struct qc_row *rival = qc_rows_find(rows, port->first.path);
	double to_beat = rival ? rival->figure[QC_FIG_PACKETS].x : 0;
	struct qc_snapshot last;
	struct qc_error ignored;
	struct qc_row row = {};

	if (port->first.path == QC_PATH_STACK || qc_source_read(port->source, &last, &ignored))
		return;
	take_steal(&last, qc_rows_find(rows, QC_PATH_DPDK));
	if (!qc_row_between(&row, &port->first, &last, &ignored) &&
	    row.figure[QC_FIG_PACKETS].x > to_beat)
		qc_rows_put(rows, &row);
	qc_row_free(&row);
	qc_snapshot_free(&last);
}

void qc_watch_end(struct qc_watch *watch, struct qc_rows *rows)
{
	unsigned int i;

	for (i = 0; i < watch->count; i++)
		offer_row(rows, &watch->port[i]);
	for (i = 0; i < watch->count; i++) {
		qc_snapshot_free(&watch->port[i].first);
		qc_source_close(watch->port[i].source);
	}
	free(watch->port);
	*watch = (struct qc_watch){};
}
