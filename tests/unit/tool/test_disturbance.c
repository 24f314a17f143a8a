// SPDX-License-Identifier: GPL-2.0
/* Which rows lose their ratio, and which their cost. */
#include "fixture.h"
#include "record/figures/fair.h"
#include "record/json/codec.h"
#include "record/sweep/sweep.h"

static struct qc_snapshot first, last;
static struct qc_row row, clean;

/* A second with a million cycles in 10,000 packets, on a CPU that is half busy. */
static void begin(enum qc_environment environment, u64 steal_ms)
{
	qc_row_free(&row);
	make_snapshot(&first, 1);
	make_snapshot(&last, 2);
	last.machine.environment = environment;
	add_traffic(&last, 0, 10000, 100);
	qc_cpus_get(&first.cpus, 0);
	*qc_cpus_get(&last.cpus, 0) =
		(struct qc_cpu_use){ .total_ms = 1000, .busy_ms = 500, .steal_ms = steal_ms };
}

static void add_outlier(void)
{
	add_traffic(&last, 0, 10, 100000);
}

static void begin_lcore(u64 idle, u64 late, u64 stalls, u64 arrivals)
{
	struct qc_queue *queue;
	unsigned int i;

	begin(QC_ENV_HARDWARE, 0);
	queue = last.rx.queue;
	for (i = 0; i < QC_NR_DELAYS; i++) {
		first.rx.queue->delay[i] = qc_value(0);
		queue->delay[i] = qc_value(0);
	}
	queue->count[QC_EMPTY_CYCLES].n = idle;
	queue->delay[QC_DELAY_LATE].n = late;
	queue->delay[QC_DELAY_STALLS].n = stalls;
	queue->delay[QC_DELAY_ARRIVAL_STALLS].n = arrivals;
}

static struct qc_figure ratio(void)
{
	finish_row(&row, &first, &last);
	clean.machine = row.machine;
	return qc_cost_ratio(&row, &clean);
}

static void expect_no_ratio(void)
{
	assert_unmeasured(ratio(), "disturbed");
	assert_true(row.figure[QC_FIG_CYCLES].measured);
}

static void expect_no_cost(const char *cause)
{
	unsigned int id;

	assert_false(ratio().measured);
	for (id = QC_FIG_CYCLES; id <= QC_FIG_P99; id++) {
		assert_unmeasured(row.figure[id], cause);
		assert_unmeasured(row.queue->figure[id], cause);
	}
	assert_true(qc_row_has_packets(&row));
}

static int set_up(void **state UNUSED)
{
	make_row(&clean, 10000, 100);
	return 0;
}

static int tear_down(void **state UNUSED)
{
	qc_row_free(&row);
	qc_row_free(&clean);
	return 0;
}

static void outliers_alone_are_the_handlers(void **state UNUSED)
{
	begin(QC_ENV_VIRTUAL, 0);
	add_outlier();
	assert_figure(ratio(), 2e6 / 10010 / 100);

	begin(QC_ENV_EMULATED, 0);
	last.machine.exact = true;
	add_outlier();
	assert_true(ratio().measured);
}

static void steal_that_hit_no_poll_is_harmless(void **state UNUSED)
{
	begin(QC_ENV_VIRTUAL, 300);
	assert_figure(ratio(), 1);
}

static void both_together_void_the_cost(void **state UNUSED)
{
	begin(QC_ENV_VIRTUAL, 300);
	add_outlier();
	expect_no_cost("the host took the CPU");
}

static void without_a_histogram_steal_decides(void **state UNUSED)
{
	begin(QC_ENV_VIRTUAL, 100);
	qc_buckets_free(&last.rx.queue->buckets[QC_HIST_POLL_COST]);
	expect_no_ratio();

	begin(QC_ENV_VIRTUAL, 300);
	qc_buckets_free(&last.rx.queue->buckets[QC_HIST_POLL_COST]);
	expect_no_cost("the host took the CPU");
}

static void an_emulators_outliers_get_no_ratio(void **state UNUSED)
{
	struct qc_step step = {}, base = {};
	struct qc_rows loaded = {};
	const char *bad = NULL;
	json_t *json;

	begin(QC_ENV_EMULATED, 0);
	add_outlier();
	expect_no_ratio();

	step.row = row;
	base.row = clean;
	assert_unmeasured(qc_step_ratio(&step, &base), "disturbed");

	json = qc_rows_json(&row, 1);
	qc_get_rows(&loaded, json, &bad);
	assert_null(bad);
	assert_mentions(qc_not_comparable(&clean, loaded.row), "disturbed");
	qc_rows_free(&loaded);
	json_decref(json);
}

static void a_handler_alone_is_judged_too(void **state UNUSED)
{
	begin(QC_ENV_VIRTUAL, 300);
	first.scope = QC_SCOPE_HANDLER;
	last.scope = QC_SCOPE_HANDLER;
	add_outlier();
	qc_hist_merge(&last.handler.cost, &last.rx.queue->buckets[QC_HIST_POLL_COST]);
	expect_no_cost("the host took the CPU");
}

static void an_lcores_late_polls_need_stalls(void **state UNUSED)
{
	begin_lcore(100000000, 900000, 0, 0);
	assert_figure(ratio(), 1);
	begin_lcore(100000000, 900000, 50000, 50000);
	expect_no_ratio();
	begin_lcore(100000000, 900000, 400000, 400000);
	expect_no_cost("the host took the CPU");
}

static void a_full_lcore_goes_by_the_kernels_count(void **state UNUSED)
{
	begin_lcore(0, 0, 0, 0);
	last.cpus.cpu->softirq_ms = 250;
	assert_figure(ratio(), 1);

	begin_lcore(0, 0, 0, 0);
	last.cpus.cpu->softirq_ms = 250;
	last.rx.queue->delay[QC_DELAY_INTERRUPTS] = qc_no_value("no BPF");
	expect_no_cost("needs root and BPF");
}

static void softirqs_that_spare_the_empty_polls_void_the_cost(void **state UNUSED)
{
	begin_lcore(1000000, 900000, 0, 0);
	last.cpus.cpu->softirq_ms = 150;
	last.rx.queue->delay[QC_DELAY_INTERRUPTS] = qc_no_value("no BPF");
	expect_no_cost("needs root and BPF");

	begin_lcore(1000000, 0, 0, 0);
	last.cpus.cpu->softirq_ms = 150;
	last.rx.queue->delay[QC_DELAY_INTERRUPTS] = qc_no_value("no BPF");
	expect_no_ratio();
}

static void a_clean_run_is_preferred(void **state UNUSED)
{
	struct qc_row runs[3];
	unsigned int i;

	for (i = 0; i < 3; i++) {
		make_row(&runs[i], 1000, 100 * (i + 1ULL));
		runs[i].figure[QC_FIG_DISTURBED] = qc_figure(i ? 50 : 0);
	}
	qc_row_of_runs(&row, runs, 3);
	assert_figure(row.figure[QC_FIG_CYCLES], 100);
	assert_mentions(row.note[0], "2 of 3 runs left out: disturbed");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(outliers_alone_are_the_handlers),
		TEST(steal_that_hit_no_poll_is_harmless),
		TEST(both_together_void_the_cost),
		TEST(without_a_histogram_steal_decides),
		TEST(an_emulators_outliers_get_no_ratio),
		TEST(a_handler_alone_is_judged_too),
		TEST(an_lcores_late_polls_need_stalls),
		TEST(a_full_lcore_goes_by_the_kernels_count),
		TEST(softirqs_that_spare_the_empty_polls_void_the_cost),
		TEST(a_clean_run_is_preferred),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
