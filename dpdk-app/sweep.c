// SPDX-License-Identifier: GPL-2.0
/*
 * EAL starts only once in a process, so each step is a "dpdk-cap --control" of
 * its own. It also starts with cold tables and fresh pools, as the others do.
 */
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "record/fair.h"
#include "source/dpdk/dpdk.h"
#include "source/platform/parts.h"
#include "sys/perf.h"
#include "sys/sysfs.h"
#include "sweep.h"
#include "cmd/sweep/view.h"

#define RUNS 3
#define DEFAULT_SECONDS 1
#define LEAST_CPU_SHARE 0.75
#define WARM_UP (100 * QC_MSEC)

/* Each sample carries a copy of the stack. */
#define PROFILE_HZ 499

/* "--control", "--queues", its value and the NULL. */
#define EXTRA_WORDS 4

struct sweeping {
	char program[PATH_MAX];
	const char **argv;
	unsigned int argc;
	u64 duration;
	struct qc_values values;
	struct qc_platform platform;
	struct qc_sweep sweep;
};

/* getopt lets an option be cut short. */
static bool is_option(const char *word, const char *option)
{
	size_t length = strcspn(word, "=");

	return length > strlen("--s") && !strncmp(word, option, length);
}

/* All of this run's words, but for the two options that are the sweep's own. */
static int copy_words(struct sweeping *s, const struct options *options, struct qc_error *err)
{
	char **word = options->eal_argv;
	int count = 0, i;

	while (word[count])
		count++;
	s->argv = calloc(count + EXTRA_WORDS, sizeof(*s->argv));
	if (!s->argv || !realpath("/proc/self/exe", s->program))
		return qc_cannot(err, "cannot start dpdk-cap again: %m");
	s->argv[s->argc++] = s->program;
	for (i = 1; i < count; i++) {
		bool own = i > options->eal_argc;

		if (own && is_option(word[i], "--seconds"))
			i += !strchr(word[i], '=');
		else if (own && is_option(word[i], "--sweep"))
			i += word[i + 1] == options->sweep;
		else
			s->argv[s->argc++] = word[i];
	}
	s->argv[s->argc++] = "--control";
	return 0;
}

/* With no @lcores, it takes as many as it can. */
static int start(struct sweeping *s, struct qc_dpdk *dpdk, unsigned int lcores,
		 struct qc_error *err)
{
	static const char prefix[] = "dpdk-cap: ";
	struct qc_dpdk_setup setup = { .argv = s->argv };

	s->argv[s->argc] = lcores ? "--queues" : NULL;
	s->argv[s->argc + 1] = qc_intern("%u", lcores);
	if (!qc_dpdk_start(dpdk, &setup, err))
		return 0;
	if (!strncmp(err->text, prefix, strlen(prefix)))
		qc_error_set(err, dpdk->child.status, "%s",
			     QC_PATH("%s", err->text + strlen(prefix)));
	return -1;
}

static int survey(struct sweeping *s, struct qc_error *err)
{
	struct qc_snapshot snapshot;
	struct qc_dpdk dpdk;
	int ret;

	if (start(s, &dpdk, 0, err))
		return -1;
	ret = qc_dpdk_read(&dpdk, &snapshot, err);
	qc_dpdk_stop(&dpdk);
	if (!ret && qc_platform_topology(&s->platform, ""))
		ret = qc_no_memory(err);
	s->sweep.cpus = snapshot.rx.count;
	s->platform.fact[QC_FACT_NIC_NODE] =
		qc_sysfs_number(QC_PATH("/sys/bus/pci/devices/%s/numa_node", snapshot.port.bus),
				NULL);
	qc_snapshot_free(&snapshot);
	return ret;
}

static int run_once(struct qc_row *row, struct qc_dpdk *dpdk, u64 duration, struct qc_error *err)
{
	struct qc_snapshot first, last = {};
	int ret = qc_dpdk_read(dpdk, &first, err);

	if (!ret)
		ret = qc_sleep_until(qc_now() + duration) ? qc_dpdk_read(dpdk, &last, err) :
							    qc_interrupted(err);
	if (!ret)
		ret = qc_row_between(row, &first, &last, err);
	qc_snapshot_free(&last);
	qc_snapshot_free(&first);
	return ret;
}

static int time_step(struct qc_row *row, struct qc_dpdk *dpdk, u64 duration, struct qc_error *err)
{
	struct qc_row runs[RUNS] = {};
	int i, ret = 0;

	qc_sleep_until(qc_now() + WARM_UP);
	for (i = 0; i < RUNS && !ret; i++)
		ret = run_once(&runs[i], dpdk, duration, err);
	if (!ret)
		qc_row_of_runs(row, runs, RUNS);
	for (i = 0; i < RUNS; i++)
		qc_row_free(&runs[i]);
	if (ret || qc_row_has_packets(row))
		return ret;
	qc_row_free(row);
	return qc_cannot(
		err,
		"nothing to measure: no packet came; a sweep needs steady traffic, or net_pcap with infinite_rx=1");
}

/* An lcore polls all the time that it has a CPU. */
static void note_lost_time(struct qc_row *row)
{
	double idle = row->figure[QC_FIG_IDLE_PERCENT].x;
	double busy = row->figure[QC_FIG_BUSY_PERCENT].x;

	if (idle < 50 && busy < (100 - idle) * LEAST_CPU_SHARE)
		qc_row_note(row,
			    qc_intern("no lcore had its CPU for over %.0f%% of the time, which hides contention; give each a CPU of its own",
				      100 * busy / (100 - idle)));
}

static void profile_step(struct qc_profile *profile, pid_t pid, u64 duration)
{
	const struct qc_perf_options options = { .process = pid, .capped = true, .hz = PROFILE_HZ };
	struct qc_perf perf;

	qc_perf_start(&perf, &options);
	if (!perf.failure)
		qc_sleep_until(qc_now() + duration);
	qc_perf_finish(&perf, profile);
	qc_profile_rank(profile, QC_STEP_FUNCTIONS);
}

static int take_step(struct sweeping *s, struct qc_step *step, struct qc_error *err)
{
	struct qc_dpdk dpdk;
	int ret;

	if (step->value > s->sweep.cpus) {
		qc_step_absent(step, qc_intern("the lcores and the port allow at most %u",
					       s->sweep.cpus));
		return 0;
	}
	if (start(s, &dpdk, step->value, err))
		return -1;
	ret = time_step(&step->row, &dpdk, s->duration, err);
	if (!ret) {
		note_lost_time(&step->row);
		profile_step(&step->profile, dpdk.child.pid, s->duration);
	}
	qc_dpdk_stop(&dpdk);
	qc_step_derive(step, &s->platform);
	return ret;
}

static int take_steps(struct sweeping *s, struct qc_error *err)
{
	struct qc_sweep *sweep = &s->sweep;

	if (survey(s, err))
		return -1;
	if (!s->values.count)
		qc_values_doubling(&s->values, sweep->cpus);
	if (s->values.value[0] > sweep->cpus)
		return qc_bad_input(err,
				    "--sweep starts at %u, but the lcores and the port allow at most %u",
				    s->values.value[0], sweep->cpus);
	for (; sweep->count < s->values.count; sweep->count++) {
		sweep->step[sweep->count].value = s->values.value[sweep->count];
		if (take_step(s, &sweep->step[sweep->count], err))
			return -1;
	}
	return qc_stop_requested() ? qc_interrupted(err) : 0;
}

static int check_options(struct sweeping *s, const struct options *o, struct qc_error *err)
{
	if (o->compare || o->control || o->output || o->writer.path || o->count || o->queues)
		return qc_bad_input(
			err,
			"--sweep makes its own runs; leave out --compare, --control, --count, --queues, -o and -w");
	s->duration = (u64)((o->seconds > 0 ? o->seconds : DEFAULT_SECONDS) * QC_SEC);
	return *o->sweep ? qc_values_parse(&s->values, o->sweep, "sweep", 1, err) : 0;
}

/* The steps that were taken are shown even if a later one failed. */
int sweep_run(const struct options *options, struct qc_error *err)
{
	static struct sweeping s = { .sweep.axis = QC_AXIS_LCORES };
	struct qc_error unshown;
	int ret;

	qc_catch_signals();
	ret = check_options(&s, options, err) ?: copy_words(&s, options, err);
	if (!ret)
		ret = take_steps(&s, err);
	if (!ret)
		ret = qc_view_sweep(stdout, &s.sweep, options->json, err);
	else if (s.sweep.count)
		qc_view_sweep(stdout, &s.sweep, options->json, &unshown);
	qc_sweep_free(&s.sweep);
	qc_platform_free(&s.platform);
	free(s.argv);
	return ret;
}
