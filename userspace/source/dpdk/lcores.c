// SPDX-License-Identifier: GPL-2.0
#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/file.h"
#include "source/dpdk/lcores.h"
#include "sys/sockets.h"

#define TOO_OLD "the program's DPDK reports no lcore's cycles; that takes 23.03"
#define NOT_REPORTED \
	"the program does not report its lcores' cycles; testpmd does with --record-core-cycles"
#define CHANGED "the program's lcores or ports changed"

/* A cost that may be off by more than this is left out. */
#define MOST_ERROR_PERCENT 10

/* What the lcores did between two readings. */
struct use {
	u64 packets;
	u64 total_ns;
	u64 busy_ns;
	u64 busiest_ns;
	unsigned int lcores;
};

static u64 read_waiting(u64 pid)
{
	glob_t found = {};
	char text[96];
	u64 sum = 0;

	glob(QC_PATH("/proc/%" PRIu64 "/task/*/schedstat", pid), GLOB_NOSORT, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		if (!qc_file_read(found.gl_pathv[i], text, sizeof(text)))
			sum += strtoull(strchrnul(text, ' '), NULL, 10);
	globfree(&found);
	return sum;
}

static int has_mark(const struct qc_unix_socket *bound, void *mark)
{
	return !!strstr(bound->path, *(const char **)mark);
}

/* Only the primary process has telemetry. Each secondary binds a socket beside it. */
static bool has_secondary(const struct qc_telemetry *telemetry)
{
	const char *process = telemetry->pid ? QC_PATH("%" PRIu64, telemetry->pid) : "self";
	const char *mark = QC_PATH("/dpdk/%s/mp_socket_", telemetry->prefix);

	return qc_each_unix_socket(QC_PATH("/proc/%s", process), "*/mp_socket_*", has_mark, &mark);
}

/* A bond counts its members' packets again. */
static int add_port(struct qc_lcore_reading *now, struct qc_telemetry *telemetry, int port,
		    struct qc_value packets, struct qc_error *err)
{
	const char *name;
	json_t *info;
	int ret = 0;

	if (qc_telemetry_ask(telemetry, "/ethdev/info", port, &info, err))
		return -1;
	name = qc_json_text(info, "name");
	if (!strstr(name, "bond")) {
		now->uncounted |= !packets.measured;
		if (!qc_stats_add(&now->ports, name, packets.n))
			ret = qc_no_memory(err);
	}
	json_decref(info);
	return ret;
}

static int count_all_ports(struct qc_lcore_reading *now, struct qc_telemetry *telemetry, int own,
			   struct qc_error *err)
{
	json_t *list, *id, *stats = NULL;
	int ret = qc_telemetry_ask(telemetry, "/ethdev/list", -1, &list, err);
	size_t i;

	json_array_foreach(list, i, id) {
		int port = (u16)json_integer_value(id);
		struct qc_value packets = qc_value(now->packets);

		if (!ret && port != own) {
			ret = qc_telemetry_ask(telemetry, "/ethdev/stats", port, &stats, err);
			packets = qc_telemetry_count(json_object_get(stats, "ipackets"));
			json_decref(stats);
		}
		ret = ret ?: add_port(now, telemetry, port, packets, err);
	}
	json_decref(list);
	if (!ret && !now->ports.count && !qc_stats_add(&now->ports, "", now->packets))
		return qc_no_memory(err);
	return ret;
}

static const json_t *column(const struct qc_lcore_reading *reading, const char *key)
{
	return json_object_get(reading->usage, key);
}

/* False if the count has fallen, or is none. */
static bool rise(u64 *ns, const struct qc_lcore_reading *then, const struct qc_lcore_reading *now,
		 const char *key, size_t index, u64 tsc_khz)
{
	struct qc_value first = qc_telemetry_count(json_array_get(column(then, key), index));
	struct qc_value last = qc_telemetry_count(json_array_get(column(now, key), index));

	*ns = (u64)((double)qc_sub(last.n, first.n) * 1e6 / (double)tsc_khz);
	return first.measured && last.measured && last.n >= first.n;
}

/* Port by port, as one's rise would hide another's reset. Returns why not, or NULL. */
static const char *add_up_packets(struct use *use, const struct qc_lcore_reading *then,
				  const struct qc_lcore_reading *now)
{
	if (then->uncounted || now->uncounted)
		return "the program has no count of packets for one of its ports";
	for (unsigned int i = 0; i < now->ports.count; i++) {
		const struct qc_stat *first = &then->ports.stat[i], *last = &now->ports.stat[i];

		if (strcmp(first->name, last->name) != 0)
			return CHANGED;
		if (last->n < first->n)
			return "the program reset a port's counts";
		use->packets += last->n - first->n;
	}
	return NULL;
}

/* Returns why not, or NULL. */
static const char *add_up(struct use *use, const struct qc_lcore_reading *then,
			  const struct qc_lcore_reading *now, u64 tsc_khz)
{
	const json_t *ids = column(now, "lcore_ids");
	u64 total, busy;

	if (!json_equal(ids, column(then, "lcore_ids")) || now->ports.count != then->ports.count)
		return CHANGED;
	for (size_t i = 0; i < json_array_size(ids); i++) {
		if (!rise(&total, then, now, "total_cycles", i, tsc_khz) ||
		    !rise(&busy, then, now, "busy_cycles", i, tsc_khz))
			return "the program reset its lcores' counts";
		use->total_ns += total;
		use->busy_ns += busy;
		use->busiest_ns = MAX(use->busiest_ns, busy);
		use->lcores += !!busy;
	}
	return add_up_packets(use, then, now);
}

/* The program reads the TSC, which goes on while another task has the lcore's CPU. */
static const char *why_wrong(const struct use *use, const struct qc_lcore_reading *then,
			     const struct qc_lcore_reading *now)
{
	u64 elapsed = now->clock_ns - then->clock_ns;
	u64 margin = qc_share(elapsed, MOST_ERROR_PERCENT, 100);

	if (then->has_secondary || now->has_secondary)
		return "the program has a secondary process, whose packets it counts and whose cycles it does not";
	if (!use->busy_ns)
		return "the program reports no busy cycles";
	if (qc_sub(now->waited_ns, then->waited_ns) >
	    qc_share(use->total_ns, MOST_ERROR_PERCENT, 100))
		return "its lcores waited for their CPUs, and count that time too; give each a CPU of its own";
	if (MAX(now->span_ns, then->span_ns) > margin)
		return "the program answered too slowly to set its cycles against its packets";
	if (use->busiest_ns > elapsed + margin)
		return "the program reports more cycles than the TSC has counted";
	return NULL;
}

static const char *why_unreported(const struct qc_lcore_reading *now)
{
	if (!now->usage)
		return TOO_OLD;
	return json_array_size(column(now, "lcore_ids")) ? NULL : NOT_REPORTED;
}

static void add_step(struct qc_port_reader *reader, const struct qc_lcore_reading *then,
		     const struct qc_lcore_reading *now, u64 tsc_khz)
{
	u64 elapsed = now->clock_ns - then->clock_ns, packets = qc_sub(now->packets, then->packets);
	struct use use = {};

	reader->ns += elapsed;
	reader->packets.n += packets;
	reader->offered += packets;
	reader->why = reader->why ?: add_up(&use, then, now, tsc_khz) ?: why_wrong(&use, then, now);
	if (reader->why || now->packets < then->packets)
		return;
	reader->timed.ns += elapsed;
	reader->timed.offered += packets;
	reader->timed.packets += use.packets;
	reader->timed.work_ns += use.busy_ns;
	reader->timed.busiest_ns += use.busiest_ns;
	reader->timed.needed_ns += use.busiest_ns;
	reader->threads = use.lcores;
}

static void free_reading(struct qc_lcore_reading *reading)
{
	json_decref(reading->usage);
	qc_stats_free(&reading->ports);
}

int qc_lcores_read(struct qc_lcores *lcores, struct qc_telemetry *telemetry, int port,
		   struct qc_snapshot *snapshot, struct qc_error *err)
{
	struct qc_lcore_reading now = { .clock_ns = snapshot->clock_ns,
					.packets = snapshot->received.n };
	struct qc_port_reader *reader = &lcores->reader;

	if (qc_telemetry_ask(telemetry, "/eal/lcore/usage", -1, &now.usage, err))
		return -1;
	reader->why = why_unreported(&now);
	if (!reader->why && count_all_ports(&now, telemetry, port, err)) {
		free_reading(&now);
		return -1;
	}
	now.span_ns = qc_now() - now.clock_ns;
	now.waited_ns = reader->why ? 0 : read_waiting(telemetry->pid);
	now.has_secondary = !reader->why && has_secondary(telemetry);
	reader->pid = telemetry->pid;
	QC_TEXT_SET(reader->process, telemetry->process);
	reader->has_ring = true;
	reader->packets.measured = true;
	if (lcores->last.clock_ns)
		add_step(reader, &lcores->last, &now, snapshot->tsc_khz.n);
	free_reading(&lcores->last);
	lcores->last = now;
	return qc_array_append(&snapshot->readers, reader, count, reader) ? 0 : qc_no_memory(err);
}

void qc_lcores_free(struct qc_lcores *lcores)
{
	free_reading(&lcores->last);
	*lcores = (struct qc_lcores){};
}
