// SPDX-License-Identifier: GPL-2.0
/* Histograms and differences of counters, on seeded random input. */
#include <math.h>
#include <stdlib.h>

#include "fixture.h"
#include "record/figures/cost.h"
#include "record/ledger/drops.h"

#define SEEDS 200
#define MAX_VALUES 500
#define STEPS 30
#define QUEUES 2

static u64 below(unsigned int *seed, u64 limit)
{
	u64 high = rand_r(seed);

	return (high << 31 | rand_r(seed)) % limit;
}

static int by_value(const void *a, const void *b)
{
	return (*(u64 *)a > *(u64 *)b) - (*(u64 *)a < *(u64 *)b);
}

/* Of any magnitude, and each up to three times. Returns how many. */
static size_t fill(struct qc_hist *hist, u64 *values, unsigned int seed)
{
	size_t wanted = 1 + below(&seed, MAX_VALUES - 3), count = 0;

	while (count < wanted) {
		u64 value = below(&seed, 2ULL << below(&seed, QC_HIST_BITS));
		u64 weight = 1 + below(&seed, 3);

		qc_hist_add(hist, value, weight);
		while (weight--)
			values[count++] = value;
	}
	qsort(values, count, sizeof(*values), by_value);
	return count;
}

static void percentiles_are_those_of_the_sorted_values(void **state UNUSED)
{
	unsigned int seed, percent;
	u64 values[MAX_VALUES];

	for (seed = 1; seed <= SEEDS; seed++) {
		struct qc_hist hist = {};
		size_t count = fill(&hist, values, seed);

		assert_int_equal(qc_hist_total(&hist), count);
		for (percent = 1; percent <= 100; percent++) {
			size_t rank = (count * percent + 99) / 100;
			double exact = (double)values[rank - 1];
			double got = qc_hist_percentile(&hist, percent).x;

			if (fabs(got - exact) > 0.032 * exact)
				fail_msg("seed %u, p%u: %.1f for %.0f", seed, percent, got, exact);
		}
	}
}

struct totals {
	u64 packets;
	u64 cycles;
	u64 drops;
};

/* A port whose drop counter has 32 bits. */
struct port {
	struct totals queue[QUEUES];
	u32 missed;
	u64 generation;
};

static void read_port(struct qc_snapshot *snapshot, const struct port *port, unsigned int second)
{
	unsigned int i;

	make_snapshot(snapshot, second);
	snapshot->generation = port->generation;
	snapshot->ledger.line[0].n.n = port->missed;
	snapshot->ledger.line[0].wraps32 = true;
	for (i = 0; i < QUEUES; i++) {
		struct qc_value *count = snapshot->rx.queue[i].count;

		count[QC_PACKETS].n = port->queue[i].packets;
		count[QC_BUSY_CYCLES].n = port->queue[i].cycles;
	}
}

/* A second in which the driver is reloaded adds nothing to @expected. */
static void run_second(struct port *port, struct totals *expected, unsigned int *seed)
{
	struct totals *queue = &port->queue[below(seed, QUEUES)];
	u64 packets = 1 + below(seed, 10000000), drops = below(seed, 1000000);
	u64 cycles = packets * (1 + below(seed, 200));

	if (!below(seed, 8)) {
		*port = (struct port){ .generation = port->generation + 1 };
	} else {
		expected->packets += packets;
		expected->cycles += cycles;
		expected->drops += drops;
	}
	queue->packets += packets;
	queue->cycles += cycles;
	port->missed += drops;
}

static void check_recording(unsigned int seed)
{
	/* Too large for a double to hold, and about to wrap. */
	struct port port = { .queue[0] = { 1ULL << 56, 1ULL << 62 },
			     .missed = -(u32)below(&seed, 3000000) };
	struct qc_snapshot first, last;
	struct qc_interval interval = {};
	struct totals expected = {};
	struct qc_error err;
	unsigned int second;

	read_port(&first, &port, 1);
	for (second = 2; second <= STEPS; second++) {
		run_second(&port, &expected, &seed);
		read_port(&last, &port, second);
		assert_int_equal(qc_interval_add(&interval, &first, &last, &err), 0);
		qc_snapshot_free(&first);
		first = last;
	}
	assert_int_equal(qc_queues_total(&interval.sum.rx, QC_PACKETS).n, expected.packets);
	assert_int_equal(qc_queues_total(&interval.sum.rx, QC_BUSY_CYCLES).n, expected.cycles);
	assert_null(qc_drops_reset(&interval.sum.ledger));
	assert_int_equal(interval.sum.ledger.line[0].n.n, expected.drops);
	assert_int_equal(interval.skipped_ns, port.generation * QC_SEC);
	assert_int_equal(interval.steps + port.generation, STEPS - 1);
	qc_snapshot_free(&first);
	qc_interval_free(&interval);
}

static void differences_add_up_across_wraps_and_reloads(void **state UNUSED)
{
	unsigned int seed;

	for (seed = 1; seed <= SEEDS; seed++)
		check_recording(seed);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(percentiles_are_those_of_the_sorted_values),
		cmocka_unit_test(differences_add_up_across_wraps_and_reloads),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
