// SPDX-License-Identifier: GPL-2.0
/* Events become packets' times, and those become figures. */
#include <stdlib.h>

#include "fixture.h"
#include "cmd/latency/match.h"

#define SKB 0x1000
#define HEAD 0x8000
#define SOCKET 0x9000
#define READER 77

static struct qc_latency latency;
static struct qc_matcher matcher;
static const struct qc_latency_direction *const in = &latency.direction[QC_IN];
static const struct qc_latency_direction *const out = &latency.direction[QC_OUT];

#define MARK(what, at, ...) \
	qc_match(&matcher,  \
		 &(struct qc_latency_event){ .kind = QC_EV_##what, .time = at, __VA_ARGS__ })
#define ON_SKB(what, at, ...) MARK(what, at, .skb = SKB, .head = HEAD, __VA_ARGS__)

static int reset(UNUSED void **state)
{
	qc_latency_free(&latency);
	latency.direction[QC_IN].watched = true;
	latency.direction[QC_OUT].watched = true;
	matcher = (struct qc_matcher){ .totals = { .latency = &latency, .slowest = 3 } };
	return 0;
}

static void finish(void)
{
	struct qc_error err;

	qc_match_flush(&matcher);
	assert_int_equal(matcher.waiting, 0);
	assert_int_equal(qc_latency_finish(&matcher.totals, &err), 0);
}

static void assert_legs(const struct qc_packet_times *times, const char *wanted)
{
	const char *text = "";
	unsigned int i;

	for (i = 0; i < QC_LATENCY_STAGES; i++)
		text = times->stage[i].measured ?
			       qc_intern("%s, %u", text, (u32)times->stage[i].n) :
			       qc_intern("%s, -", text);
	assert_string_equal(text + 2, wanted);
}

static void a_sleeping_reader(UNUSED void **state)
{
	ON_SKB(RECEIVED, 135, .interrupt = 100, .poll = 110, .handed = 130);
	ON_SKB(ENQUEUED, 160);
	ON_SKB(CONSUMED, 230, .thread = READER, .called = 5, .woken = 162, .running = 212);
	MARK(RETURNED, 272, .thread = READER, .called = 5, .yes = true);
	finish();
	assert_legs(in->slowest, "10, 20, 30, 2, 50, 60, 172");
}

static void a_busy_reader(UNUSED void **state)
{
	ON_SKB(RECEIVED, 135, .handed = 130);
	ON_SKB(ENQUEUED, 160);
	ON_SKB(CONSUMED, 1170, .thread = READER, .called = 1160, .woken = 20, .running = 30);
	MARK(RETURNED, 1200, .thread = READER, .called = 1160, .yes = true);
	finish();
	assert_legs(in->slowest, "-, -, 30, 1000, 0, 40, 1070");
}

static void a_later_call_is_not_the_readers(UNUSED void **state)
{
	ON_SKB(RECEIVED, 135, .handed = 130);
	ON_SKB(ENQUEUED, 160);
	ON_SKB(CONSUMED, 200, .thread = READER, .called = 190);
	MARK(RETURNED, 9000, .thread = READER, .called = 8000, .yes = true);
	finish();
	assert_legs(in->slowest, "-, -, 30, 40, 0, -, 70");
}

static void tcp_is_read_by_sequence_across_a_wrap(UNUSED void **state)
{
	ON_SKB(RECEIVED, 100, .handed = 100);
	ON_SKB(SEGMENT, 110, .socket = SOCKET, .sequence = UINT32_MAX - 5, .yes = true);
	ON_SKB(RECEIVED, 200, .handed = 200);
	ON_SKB(SEGMENT, 210, .socket = SOCKET, .sequence = 20, .yes = true);
	MARK(COPIED, 310, .socket = SOCKET, .sequence = 19, .thread = READER, .called = 300);
	MARK(RETURNED, 320, .thread = READER, .called = 300, .yes = true);
	finish();
	assert_int_equal(in->nr_slowest, 1);
	assert_int_equal(in->unfinished, 1);
	assert_legs(in->slowest, "-, -, 10, 190, 0, 20, 220");
}

static void a_closed_socket_drops_what_was_not_read(UNUSED void **state)
{
	ON_SKB(RECEIVED, 100, .handed = 100);
	ON_SKB(SEGMENT, 110, .socket = SOCKET, .sequence = 20, .yes = true);
	MARK(CLOSED, 150, .socket = SOCKET);
	MARK(COPIED, 9000, .socket = SOCKET, .sequence = 99, .thread = READER);
	finish();
	assert_int_equal(in->fate[QC_FATE_DROPPED], 1);
	assert_legs(in->slowest, "-, -, 10, 40, -, -, 50");
}

static void an_address_that_is_used_again_is_another_packet(UNUSED void **state)
{
	ON_SKB(RECEIVED, 100, .handed = 100);
	MARK(DROPPED, 5000, .skb = SKB, .head = HEAD + 1);
	ON_SKB(RECEIVED, 6000, .handed = 6000);
	ON_SKB(REUSED, 7000);
	ON_SKB(DROPPED, 8000);
	finish();
	assert_int_equal(in->nr_queues, 0);
}

static void a_busy_driver_sends_it_back_to_the_qdisc(UNUSED void **state)
{
	ON_SKB(SENT, 130, .called = 100, .output = 110, .queue = 3);
	ON_SKB(STARTED, 140);
	ON_SKB(REFUSED, 145);
	ON_SKB(STARTED, 160);
	ON_SKB(POSTED, 200);
	ON_SKB(CONSUMED, 250);
	finish();
	assert_legs(out->slowest, "10, 20, 30, 40, 50, -, 150");
	assert_int_equal(out->queue[0].index, 3);
}

static void a_drop_after_the_doorbell_is_a_completion(UNUSED void **state)
{
	ON_SKB(SENT, 100);
	ON_SKB(STARTED, 110);
	ON_SKB(DROPPED, 120);
	ON_SKB(SENT, 200);
	ON_SKB(STARTED, 210);
	ON_SKB(POSTED, 220);
	ON_SKB(DROPPED, 230);
	ON_SKB(SENT, 300);
	ON_SKB(STARTED, 310);
	ON_SKB(DROPPED, 320, .cpu = 1);
	finish();
	assert_int_equal(out->fate[QC_FATE_DROPPED], 1);
	assert_int_equal(out->fate[QC_FATE_COMPLETED], 2);
}

static void a_socket_names_what_a_softirq_sends(UNUSED void **state)
{
	matcher.process = "a-name-longer-than-the-kernel-keeps";
	ON_SKB(SENT, 100, .socket = SOCKET, .process = { 9, "a-name-longer-t" });
	ON_SKB(DROPPED, 110);
	ON_SKB(SENT, 200, .socket = SOCKET);
	ON_SKB(DROPPED, 210);
	ON_SKB(SENT, 300, .socket = SOCKET + 8);
	ON_SKB(DROPPED, 310);
	finish();
	assert_int_equal(out->fate[QC_FATE_DROPPED], 2);
}

static void figures_are_by_queue(UNUSED void **state)
{
	const struct qc_figure *stack;
	u64 i;

	for (i = 1; i <= 1000; i++) {
		ON_SKB(RECEIVED, 1, .handed = 1, .queue = i <= 50);
		ON_SKB(DROPPED, 1 + i * 100);
	}
	finish();
	stack = in->all.stage[QC_IN_STACK].figure;
	assert_float_equal(stack[QC_P50].x, 50000, 1600);
	assert_float_equal(stack[QC_P99].x, 99000, 3168);
	assert_float_equal(stack[QC_MAXIMUM].x, 100000, 0);
	stack = in->queue[1].stage[QC_IN_STACK].figure;
	assert_false(stack[QC_P99].measured);
	assert_float_equal(stack[QC_MAXIMUM].x, 5000, 0);
	assert_false(in->all.stage[QC_IN_SOCKET].figure[QC_P50].measured);
	assert_int_equal(in->nr_slowest, 3);
	assert_int_equal(in->slowest[2].stage[QC_TOTAL].n, 99800);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(a_sleeping_reader, reset),
		cmocka_unit_test_setup(a_busy_reader, reset),
		cmocka_unit_test_setup(a_later_call_is_not_the_readers, reset),
		cmocka_unit_test_setup(tcp_is_read_by_sequence_across_a_wrap, reset),
		cmocka_unit_test_setup(an_address_that_is_used_again_is_another_packet, reset),
		cmocka_unit_test_setup(a_busy_driver_sends_it_back_to_the_qdisc, reset),
		cmocka_unit_test_setup(a_socket_names_what_a_softirq_sends, reset),
		cmocka_unit_test_setup(a_closed_socket_drops_what_was_not_read, reset),
		cmocka_unit_test_setup(a_drop_after_the_doorbell_is_a_completion, reset),
		cmocka_unit_test_setup(figures_are_by_queue, reset),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
