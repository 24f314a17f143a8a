// SPDX-License-Identifier: GPL-2.0
/* Joining one reading of the core's trace to the next. */
#include "fixture.h"
#include "cmd/trace/reader.h"
#include "cmd/trace/view.h"

static struct qc_poll_tracer tracer;
static struct qc_trace trace;
static struct qc_error err;

static int reset(UNUSED void **state)
{
	memset(&tracer, 0, sizeof(tracer));
	qc_trace_free(&trace);
	trace.tsc_khz = 1000000;
	return 0;
}

/* The file as it is once queue 3 has had @polls. Poll N starts at 100 N. */
static void read_after(unsigned int polls, struct qc_trace *into)
{
	FILE *file = tmpfile();
	unsigned int n;

	fputs("queue cpu irq_tsc start_tsc end_tsc packets\n", file);
	for (n = 1 + qc_sub(polls, QC_POLLS_KEPT); n <= polls; n++)
		fprintf(file, "3 0 - %u %u 2\n", 100 * n, 100 * n + 50);
	rewind(file);
	assert_false(qc_poll_tracer_parse(&tracer, into, file, &err));
	fclose(file);
}

static void each_poll_is_taken_once(UNUSED void **state)
{
	read_after(10, NULL);
	read_after(100, &trace);
	read_after(100, &trace);
	read_after(227, &trace);
	assert_int_equal(trace.count, 217);
	assert_int_equal(trace.origin, 1100);
	assert_int_equal(trace.queue[3].packets, 434);
	assert_int_equal(trace.queue[3].gaps, 0);
}

static void missed_polls_are_shown(UNUSED void **state)
{
	json_t *json, *event, *gap = NULL;
	FILE *file = tmpfile();
	size_t i;

	read_after(1, &trace);
	read_after(1000, &trace);
	assert_int_equal(trace.queue[3].gaps, 1);
	assert_false(qc_view_timeline(file, &trace, &err));
	rewind(file);
	json = json_loadf(file, 0, NULL);
	json_array_foreach(json_object_get(json, "traceEvents"), i, event)
		if (!strcmp(qc_json_text(event, "name"), "not traced"))
			gap = event;
	assert_float_equal(json_number_value(json_object_get(gap, "dur")), (87300 - 150) / 1000.0,
			   0.001);
	json_decref(json);
	fclose(file);
}

static void it_stops_at_its_limit(UNUSED void **state)
{
	u64 n;

	for (n = 1; n <= QC_MAX_POLLS + 1; n++) {
		struct qc_traced_poll poll = { .start = n, .end = n };

		assert_false(trace.full);
		assert_false(qc_trace_add(&trace, poll));
	}
	assert_true(trace.full);
	assert_int_equal(trace.queue[0].polls, QC_MAX_POLLS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(each_poll_is_taken_once, reset),
		cmocka_unit_test_setup(missed_polls_are_shown, reset),
		cmocka_unit_test_setup(it_stops_at_its_limit, reset),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
