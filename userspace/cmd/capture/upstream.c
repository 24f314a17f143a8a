// SPDX-License-Identifier: GPL-2.0
#include <sys/param.h>

#include "cmd/capture/upstream.h"
#include "nic/nic.h"
#include "source/counters/counters.h"
#include "source/ledger/ledger.h"

#define NO_MEMORY "memory ran out"

static void note_unseen(struct qc_totals_port *port, const char *why)
{
	port->drops_unseen = port->drops_unseen ?: why;
}

static bool read_port(struct qc_snapshot *snapshot, unsigned int ifindex,
		      struct qc_totals_port *port)
{
	char name[IFNAMSIZ];
	struct qc_error err;
	struct qc_link link;

	if (!if_indextoname(ifindex, name) || qc_counters_read(snapshot, &link, name, NULL, &err))
		return false;
	if (qc_ledger_read_port(snapshot, &link, &err)) {
		qc_snapshot_free(snapshot);
		return false;
	}
	if (link.has_xdp)
		note_unseen(port, "an XDP program may take frames first");
	return true;
}

void qc_upstream_begin(struct qc_upstream *upstream, unsigned int ifindex,
		       struct qc_totals_port *port)
{
	const struct qc_port *nic = &upstream->last.port;
	u64 queues;

	qc_upstream_free(upstream);
	upstream->ifindex = ifindex;
	if (!read_port(&upstream->last, ifindex, port)) {
		note_unseen(port, "its counters could not be read");
		return;
	}
	queues = nic->setting[QC_SET_RX_QUEUES].n ?: port->nr_queues;
	port->active_queues = MIN(queues, port->nr_queues);
	port->lag_ms = qc_nic_find(nic->driver)->lag_ms;
	/* The capture's end does not wait that long. */
	note_unseen(port, qc_nic_too_soon(qc_nic_find(nic->driver), 0));
}

/* The backlog's counter is the machine's, but rx_dropped has the port's share. */
static void add_drops(struct qc_totals_port *port, const struct qc_ledger *sum,
		      const struct qc_loss *loss)
{
	u64 n = loss->machine_wide ? MIN(loss->n.n, sum->dropped.n) : loss->n.n;

	if (!loss->n.measured)
		note_unseen(port, qc_why(loss->n.why));
	else if (!qc_stats_add(&port->drops, loss->name, n))
		note_unseen(port, NO_MEMORY);
	if (loss->at_least)
		note_unseen(port, qc_intern("%s was reset", loss->name));
}

static void tell(struct qc_totals_port *port, const struct qc_ledger *sum)
{
	const struct qc_loss *loss;
	unsigned int place;

	qc_stats_free(&port->drops);
	qc_for_each_loss(loss, sum)
		if (loss->place <= QC_AT_BACKLOG && loss->kind == QC_LOST)
			add_drops(port, sum, loss);
	for (place = 0; place <= QC_AT_BACKLOG; place++)
		note_unseen(port, sum->unseen[place]);
}

void qc_upstream_read(struct qc_upstream *upstream, struct qc_totals_port *port)
{
	struct qc_snapshot now;

	if (port->gone || !read_port(&now, upstream->ifindex, port)) {
		note_unseen(port, "its last counters could not be read");
		return;
	}
	if (qc_ledger_add(&upstream->sum, &upstream->last, &now))
		note_unseen(port, NO_MEMORY);
	qc_snapshot_move(&upstream->last, &now);
	tell(port, &upstream->sum);
}

void qc_upstream_free(struct qc_upstream *upstream)
{
	qc_snapshot_free(&upstream->last);
	qc_ledger_free(&upstream->sum);
	memset(upstream, 0, sizeof(*upstream));
}
