// SPDX-License-Identifier: GPL-2.0
/* The sources that need no patch, as far as they need no kernel either. */
#include "fixture.h"
#include "record/json/codec.h"
#include "source/bpf/counts.h"
#include "source/counters/counters.h"
#include "sys/cpus.h"
#include "sys/symbol.h"

static FILE *text_file(const char *text)
{
	return fmemopen((void *)text, strlen(text), "r");
}

/* One step of BPF on one queue, whose driver counted @packets. */
static void row_of_step(struct qc_row *row, struct qc_rise rise, u64 packets)
{
	struct qc_snapshot snapshot[2] = {};
	struct qc_progress progress = {};
	static struct qc_poll_hists hists;
	unsigned int i;

	for (i = 0; i < 2; i++) {
		struct qc_queue *queue = qc_queues_get(&snapshot[i].rx, 0);

		snapshot[i].source = QC_SOURCE_BPF;
		snapshot[i].level = QC_LEVEL_FULL;
		snapshot[i].clock_ns = (i + 1) * QC_SEC;
		snapshot[i].tsc_khz = qc_value(1000);
		QC_TEXT_SET(snapshot[i].handler.name, "my_hook");
		if (i)
			qc_progress_add(&progress, &rise, qc_value(packets));
		queue->count[QC_PACKETS] = qc_value(i * packets);
		qc_progress_show(queue, &progress, &hists, true);
	}
	finish_row(row, &snapshot[0], &snapshot[1]);
}

/* Polls of ten at 500 cycles a packet, of which the sample stands for 800. */
static struct qc_rise usual_rise(void)
{
	return (struct qc_rise){ { [QC_ALL_POLLS] = 100,
				   [QC_ALL_WORK] = 1000,
				   [QC_TIMED_WORK] = 800,
				   [QC_TIMED_CYCLES] = 400000 } };
}

static void a_sample_is_scaled_to_all_polls(void **state UNUSED)
{
	struct qc_rise rise = usual_rise();
	struct qc_row row;

	rise.count[QC_TIMED_FUNCTION] = 80000;
	row_of_step(&row, rise, 1000);
	assert_figure(row.figure[QC_FIG_CYCLES], 500);
	assert_figure(row.figure[QC_FIG_HANDLER], 100);
	assert_figure(row.figure[QC_FIG_BATCH], 10);
	assert_figure(row.queue[0].figure[QC_FIG_BUSY_PERCENT], 50);
	assert_unmeasured(row.figure[QC_FIG_STACK], "not recorded");
	qc_row_free(&row);
}

static void packets_are_the_drivers_and_not_the_polls(void **state UNUSED)
{
	struct qc_row row;

	row_of_step(&row, usual_rise(), 250);
	assert_figure(row.figure[QC_FIG_CYCLES], 2000);
	assert_unmeasured(row.figure[QC_FIG_HANDLER], "a measurable time in my_hook");
	qc_row_free(&row);
	row_of_step(&row, usual_rise(), 0);
	assert_unmeasured(row.figure[QC_FIG_CYCLES], "no packets");
	qc_row_free(&row);
}

static void untimed_packets_do_not_make_a_queue_cheaper(void **state UNUSED)
{
	struct qc_rise rise = usual_rise();
	struct qc_row row;

	rise.count[QC_OUTSIDE_WORK] = 3000;
	rise.count[QC_MIXED_WORK] = 800;
	row_of_step(&row, rise, 4000);
	assert_figure(row.figure[QC_FIG_PACKETS], 4000);
	assert_figure(row.figure[QC_FIG_CYCLES], 500);
	assert_mentions(row.note[0], "leave out 3500 packets");
	qc_row_free(&row);
	row_of_step(&row, (struct qc_rise){ { [QC_OUTSIDE_WORK] = 9 } }, 9);
	assert_unmeasured(row.figure[QC_FIG_CYCLES], "no poll was timed");
	qc_row_free(&row);
}

static void polls_that_met_a_window_count_only_for_want_of_others(void **state UNUSED)
{
	struct qc_rise rise = usual_rise();
	struct qc_row row;

	rise.count[QC_PROBED_WORK] = 400;
	rise.count[QC_PROBED_CYCLES] = 240000;
	row_of_step(&row, rise, 1000);
	assert_figure(row.figure[QC_FIG_CYCLES], 400);
	qc_row_free(&row);

	rise.count[QC_PROBED_WORK] = 800;
	rise.count[QC_PROBED_CYCLES] = 400000;
	row_of_step(&row, rise, 1000);
	assert_figure(row.figure[QC_FIG_CYCLES], 500);
	qc_row_free(&row);

	rise.count[QC_PROBED_PROBE] = 500000;
	row_of_step(&row, rise, 1000);
	assert_unmeasured(row.figure[QC_FIG_CYCLES], "no poll was timed");
	qc_row_free(&row);
}

/* @names are counters with '|' between them. The Nth has the value 10 to the N. */
static void expect_queue(const char *driver, const char *names, unsigned int index, u64 packets,
			 u64 bytes)
{
	struct qc_snapshot snapshot = {};
	char list[256], *rest = list, *name;
	u64 n = 1;

	QC_TEXT_SET(snapshot.port.driver, driver);
	QC_TEXT_SET(list, names);
	for (; (name = strsep(&rest, "|")); n *= 10)
		qc_stats_add(&snapshot.nic, name, n);
	assert_int_equal(qc_counters_find_queues(&snapshot), 0);
	assert_int_equal(snapshot.rx.count, 1);
	assert_int_equal(snapshot.rx.queue->index, index);
	assert_int_equal(snapshot.rx.queue->count[QC_PACKETS].n, packets);
	assert_int_equal(snapshot.rx.queue->count[QC_BYTES].n, bytes);
	qc_snapshot_free(&snapshot);
}

static void each_driver_names_its_queues_its_own_way(void **state UNUSED)
{
	expect_queue("i40e", "rx_packets|tx-7.packets|rx-7.packets|rx-7.bytes", 7, 100, 1000);
	expect_queue("mlx5_core", "rx12_packets|rx12_bytes|rx12_lro_packets", 12, 1, 10);
	expect_queue("ena", "queue_3_rx_cnt|queue_3_rx_bytes", 3, 1, 10);
	expect_queue("bnxt_en",
		     "[2]: rx_ucast_packets|[2]: rx_mcast_packets|[2]: rx_ucast_bytes|[2]: rx_mcast_bytes",
		     2, 11, 1100);
	expect_queue("vmxnet3", "Rx Queue#|ucast pkts rx|ucast bytes rx", 1, 10, 100);
	expect_queue("unheard_of", "rx_packets[5]|rx_bytes[5]", 5, 1, 10);
}

static void cpu_use_is_a_share_of_the_interval(void **state UNUSED)
{
	static const char *const texts[] = {
		"cpu  9 9 9 9 9 9 9 9 0 0\ncpu2 5 0 5 5 5 5 5 5 0 0\nintr 1\n",
		"cpu0 1 1 1 1 1 1 1 1 0 0\ncpu2 15 0 10 55 15 5 30 5 10 0\n",
	};
	struct qc_cpus cpus[2] = {}, sum = {};
	unsigned int i;

	for (i = 0; i < 2; i++) {
		FILE *file = text_file(texts[i]);

		assert_int_equal(qc_cpus_parse(&cpus[i], file), 0);
		fclose(file);
	}
	assert_int_equal(qc_cpus_add(&sum, &cpus[0], &cpus[1]), 0);
	assert_figure(qc_cpu_busy_percent(qc_cpus_find(&sum, 2)), 40);
	assert_figure(qc_cpu_softirq_percent(qc_cpus_find(&sum, 2)), 25);
	assert_false(qc_cpu_busy_percent(qc_cpus_find(&sum, 0)).measured);
	qc_cpus_free(&cpus[0]);
	qc_cpus_free(&cpus[1]);
	qc_cpus_free(&sum);
}

static void all_of_it_is_stored(void **state UNUSED)
{
	struct qc_snapshot snapshot, copy = {};
	const char *bad = NULL;
	json_t *json;

	make_snapshot(&snapshot, 1);
	snapshot.source = QC_SOURCE_BPF;
	snapshot.estimated = true;
	snapshot.rx.queue[1].timed = qc_value(7);
	qc_queues_get(&snapshot.unqueued, QC_UNATTRIBUTED)->count[QC_BUSY_CYCLES] = qc_value(8);
	qc_cpus_get(&snapshot.cpus, 3)->softirq_ms = 9;
	json = qc_snapshot_json(&snapshot);
	qc_get_snapshot(&copy, json, &bad);

	assert_null(bad);
	assert_int_equal(copy.source, QC_SOURCE_BPF);
	assert_true(copy.estimated);
	assert_int_equal(copy.rx.queue[1].timed.n, 7);
	assert_int_equal(copy.unqueued.queue->index, QC_UNATTRIBUTED);
	assert_int_equal(copy.unqueued.queue->count[QC_BUSY_CYCLES].n, 8);
	assert_int_equal(qc_cpus_find(&copy.cpus, 3)->softirq_ms, 9);
	json_decref(json);
	qc_snapshot_free(&copy);
	qc_snapshot_free(&snapshot);
}

/* @words is NULL for a symbol that is good. */
static void expect_symbol(const char *symbol, const char *words)
{
	FILE *file = text_file("0 T ip_rcv\n0 t ip_rcv.cold\n0 t receive\n"
			       "0 t receive\t[my_mod]\n0 t parse.isra.0\t[my_mod]\n"
			       "0 d hook\t[my_mod]\n0 t twice\n0 t twice\n");
	struct qc_error err;
	u64 address;

	assert_int_equal(qc_symbol_find(file, symbol, &address, &err), words ? -1 : 0);
	if (words)
		assert_mentions(err.text, words);
	fclose(file);
}

static void a_symbol_is_one_function(void **state UNUSED)
{
	expect_symbol("ip_rcv", NULL);
	expect_symbol("my-mod:receive", NULL);
	expect_symbol("parse.isra.0", NULL);
	expect_symbol("receive", "as in my_mod:receive");
	expect_symbol("twice", "2 functions");
	expect_symbol("parse", "time parse.isra.0");
	expect_symbol("hook", "is data");
	expect_symbol("ip_", "inlined");
	expect_symbol("other:receive", "load its module");
	expect_symbol(":receive", "not a symbol");
}

#define CASE(name) cmocka_unit_test(name)

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_sample_is_scaled_to_all_polls),
		CASE(packets_are_the_drivers_and_not_the_polls),
		CASE(untimed_packets_do_not_make_a_queue_cheaper),
		CASE(polls_that_met_a_window_count_only_for_want_of_others),
		CASE(each_driver_names_its_queues_its_own_way),
		CASE(cpu_use_is_a_share_of_the_interval),
		CASE(all_of_it_is_stored),
		CASE(a_symbol_is_one_function),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
