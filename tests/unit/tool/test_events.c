// SPDX-License-Identifier: GPL-2.0
/* What only a PMU would bring about: multiplexing, and rdpmc. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/check/check.h"
#include "sys/events/thread.h"
#include "fixture.h"
#include "record/json/codec.h"
#include "view/events.h"

enum {
	INSTRUCTIONS,
	CYCLES,
	EVENTS
};

#define READING_COST 50

struct cpu {
	struct qc_meter meter;
	struct qc_event_totals totals;
	struct qc_event_reading now[EVENTS];
};

/* A span in which each event rises by its @cost, or misses time if that is -1. */
static void run_span(struct cpu *cpu, const int *cost)
{
	memcpy(cpu->meter.begin, cpu->now, sizeof(cpu->now));
	for (int i = 0; i < EVENTS; i++) {
		cpu->now[i].count += READING_COST + (cost[i] < 0 ? 0 : cost[i]);
		cpu->now[i].missed += cost[i] < 0;
	}
	memcpy(cpu->meter.end, cpu->now, sizeof(cpu->now));
}

static void run_poll(struct cpu *cpu, u32 packets, int instructions, int cycles)
{
	run_span(cpu, (int[]){ 0, 0 });
	qc_meter_dry_run(&cpu->meter, EVENTS, &cpu->meter.floor);
	run_span(cpu, (int[]){ instructions, cycles });
	qc_meter_charge(&cpu->meter, EVENTS, &cpu->totals, packets, 1);
}

static void read_cpus(struct qc_snapshot *snapshot, unsigned int at, const struct cpu *cpu)
{
	struct qc_event_list list;
	struct qc_error err;

	assert_int_equal(qc_event_list_parse(&list, "ipc", &err), 0);
	make_snapshot(snapshot, at);
	qc_events_start(&snapshot->events, &list, "the test's polls");
	for (unsigned int i = 0; i < 2; i++)
		qc_events_add_totals(&snapshot->events, i, &cpu[i].totals);
	qc_events_find_stuck(&snapshot->events, cpu[0].totals.moved | cpu[1].totals.moved);
}

/* Queue 0's cycles have a counter for a quarter of its packets. */
static void make_multiplexed_row(struct qc_row *row)
{
	struct qc_snapshot first, last;
	struct cpu cpu[2] = {};

	run_poll(&cpu[0], 1, 999999, 999999);
	read_cpus(&first, 1, cpu);
	run_poll(&cpu[0], 10, 2000, 1000);
	run_poll(&cpu[0], 30, 6000, -1);
	run_poll(&cpu[1], 40, 8000, 12000);
	read_cpus(&last, 2, cpu);
	finish_row(row, &first, &last);
}

static void each_queue_is_scaled_by_itself(void **state UNUSED)
{
	struct qc_event_figure figure;
	struct qc_row row;

	make_multiplexed_row(&row);
	figure = qc_events_per_packet(&row.events, "instructions", 0);
	assert_figure(figure.value, 200);
	assert_false(figure.scaled);
	figure = qc_events_per_packet(&row.events, "cpu-cycles", 0);
	assert_figure(figure.value, 100);
	assert_float_equal(figure.percent, 25, 0.001);

	/* The pooled counts would give 260. */
	figure = qc_events_per_packet(&row.events, "cpu-cycles", QC_ALL_QUEUES);
	assert_figure(figure.value, 200);
	assert_true(figure.scaled);
	assert_figure(qc_events_ipc(&row.events, 0).value, 2);
	assert_true(qc_events_ipc(&row.events, 0).scaled);
	assert_false(qc_events_ipc(&row.events, 1).scaled);
	assert_unmeasured(qc_events_ipc(&row.events, 5).value, "no packets");
	qc_row_free(&row);
}

static void scaling_is_marked_after_a_round_trip(void **state UNUSED)
{
	struct qc_rows rows = {};
	const char *bad = NULL;
	struct qc_error err;
	struct qc_row row;
	double percent;
	json_t *json;
	size_t size;
	char *text;
	FILE *out;

	make_multiplexed_row(&row);
	json = qc_rows_json(&row, 1);
	assert_int_equal(json_unpack(json, "{s[{s{s{sF}}}]}", "paths", "events",
				     "scaled_from_percent", "cpu-cycles", &percent),
			 0);
	assert_float_equal(percent, 62.5, 0.001);
	qc_get_rows(&rows, json, &bad);
	assert_null(bad);

	out = open_memstream(&text, &size);
	assert_int_equal(qc_view_events(out, rows.row, 1, &err), 0);
	fclose(out);
	assert_mentions(text, "200.0      ~100.0  ~2.00\n");
	assert_mentions(text, "200.0       300.0   0.67\n");
	assert_mentions(text, "cpu-cycles: ~ scaled from 62% of the packets");
	free(text);
	json_decref(json);
	qc_rows_free(&rows);
	qc_row_free(&row);
}

static void an_event_without_a_turn_is_not_counted(void **state UNUSED)
{
	struct qc_snapshot snapshot;
	struct cpu cpu[2] = {};

	run_poll(&cpu[0], 10, 2000, -1);
	read_cpus(&snapshot, 1, cpu);
	assert_unmeasured(qc_events_ipc(&snapshot.events, 0).value,
			  "not counted: it had no counter");
	qc_snapshot_free(&snapshot);
}

static void an_interrupted_dry_run_takes_nothing_off(void **state UNUSED)
{
	struct cpu cpu = {};

	run_poll(&cpu, 1, 100, 100);
	run_span(&cpu, (int[]){ 5000, 5000 });
	qc_meter_dry_run(&cpu.meter, EVENTS, &cpu.meter.floor);
	run_span(&cpu, (int[]){ 100, 100 });
	qc_meter_charge(&cpu.meter, EVENTS, &cpu.totals, 1, 1);
	assert_int_equal(cpu.totals.of[INSTRUCTIONS].count, 200);
}

static struct perf_event_mmap_page page;

/* A 48-bit counter at -10. The first time, the kernel moves the event to it. */
static u64 fake_rdpmc(u32 counter)
{
	if (counter == 2)
		return (1ULL << 48) - 10;
	page.lock += 2;
	page.index = 3;
	page.offset = 1010;
	page.time_enabled = 70;
	return 12345;
}

static void a_counter_is_read_through_its_page(void **state UNUSED)
{
	struct qc_event_reading reading;

	assert_false(qc_event_read_page(&page, fake_rdpmc, &reading));
	page = (struct perf_event_mmap_page){ .cap_user_rdpmc = 1,
					      .pmc_width = 48,
					      .time_running = 50 };
	assert_true(qc_event_read_page(&page, fake_rdpmc, &reading));
	assert_int_equal(reading.missed, QC_UNREAD);

	page.index = 1;
	assert_true(qc_event_read_page(&page, fake_rdpmc, &reading));
	assert_int_equal(reading.count, 1000);
	assert_int_equal(reading.missed, 20);
}

/* The kernel's events stand in for the CPU's, under the latter's names. */
static void a_counter_that_lies_fails_its_check(void **state UNUSED)
{
	struct qc_checks checks = {};
	struct qc_event_list list;
	struct qc_error err;

	assert_int_equal(qc_event_list_parse(&list, "major-faults,minor-faults,faults,task-clock",
					     &err),
			 0);
	list.events.event[0].name = QC_EVENT_L1;
	list.events.event[1].name = QC_EVENT_ITLB;
	list.events.event[2].name = QC_EVENT_INSTRUCTIONS;
	list.events.event[3].name = "page-faults";
	qc_check_events(&checks, &list, QC_CHECK_UNAVAILABLE);
	assert_int_equal(qc_checks_with(&checks, QC_CHECK_FAILED), 4);
	assert_mentions(checks.check[0].found, "stuck at zero: 0 for 16384 loads");
	assert_mentions(checks.check[3].found, "where each should give 1 to 1.1");
}

static void names_are_merged_and_bounded(void **state UNUSED)
{
	struct qc_event_list list;
	struct qc_error err;

	assert_int_equal(qc_event_list_parse(&list, " Cache, tlb,,cycles\r\n", &err), 0);
	assert_int_equal(list.events.count, 7);
	assert_int_equal(qc_event_list_parse(&list, " , ", &err), -1);
	assert_mentions(err.text, "names no event");
	assert_int_equal(qc_event_list_parse(
				 &list,
				 "cache,tlb,cs,faults,cpu-clock,task-clock,minor-faults,major-faults",
				 &err),
			 -1);
	assert_mentions(err.text, "'major-faults' is one event too many");
}

static bool is_encoded(const char *model, u64 l2, u64 llc)
{
	struct qc_event_list list;
	struct qc_error err;

	setenv("LIBPFM_FORCE_PMU", model, 1);
	return !qc_event_list_parse(&list, "l2-misses,llc-misses", &err) &&
	       list.attr[0].type == PERF_TYPE_RAW && (list.attr[0].config & 0xffff) == l2 &&
	       (list.attr[1].config & 0xfffff) == llc;
}

/* libpfm4 picks its CPU once, so this runs first, and in a child for each. */
static void assert_encoded(const char *model, u64 l2, u64 llc)
{
	int status = -1;

	if (!fork())
		_exit(!is_encoded(model, l2, llc));
	wait(&status);
	assert_int_equal(status, 0);
}

static void each_family_has_its_l2_event(void **state UNUSED)
{
	assert_encoded("hsw", 0x2724, 0x10002);
	assert_encoded("icx", 0x2724, 0x10002);
	assert_encoded("amd64_fam17h_zen2", 0x0864, 0x4843);
	assert_encoded("amd64_fam19h_zen3", 0x0864, 0x4843);
	assert_encoded("amd64_fam19h_zen4", 0x0864, 0x4843);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_family_has_its_l2_event),
		cmocka_unit_test(each_queue_is_scaled_by_itself),
		cmocka_unit_test(scaling_is_marked_after_a_round_trip),
		cmocka_unit_test(an_event_without_a_turn_is_not_counted),
		cmocka_unit_test(an_interrupted_dry_run_takes_nothing_off),
		cmocka_unit_test(a_counter_is_read_through_its_page),
		cmocka_unit_test(a_counter_that_lies_fails_its_check),
		cmocka_unit_test(names_are_merged_and_bounded),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
