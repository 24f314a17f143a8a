// SPDX-License-Identifier: GPL-2.0
/*
 * The axis of lcores. EAL starts only once in a process, so each step is a
 * "dpdk-cap --control" of its own, with cold tables and fresh pools like the others.
 */
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "cmd/sweep/loop.h"
#include "record/figures/fair.h"
#include "source/dpdk/dpdk.h"
#include "source/platform/parts.h"
#include "sys/sysfs.h"
#include "sweep.h"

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
	struct qc_dpdk dpdk; /* of the step */
	struct sweep_loop loop;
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
static int start(struct sweeping *s, unsigned int lcores, struct qc_error *err)
{
	static const char prefix[] = "dpdk-cap: ";
	struct qc_dpdk_setup setup = { .argv = s->argv };

	s->argv[s->argc] = lcores ? "--queues" : NULL;
	s->argv[s->argc + 1] = qc_intern("%u", lcores);
	if (!qc_dpdk_start(&s->dpdk, &setup, err))
		return 0;
	if (!strncmp(err->text, prefix, strlen(prefix)))
		qc_error_set(err, s->dpdk.child.status, "%s",
			     QC_PATH("%s", err->text + strlen(prefix)));
	return -1;
}

static int survey(struct sweeping *s, struct qc_error *err)
{
	struct qc_snapshot snapshot;
	int ret;

	if (start(s, 0, err))
		return -1;
	ret = qc_dpdk_read(&s->dpdk, &snapshot, err);
	qc_dpdk_stop(&s->dpdk);
	if (!ret && qc_platform_topology(&s->platform, ""))
		ret = qc_no_memory(err);
	s->loop.sweep.cpus = snapshot.rx.count;
	s->platform.fact[QC_FACT_NIC_NODE] =
		qc_sysfs_number(QC_PATH("/sys/bus/pci/devices/%s/numa_node", snapshot.port.bus),
				NULL);
	qc_snapshot_free(&snapshot);
	return ret;
}

static int begin_step(void *data, struct qc_step *step, struct qc_error *err)
{
	struct sweeping *s = data;
	unsigned int most = s->loop.sweep.cpus;

	if (step->value > most) {
		qc_step_absent(step, qc_intern("the lcores and the port allow at most %u", most));
		return 0;
	}
	if (start(s, step->value, err))
		return -1;
	s->loop.perf.process = s->dpdk.child.pid;
	qc_sleep_until(qc_now() + WARM_UP);
	return 0;
}

static int run_once(void *data, struct step_run *run, struct qc_error *err)
{
	struct qc_snapshot first, last = {};
	struct sweeping *s = data;
	int ret;

	/* A signal only shortens a profile. */
	if (run->profiled) {
		qc_sleep_until(qc_now() + s->duration);
		return 0;
	}
	ret = qc_dpdk_read(&s->dpdk, &first, err);
	if (!ret && !qc_sleep_until(qc_now() + s->duration))
		ret = qc_interrupted(err);
	if (!ret)
		ret = qc_dpdk_read(&s->dpdk, &last, err);
	if (!ret)
		ret = qc_row_between(&run->row, &first, &last, err);
	qc_snapshot_free(&last);
	qc_snapshot_free(&first);
	return ret;
}

static int review_step(void *data __attribute__((unused)), struct qc_step *step,
		       struct qc_error *err)
{
	double idle = step->row.figure[QC_FIG_IDLE_PERCENT].x;
	double busy = step->row.figure[QC_FIG_BUSY_PERCENT].x;

	if (!qc_row_has_packets(&step->row))
		return qc_cannot(
			err,
			"nothing to measure: no packet came; a sweep needs steady traffic, or net_pcap with infinite_rx=1");
	/* An lcore polls all the time that it has a CPU. */
	if (idle < 50 && busy < (100 - idle) * LEAST_CPU_SHARE)
		qc_row_note(&step->row,
			    qc_intern("no lcore had its CPU for over %.0f%% of the time, which hides contention; give each a CPU of its own",
				      100 * busy / (100 - idle)));
	return 0;
}

static void end_step(void *data)
{
	qc_dpdk_stop(&((struct sweeping *)data)->dpdk);
}

static const struct sweep_ops lcore_ops = {
	.begin = begin_step,
	.run = run_once,
	.review = review_step,
	.end = end_step,
};

static int choose_values(struct qc_values *values, unsigned int most, struct qc_error *err)
{
	if (!values->count)
		qc_values_doubling(values, most);
	if (values->value[0] > most)
		return qc_bad_input(err,
				    "--sweep starts at %u, but the lcores and the port allow at most %u",
				    values->value[0], most);
	return 0;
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

int sweep_run(const struct options *options, struct qc_error *err)
{
	static struct sweeping s;
	int ret;

	s.loop = (struct sweep_loop){
		.ops = &lcore_ops,
		.data = &s,
		.repeats = RUNS,
		.perf = { .capped = true, .hz = PROFILE_HZ },
		.platform = &s.platform,
		.sweep.axis = QC_AXIS_LCORES,
	};
	qc_catch_signals();
	ret = check_options(&s, options, err) || copy_words(&s, options, err) || survey(&s, err) ||
	      choose_values(&s.values, s.loop.sweep.cpus, err) ||
	      sweep_take(&s.loop, &s.values, err);
	if (!ret && qc_stop_requested())
		ret = qc_interrupted(err);
	ret = sweep_finish(&s.loop, ret, options->json, err);
	qc_platform_free(&s.platform);
	free(s.argv);
	return ret;
}
