// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/say.h"
#include "source/beneath.h"
#include "source/counters/counters.h"
#include "source/hooks/kernel.h"
#include "source/links.h"
#include "sys/stacking.h"

#define MAX_NAMED 4
#define ELSEWHERE "its port is in another namespace; run qcycles there"

static int list_beneath(struct qc_links *ports, const struct qc_link *link, struct qc_error *err)
{
	struct qc_links all = {};
	int ret = 0;

	if (qc_links_list(&all))
		ret = errno == ENOMEM ? qc_no_memory(err) :
					qc_cannot(err, "cannot list the interfaces: %m; try again");
	else if (qc_ports_beneath(ports, &all, link))
		ret = qc_no_memory(err);
	else if (ports->count == 1 && ports->link->index == link->index)
		qc_links_free(ports);
	qc_links_free(&all);
	return ret;
}

int qc_find_beneath(struct qc_links *ports, const char *name, struct qc_error *err)
{
	struct qc_link link;

	if (qc_link_get(&link, name, err) || list_beneath(ports, &link, err))
		return -1;
	if (ports->count && !qc_kernel_unusable(link.name))
		qc_links_free(ports);
	return 0;
}

const char *qc_port_names(const struct qc_links *ports)
{
	char names[PATH_MAX] = "";
	unsigned int i;

	for (i = 0; i < ports->count && i < MAX_NAMED; i++) {
		const char *joint = i + 1 == ports->count ? " and " : ", ";

		qc_path(names, "%s", QC_PATH("%s%s%s", names, i ? joint : "", ports->link[i].name));
	}
	if (i < ports->count)
		return qc_intern("%s and %u more", names, ports->count - i);
	return qc_intern("%s", names);
}

static int refuse(const char *name, const struct qc_links *ports, struct qc_error *err)
{
	return qc_bad_input(err, "%s has no queues of its own, and stands on %s; name %s", name,
			    qc_port_names(ports), ports->count > 1 ? "one of them" : "that");
}

static const char *choose_port(const char *name, bool only, struct qc_error *err)
{
	struct qc_links ports = {};

	if (qc_find_beneath(&ports, name, err) ||
	    (only && ports.count > 1 && refuse(name, &ports, err))) {
		name = NULL;
	} else if (ports.count == 1) {
		if (only)
			say("%s stands on %s, so that is measured", name, ports.link->name);
		name = qc_intern("%s", ports.link->name);
	}
	qc_links_free(&ports);
	return name;
}

const char *qc_sole_port(const char *name, struct qc_error *err)
{
	return choose_port(name, false, err);
}

const char *qc_only_port(const char *name, struct qc_error *err)
{
	return choose_port(name, true, err);
}

const char *qc_stands_where(const struct qc_link *link)
{
	struct qc_links ports = {};
	const char *on = NULL;
	struct qc_error ignored;

	if (qc_stands_elsewhere(link))
		on = "a port in another namespace";
	else if (!list_beneath(&ports, link, &ignored) && ports.count)
		on = qc_port_names(&ports);
	else if (qc_is_upper(link))
		on = "no port";
	qc_links_free(&ports);
	return on ? qc_intern("%s stands on %s", link->name, on) : NULL;
}

/* Its queues are not the upper device's. */
static int take_lines(struct qc_ledger *ledger, const struct qc_snapshot *port)
{
	const struct qc_loss *loss;
	unsigned int place;

	qc_for_each_loss(loss, &port->ledger) {
		struct qc_loss line = *loss;

		line.by_queue = false;
		QC_TEXT_SET(line.port, port->port.name);
		if (line.kind == QC_PART)
			continue;
		if (ledger->count >= QC_MAX_LOSSES / 2)
			ledger->unseen[line.place] = "there are too many ports to list";
		else if (!qc_ledger_insert(ledger, &line))
			return -1;
	}
	for (place = 0; place < QC_NR_PLACES; place++)
		if (port->ledger.unseen[place] && !ledger->unseen[place])
			ledger->unseen[place] = qc_intern("on %s, %s", port->port.name,
							  port->ledger.unseen[place]);
	return 0;
}

static int add_port(struct qc_snapshot *snapshot, struct qc_link *link)
{
	struct qc_ledger *ledger = &snapshot->ledger;
	struct qc_link_state *state;
	struct qc_snapshot port;
	struct qc_error why;
	int ret = 0;

	if (qc_counters_read(&port, link, QC_PATH("%s", link->name), NULL, &why)) {
		ledger->unseen[QC_AT_NIC] = qc_intern("%s", why.text);
		return 0;
	}
	state = qc_link_states_put(&snapshot->links, link);
	if (state) {
		state->port = port.port;
		state->packets = port.received.measured ? port.received :
							  qc_queues_total(&port.rx, QC_PACKETS);
	}
	if (qc_stands_elsewhere(link))
		ledger->unseen[QC_AT_NIC] = qc_intern("on %s, " ELSEWHERE, link->name);
	else
		ret = take_lines(ledger, &port);
	qc_snapshot_free(&port);
	return state ? ret : -1;
}

int qc_beneath_read(struct qc_snapshot *snapshot, const struct qc_link *link, struct qc_error *err)
{
	struct qc_value dropped = snapshot->ledger.dropped;
	struct qc_links ports = {};
	struct qc_link *port;
	int ret = list_beneath(&ports, link, err);

	qc_ledger_free(&snapshot->ledger);
	snapshot->ledger.dropped = dropped;
	if (qc_stands_elsewhere(link))
		snapshot->ledger.unseen[QC_AT_NIC] = ELSEWHERE;
	qc_for_each_link(port, &ports)
		if (!ret && add_port(snapshot, port))
			ret = qc_no_memory(err);
	qc_links_free(&ports);
	return ret;
}
