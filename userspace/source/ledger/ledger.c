// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/file.h"
#include "nic/nic.h"
#include "source/hooks/debugfs.h"
#include "source/ledger/ledger.h"
#include "source/ledger/parts.h"
#include "sys/link.h"

struct qc_ledger_source {
	struct qc_packet_sockets packet;
	struct qc_udp_sockets udp;
};

int qc_ledger_open(struct qc_ledger_source **source, const char *interface,
		   const struct qc_source_options *options, struct qc_error *err)
{
	(void)interface;
	*source = options->ledger ? calloc(1, sizeof(**source)) : NULL;
	return options->ledger && !*source ? qc_no_memory(err) : 0;
}

static int add(struct qc_ledger *ledger, struct qc_loss loss)
{
	return qc_ledger_insert(ledger, &loss) ? 0 : -1;
}

/* The hooks count them for a driver that does not. */
static int add_refills(struct qc_snapshot *snapshot)
{
	struct qc_ledger *ledger = &snapshot->ledger;
	struct qc_loss loss = {
		.place = QC_AT_ALLOCATION,
		.kind = QC_FAILURES,
		.name = "refill_failed",
		.n = qc_queues_total(&snapshot->rx, QC_REFILL_FAILED),
	};

	if (!snapshot->rx.count || !loss.n.measured ||
	    qc_ledger_at(ledger, QC_AT_ALLOCATION, QC_FAILURES).measured)
		return 0;
	return add(ledger, loss);
}

/* The second column, over all CPUs and modulo 2^32. */
static struct qc_value backlog_drops(void)
{
	FILE *file = fopen("/proc/net/softnet_stat", "re");
	char line[512], *rest;
	u32 sum = 0;

	if (!file)
		return qc_no_value("cannot read /proc/net/softnet_stat");
	while (fgets(line, sizeof(line), file)) {
		rest = strchrnul(line, ' ');
		sum += strtoul(rest, NULL, 16);
	}
	fclose(file);
	return qc_value(sum);
}

static int add_harmless(struct qc_ledger *ledger, const char *name, u64 n)
{
	struct qc_loss loss = { .place = QC_AT_STACK, .kind = QC_HARMLESS, .n = qc_value(n) };

	QC_TEXT_SET(loss.name, name);
	return add(ledger, loss);
}

/* rx_dropped holds the backlog's drops, so it is read between two of those. */
static int add_stack(struct qc_ledger *ledger, struct qc_link *link, const char *interface,
		     struct qc_error *err)
{
	struct qc_loss backlog = { .place = QC_AT_BACKLOG,
				   .name = "softnet_dropped",
				   .n = backlog_drops(),
				   .machine_wide = true,
				   .wraps32 = true,
				   .in_dropped = true };

	if (qc_link_get(link, interface, err))
		return -1;
	ledger->dropped = qc_value(link->stats.rx_dropped);
	ledger->skew = (u32)(backlog_drops().n - backlog.n.n);
	if (add(ledger, backlog) ||
	    add_harmless(ledger, "rx_nohandler", link->stats.rx_nohandler) ||
	    add_harmless(ledger, "rx_otherhost_dropped", link->stats.rx_otherhost_dropped))
		return qc_no_memory(err);
	return 0;
}

/* Another module's hook may well be named after theirs. */
static bool is_packet_socket(const struct qc_loss *hook)
{
	return strstr(hook->name, "packet_rcv") &&
	       (!hook->process[0] || !strcmp(hook->process, "af_packet"));
}

/* "ALL  eth2     my_hook [my_module]", where a blank device is every port. */
static bool parse_hook(struct qc_loss *hook, const char *line, const char *interface)
{
	char device[QC_NAME_SIZE] = "";
	int used = 0;

	if (strncmp(line, "ALL  ", 5) != 0)
		return false;
	line += 5;
	hook->machine_wide = *line == ' ';
	if (!hook->machine_wide &&
	    (sscanf(line, "%63s%n", device, &used) < 1 || strcmp(device, interface) != 0))
		return false;
	if (sscanf(line + used, "%63s [%63[^]]", hook->name, hook->process) < 1)
		return false;
	/* Packet sockets and capmod have lines of their own. */
	return !is_packet_socket(hook) && strcmp(hook->process, "capmod") != 0;
}

static int add_hooks(struct qc_ledger *ledger, const char *interface)
{
	FILE *file = fopen("/proc/net/ptype", "re");
	char line[512];
	int ret = 0;

	if (!file)
		return 0;
	while (!ret && fgets(line, sizeof(line), file)) {
		struct qc_loss hook = {
			.place = QC_AT_HOOK,
			.n = qc_no_value("a module's hook reports no losses"),
			.tap = true,
		};

		if (parse_hook(&hook, line, interface) && !qc_ledger_find(ledger, &hook))
			ret = add(ledger, hook);
	}
	fclose(file);
	return ret;
}

static int add_capture_counter(struct qc_ledger *ledger, const char *line, const char *name,
			       enum qc_loss_kind kind)
{
	struct qc_loss loss = { .place = QC_AT_CAPMOD, .kind = kind }, *sum;
	char key[QC_NAME_SIZE], value[32];
	u64 n;

	if (sscanf(line, "rx.%*[0-9].%63s %31s", key, value) < 2 || strcmp(key, name) != 0 ||
	    !qc_parse_u64(value, 10, &n))
		return 0;
	QC_TEXT_SET(loss.name, name);
	sum = qc_ledger_find(ledger, &loss) ?: qc_ledger_insert(ledger, &loss);
	if (!sum)
		return -1;
	sum->n = qc_value(sum->n.n + n);
	return 0;
}

static int add_capmod(struct qc_ledger *ledger, const char *interface)
{
	char directory[PATH_MAX], line[256];
	struct qc_error denied;
	FILE *file = NULL;
	int ret = 0;

	if (qc_debugfs_find(directory, QC_CAPMOD, interface))
		file = fopen(QC_PATH("%s/stats", directory), "re");
	if (!file) {
		if (qc_file_exists("/sys/module/capmod") && qc_debugfs_check(&denied))
			ledger->unseen[QC_AT_CAPMOD] = qc_intern("%s", denied.text);
		return 0;
	}
	while (!ret && fgets(line, sizeof(line), file))
		ret = add_capture_counter(ledger, line, "capture_ring_full", QC_LOST) ||
		      add_capture_counter(ledger, line, "capture_filtered", QC_HARMLESS);
	fclose(file);
	return ret;
}

int qc_ledger_read_port(struct qc_snapshot *snapshot, struct qc_link *link, struct qc_error *err)
{
	snapshot->ledger.measured = true;
	if (add_refills(snapshot))
		return qc_no_memory(err);
	return add_stack(&snapshot->ledger, link, snapshot->port.name, err);
}

int qc_ledger_read(struct qc_ledger_source *source, struct qc_snapshot *snapshot,
		   struct qc_error *err)
{
	struct qc_ledger *ledger = &snapshot->ledger;
	struct qc_link link;

	if (!source)
		return 0;
	if (qc_ledger_read_port(snapshot, &link, err))
		return -1;
	if (add_hooks(ledger, link.name) || add_capmod(ledger, link.name) ||
	    qc_packet_sockets_read(&source->packet, ledger, link.index) ||
	    qc_udp_sockets_read(&source->udp, ledger))
		return qc_no_memory(err);
	return 0;
}

void qc_ledger_close(struct qc_ledger_source *source)
{
	if (!source)
		return;
	qc_packet_sockets_free(&source->packet);
	qc_ledger_free(&source->udp.known);
	free(source);
}
