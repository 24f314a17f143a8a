// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <poll.h>
#include <unistd.h>

#include <rte_cycles.h>

#include "base/clock.h"
#include "cli/say.h"
#include "record/files/recording.h"
#include "run.h"
#include "signals.h"
#include "source.h"
#include "telemetry.h"

#define COUNT_CHECK_SECONDS 0.01
#define BACKLOG_SECONDS 0.02
#define RECORD_SECONDS 1

/* An 82599's 32-bit counters wrap in 289 seconds at line rate, unless read. */
#define REFRESH_SECONDS 60

enum wake {
	WAKE_TIMEOUT,
	WAKE_SIGNAL,
	WAKE_INPUT,
};

/* @input is a descriptor, or -1. */
static enum wake sleep_for(double seconds, int input)
{
	struct pollfd fds[] = {
		{ .fd = signals_fd(), .events = POLLIN },
		{ .fd = input, .events = POLLIN },
	};

	if (poll(fds, RTE_DIM(fds), (int)ceil(fmax(seconds, 0) * MS_PER_S)) <= 0)
		return WAKE_TIMEOUT;
	return fds[0].revents ? WAKE_SIGNAL : WAKE_INPUT;
}

static void announce(const struct run *run)
{
	const struct options *options = run->options;
	const struct port *port = &run->capture->port;
	const struct qc_writer_options *writer = &options->writer;
	bool writer_ends = writer->count || (writer->files && !writer->rotate_bytes);
	bool endless = !options->control && !options->count && !writer_ends &&
		       options->seconds <= 0;

	say("polling %s (%s) on %u queue%s%s", port->name, port->info.driver_name, port->nr_queues,
	    port->nr_queues == 1 ? "" : "s", endless ? "; Ctrl-C ends it" : "");
}

static int take(struct run *run, struct qc_snapshot *snapshot)
{
	return source_read(run->capture, snapshot, run->recording, run->err);
}

static int record(struct run *run, const struct qc_snapshot *snapshot)
{
	if (!run->recording)
		return 0;
	return qc_recording_write(run->recording, snapshot, run->err);
}

/* Reads the port, and if @keep adds the snapshot to the recording. */
static int refresh(struct run *run, bool keep)
{
	struct qc_snapshot snapshot;
	int ret = take(run, &snapshot);

	if (!ret && keep)
		ret = record(run, &snapshot);
	qc_snapshot_free(&snapshot);
	return ret;
}

/* Whoever waits for the header or the announcement may then send. */
static int begin(struct run *run, struct qc_snapshot *first)
{
	if (take(run, first))
		return -1;
	if (run->recording && qc_recording_write_header(run->recording, first, run->err))
		return -1;
	telemetry_serve(run->capture);
	announce(run);
	return 0;
}

static int wait_for_end(struct run *run, u64 start)
{
	const struct options *options = run->options;
	double period = run->recording ? RECORD_SECONDS : REFRESH_SECONDS;
	double end = options->seconds > 0 ? options->seconds : INFINITY;
	double step = options->count ? COUNT_CHECK_SECONDS : period;
	int done = run->capture->writing ? run->capture->writing->done : -1;
	double due = period;

	for (;;) {
		double now = qc_seconds(qc_now() - start);

		if (now >= end ||
		    (options->count && capture_packets(run->capture) >= options->count))
			return 0;
		if (now >= due) {
			if (refresh(run, true))
				return -1;
			due = floor(now / period + 1) * period;
			continue;
		}
		if (sleep_for(fmin(step, fmin(due, end) - now), done) != WAKE_TIMEOUT)
			return 0;
	}
}

/*
 * A NIC receives while it waits for its link, with nobody polling. In a run of a
 * given time, those frames and their drops would count without their time.
 */
static int skip_backlog(struct run *run)
{
	if (run->options->count || run->capture->writing || port_is_vdev(run->capture->port.id))
		return 0;
	if (refresh(run, false))
		return -1;
	sleep_for(BACKLOG_SECONDS, -1);
	return 0;
}

int run_window(struct run *run)
{
	struct qc_snapshot first = {}, last = {};
	struct qc_row row = {};
	bool failed;

	failed = skip_backlog(run) || begin(run, &first) || record(run, &first) ||
		 wait_for_end(run, first.clock_ns) || take(run, &last) || record(run, &last) ||
		 qc_row_between(&row, &first, &last, run->err);
	if (!failed) {
		source_annotate(run->capture, &row);
		qc_rows_put(run->rows, &row);
	}
	qc_snapshot_free(&last);
	qc_snapshot_free(&first);
	return failed ? -1 : 0;
}

static int answer_lines(struct run *run)
{
	char input[256];

	for (;;) {
		enum wake wake = sleep_for(REFRESH_SECONDS, STDIN_FILENO);
		ssize_t len = 0;

		if (wake == WAKE_TIMEOUT) {
			if (refresh(run, false))
				return -1;
			continue;
		}
		if (wake == WAKE_INPUT)
			len = read(STDIN_FILENO, input, sizeof(input));
		if (len <= 0)
			return 0;
		while (len--)
			if (input[len] == '\n' && refresh(run, true))
				return -1;
	}
}

int run_on_demand(struct run *run)
{
	struct qc_snapshot first = {};
	int ret = begin(run, &first);

	qc_snapshot_free(&first);
	return ret ? ret : answer_lines(run);
}
