// SPDX-License-Identifier: GPL-2.0
#include "base/file.h"
#include "cmd/trace/reader.h"
#include "source/hooks/debugfs.h"
#include "sys/ethtool.h"
#include "sys/link.h"
#include "sys/machine.h"

#define COLUMNS "queue cpu irq_tsc start_tsc end_tsc packets"

enum column {
	QUEUE,
	CPU,
	IRQ,
	START,
	END,
	PACKETS,
	NR_COLUMNS
};

int qc_poll_tracer_open(struct qc_poll_tracer *tracer, struct qc_trace *trace,
			const char *interface, struct qc_error *err)
{
	struct qc_module_text stats = { .module = QC_CORE };
	char directory[PATH_MAX];
	struct qc_link link;
	int ret;

	if (qc_link_get(&link, interface, err) || qc_debugfs_check(err))
		return -1;
	if (!qc_debugfs_find(directory, QC_CORE, link.name))
		return qc_cannot(
			err,
			"the driver of %s is not patched, so it keeps no polls; patch it with scripts/patch-driver, or use qcycles record",
			link.name);
	ret = qc_debugfs_read(&stats, directory, "stats", err);
	qc_path(tracer->path, "%s/trace", directory);
	tracer->level = stats.part.level;
	trace->tsc_khz = stats.part.tsc_khz.n;
	trace->machine = *qc_this_machine();
	qc_ethtool_port(&trace->port, link.name);
	qc_snapshot_free(&stats.part);
	if (!ret && !trace->tsc_khz)
		return qc_cannot(
			err,
			"the kernel does not know the TSC's rate; see what dmesg says about the TSC");
	return ret;
}

/* A later version may add columns. */
static bool parse_poll(struct qc_traced_poll *poll, char *line)
{
	u64 n[NR_COLUMNS] = {};
	unsigned int i;

	for (i = 0; i < NR_COLUMNS; i++) {
		const char *word = strsep(&line, "\n ");

		if (!word || !(qc_parse_u64(word, 10, &n[i]) || (i == IRQ && !strcmp(word, "-"))))
			return false;
	}
	*poll = (struct qc_traced_poll){ .queue = n[QUEUE],
					 .cpu = n[CPU],
					 .irq = n[IRQ],
					 .start = n[START],
					 .end = n[END],
					 .packets = n[PACKETS] };
	return n[QUEUE] < QC_MAX_QUEUES && n[CPU] < QC_MAX_CPUS;
}

/* One queue's lines. */
struct batch {
	struct qc_traced_poll poll[QC_POLLS_KEPT];
	unsigned int count;
};

/* If the core has kept nothing that was seen before, it may have lost more. */
static int take_batch(struct qc_poll_tracer *tracer, struct qc_trace *trace, struct batch *batch)
{
	u64 *newest = &tracer->newest[batch->poll[0].queue];
	unsigned int i, count = batch->count;

	batch->count = 0;
	batch->poll[0].after_gap = count == QC_POLLS_KEPT && trace &&
				   trace->queue[batch->poll[0].queue].polls;
	for (i = 0; i < count; i++) {
		if (batch->poll[i].start <= *newest)
			continue;
		*newest = batch->poll[i].start;
		if (trace && qc_trace_add(trace, batch->poll[i]))
			return -1;
	}
	return 0;
}

static int unknown_text(const struct qc_poll_tracer *tracer, struct qc_error *err)
{
	return qc_cannot(err,
			 "%s is not as expected; use a qcycles and modules of the same version",
			 tracer->path);
}

static int cannot_read(const struct qc_poll_tracer *tracer, struct qc_error *err)
{
	return qc_cannot(err, "cannot read %s: %m; check that the driver is still loaded",
			 tracer->path);
}

int qc_poll_tracer_parse(struct qc_poll_tracer *tracer, struct qc_trace *trace, FILE *file,
			 struct qc_error *err)
{
	struct qc_traced_poll poll;
	struct batch batch = {};
	char line[512];

	if (!fgets(line, sizeof(line), file) && ferror(file))
		return cannot_read(tracer, err);
	if (feof(file) || strncmp(line, COLUMNS, strlen(COLUMNS)) != 0)
		return unknown_text(tracer, err);
	while (fgets(line, sizeof(line), file)) {
		if (!parse_poll(&poll, line))
			return unknown_text(tracer, err);
		if ((batch.count == QC_POLLS_KEPT || poll.queue != batch.poll[0].queue) &&
		    take_batch(tracer, trace, &batch))
			return qc_no_memory(err);
		batch.poll[batch.count++] = poll;
	}
	if (ferror(file))
		return cannot_read(tracer, err);
	return take_batch(tracer, trace, &batch) ? qc_no_memory(err) : 0;
}

int qc_poll_tracer_read(struct qc_poll_tracer *tracer, struct qc_trace *trace, struct qc_error *err)
{
	FILE *file = fopen(tracer->path, "re");
	int ret;

	if (!file)
		return cannot_read(tracer, err);
	ret = qc_poll_tracer_parse(tracer, trace, file, err);
	fclose(file);
	return ret;
}
