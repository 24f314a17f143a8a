// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/file.h"
#include "base/wait.h"
#include "cmd/capture/blinded.h"
#include "cmd/capture/rings.h"
#include "sys/machine.h"

/* Some NICs take milliseconds to give their counters. */
#define UPSTREAM_INTERVAL (900 * QC_MSEC)

static int explain(const char *why, struct qc_error *err)
{
	char loaded_for[PATH_MAX];

	if (errno != ENODEV)
		return qc_cannot(err, "%s", why);
	qc_file_read("/sys/module/capmod/parameters/dev", loaded_for, sizeof(loaded_for));
	return qc_cannot(err, "capmod is already loaded, but for %s; run: rmmod capmod",
			 loaded_for);
}

int qc_rings_open(struct qc_rings *rings, const struct qc_reader_options *options,
		  struct qc_totals *totals, struct qc_error *err)
{
	const struct qc_ring_setup *setup;
	char why[QC_READER_ERROR_SIZE];
	unsigned int i, most = 1;

	rings->totals = totals;
	rings->reader = qc_reader_open(options, why);
	if (!rings->reader)
		return explain(why, err);
	setup = qc_reader_setup(rings->reader);
	totals->path = qc_path_names[QC_PATH_CAPMOD];
	if (setup->features & QC_RING_DRIVER_PATH)
		totals->path = qc_path_names[QC_PATH_DRIVER];
	totals->environment = qc_environment_names[qc_this_machine()->environment];
	for (i = 0; i < setup->nr_ports; i++) {
		const struct qc_ring_port *port = &setup->port[i];

		if (!qc_totals_add_port(totals, port->name, port->queues))
			return qc_no_memory(err);
		qc_upstream_begin(&rings->upstream[i], port->ifindex, &totals->port[i]);
		most = MAX(most, port->queues);
	}
	rings->counts = calloc(most, sizeof(*rings->counts));
	return rings->counts ? 0 : qc_no_memory(err);
}

static void look_around(struct qc_rings *rings, unsigned int number)
{
	struct qc_totals_port *port = &rings->totals->port[number];
	unsigned int ifindex = rings->upstream[number].ifindex;

	qc_link_watch_read(&rings->link[number], ifindex, port);
	if (qc_reader_setup(rings->reader)->features & QC_RING_DRIVER_PATH)
		qc_find_blinded(port, ifindex);
}

/* Opening the files may have waited long, for a pipe's reader. */
int qc_rings_start(struct qc_rings *rings, struct qc_error *err)
{
	unsigned int i;

	for (i = 0; i < rings->totals->nr_ports; i++) {
		look_around(rings, i);
		qc_upstream_begin(&rings->upstream[i], rings->upstream[i].ifindex,
				  &rings->totals->port[i]);
	}
	if (qc_reader_start(rings->reader))
		return qc_cannot(err, "cannot start the capture: %m; %s",
				 errno == EADDRINUSE ? "dmesg says what uses the port" :
						       "try it with -p");
	rings->start = qc_now();
	rings->running = true;
	return 0;
}

static void read_counts(struct qc_rings *rings, unsigned int number)
{
	struct qc_totals_port *port = &rings->totals->port[number];
	int state = qc_reader_counts(rings->reader, number, rings->counts);
	unsigned int i;

	for (i = 0; state >= 0 && i < port->nr_queues; i++) {
		port->queue[i].n[QC_FATE_FILTERED] = rings->counts[i].filtered;
		port->queue[i].n[QC_FATE_RING_FULL] = rings->counts[i].ring_full;
	}
	port->gone |= state == QC_RING_PORT_GONE;
}

static void read_all(struct qc_rings *rings, bool upstream)
{
	unsigned int i;

	for (i = 0; i < rings->totals->nr_ports; i++) {
		read_counts(rings, i);
		if (!upstream)
			continue;
		qc_upstream_read(&rings->upstream[i], &rings->totals->port[i]);
		look_around(rings, i);
	}
	if (upstream)
		rings->upstream_due = qc_now() + UPSTREAM_INTERVAL;
}

void qc_rings_refresh(void *data)
{
	struct qc_rings *rings = data;

	if (!rings->running)
		return;
	rings->totals->seconds = qc_seconds(qc_now() - rings->start);
	read_all(rings, qc_now() >= rings->upstream_due);
}

void qc_rings_stop(struct qc_rings *rings)
{
	u64 lag = 0, due;
	unsigned int i;

	if (!rings->running)
		return;
	rings->totals->seconds = qc_seconds(qc_now() - rings->start);
	qc_reader_stop(rings->reader);
	rings->running = false;
	for (i = 0; i < rings->totals->nr_ports; i++)
		lag = MAX(lag, rings->totals->port[i].lag_ms * QC_MSEC);
	for (due = qc_now() + lag; qc_now() < due;)
		qc_wait(-1, due);
	read_all(rings, true);
}

void qc_rings_close(struct qc_rings *rings)
{
	unsigned int i;

	for (i = 0; i < QC_RING_MAX_PORTS; i++) {
		qc_upstream_free(&rings->upstream[i]);
		qc_link_watch_free(&rings->link[i]);
	}
	free(rings->counts);
	qc_reader_close(rings->reader);
}
