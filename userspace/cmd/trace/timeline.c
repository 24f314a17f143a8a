// SPDX-License-Identifier: GPL-2.0
/* Events are written one at a time, as the whole would not fit in memory. */
#include <math.h>

#include "base/file.h"
#include "cmd/trace/view.h"
#include "record/files/recording.h"
#include "record/json/codec.h"

/* The format groups tracks as a process's threads. Viewers treat id 0 apart. */
enum group {
	QUEUES = 1,
	CPUS
};
#define TRACK_ID(group, index) ((group)*10000 + (index))

struct timeline {
	FILE *out;
	const struct qc_trace *trace;
	unsigned long events;
	bool failed;
};

struct span {
	u64 start;
	u64 end;
};

static void put_event(struct timeline *timeline, json_t *event)
{
	char *text = json_dumps(event, JSON_COMPACT | JSON_REAL_PRECISION(15));

	if (text)
		fprintf(timeline->out, "%s\n%s", timeline->events++ ? "," : "", text);
	timeline->failed |= !text;
	free(text);
	json_decref(event);
}

static void name_track(struct timeline *timeline, enum group group, const char *stem,
		       unsigned int index)
{
	put_event(timeline, json_pack("{ss,ss,si,si,s{so}}", "ph", "M", "name", "thread_name",
				      "pid", group, "tid", TRACK_ID(group, index), "args", "name",
				      json_sprintf("%s %u", stem, index)));
}

static void name_group(struct timeline *timeline, enum group group, const char *by)
{
	const struct qc_machine *machine = &timeline->trace->machine;

	put_event(timeline,
		  json_pack("{ss,ss,si,s{so}}", "ph", "M", "name", "process_name", "pid", group,
			    "args", "name",
			    json_sprintf("%s by %s (%s%s)", timeline->trace->port.name, by,
					 qc_environment_names[machine->environment],
					 machine->exact ? ": 1 ns is 1 instruction" : "")));
}

static void name_tracks(struct timeline *timeline)
{
	const struct qc_trace *trace = timeline->trace;
	bool named[QC_MAX_CPUS] = {};
	unsigned int i;

	name_group(timeline, QUEUES, "queue");
	name_group(timeline, CPUS, "CPU");
	for (i = 0; i < QC_MAX_QUEUES; i++)
		if (trace->queue[i].polls)
			name_track(timeline, QUEUES, "queue", i);
	for (i = 0; i < trace->count; i++) {
		if (!named[trace->poll[i].cpu])
			name_track(timeline, CPUS, "CPU", trace->poll[i].cpu);
		named[trace->poll[i].cpu] = true;
	}
}

static double nanoseconds(const struct qc_trace *trace, u64 tsc)
{
	return round((double)qc_sub(tsc, trace->origin) * 1e6 / (double)trace->tsc_khz);
}

/*
 * Some readers truncate to nanoseconds and some round. With a quarter added,
 * both get the same, and slices that touch do not come to overlap.
 */
static double microseconds(double ns)
{
	return (ns + 0.25) / 1000;
}

/* Takes over @args. */
static void put_slice(struct timeline *timeline, enum group group, unsigned int track,
		      const char *name, struct span span, json_t *args)
{
	double start = nanoseconds(timeline->trace, span.start);
	double end = nanoseconds(timeline->trace, span.end);

	put_event(timeline,
		  json_pack("{ss,ss,si,si,sf,sf,so}", "ph", "X", "name", name, "pid", group, "tid",
			    TRACK_ID(group, track), "ts", microseconds(start), "dur",
			    microseconds(fmax(end - start, 0)), "args", args));
}

static json_t *poll_args(const struct qc_traced_poll *poll)
{
	return json_pack("{sI,si,so,so,so}", "packets", (json_int_t)poll->packets, "cpu", poll->cpu,
			 "cycles", qc_json_u64(qc_sub(poll->end, poll->start)), "start_tsc",
			 qc_json_u64(poll->start), "end_tsc", qc_json_u64(poll->end));
}

/* An interrupt may come while the poll before is still running. */
static void put_lead_in(struct timeline *timeline, const struct qc_traced_poll *poll)
{
	struct span gap = { poll->previous_end, poll->start };
	struct span wait = { poll->irq, poll->start };

	if (wait.start < poll->previous_end)
		wait.start = poll->previous_end;
	if (poll->irq && wait.start < wait.end)
		gap.end = wait.start;
	if (poll->after_gap)
		put_slice(timeline, QUEUES, poll->queue, "not traced", gap, json_object());
	if (poll->irq && wait.start < wait.end)
		put_slice(timeline, QUEUES, poll->queue, "wait", wait,
			  json_pack("{so}", "irq_tsc", qc_json_u64(poll->irq)));
}

static void put_poll(struct timeline *timeline, const struct qc_traced_poll *poll)
{
	struct span span = { poll->start, poll->end };
	char name[32];

	put_lead_in(timeline, poll);
	put_slice(timeline, QUEUES, poll->queue, poll->packets ? "poll" : "empty poll", span,
		  poll_args(poll));
	snprintf(name, sizeof(name), "queue %u", poll->queue);
	put_slice(timeline, CPUS, poll->cpu, name, span,
		  json_pack("{sI}", "packets", (json_int_t)poll->packets));
}

static json_t *about(const struct qc_trace *trace)
{
	return json_pack("{si,ss,so,so,so,so,sb}", "format", QC_FORMAT, "type", "trace", "machine",
			 qc_machine_json(&trace->machine), "port", qc_port_json(&trace->port),
			 "tsc_khz", qc_json_u64(trace->tsc_khz), "origin_tsc",
			 qc_json_u64(trace->origin), "cut_short", trace->full);
}

int qc_view_timeline(FILE *out, const struct qc_trace *trace, struct qc_error *err)
{
	struct timeline timeline = { .out = out, .trace = trace };
	unsigned int i;

	fputs("{\"traceEvents\":[", out);
	name_tracks(&timeline);
	for (i = 0; i < trace->count && !ferror(out); i++)
		put_poll(&timeline, &trace->poll[i]);
	fputs("\n],\"displayTimeUnit\":\"ns\",\"otherData\":", out);
	timeline.events = 0;
	put_event(&timeline, about(trace));
	fputs("}\n", out);
	return timeline.failed ? qc_no_memory(err) : qc_flush(out, err);
}
