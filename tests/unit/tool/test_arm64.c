// SPDX-License-Identifier: GPL-2.0
/* What is done for arm64, and can be tried on any machine. */
#include <stdlib.h>

#include "base/file.h"
#include "fixture.h"
#include "record/figures/cost.h"
#include "record/unit.h"
#include "source/bpf/calibrate.h"
#include "sys/arm64.h"

#define NEOVERSE_N1 0x413fd0c1
#define ALTRA_HZ 25000000

#define INTERRUPTS "/proc/interrupts"
#define TIMER(line) "   CPU0\n 11:   4242     GICv3  " #line " Level     arch_timer\n"

static char root[PATH_MAX];

static int make_root(UNUSED void **state)
{
	return !mkdtemp(qc_path(root, "/tmp/qcycles-arm64.XXXXXX"));
}

static int remove_root(UNUSED void **state)
{
	return remove_tree(root);
}

static void put(const char *path, const char *text)
{
	FILE *file;

	qc_make_directory(QC_PATH("%s%.*s", root, (int)(strrchr(path, '/') - path), path));
	file = fopen(QC_PATH("%s%s", root, path), "w");
	assert_non_null(file);
	fputs(text, file);
	fclose(file);
}

static struct qc_machine identify(u32 midr, u32 hz)
{
	struct qc_machine machine = {};

	qc_arm64_identify(&machine, root, midr, hz);
	return machine;
}

static void the_timer_tells_hardware_from_a_guest(UNUSED void **state)
{
	assert_int_equal(identify(NEOVERSE_N1, ALTRA_HZ).environment, QC_ENV_VIRTUAL);
	put(INTERRUPTS, TIMER(26));
	assert_int_equal(identify(NEOVERSE_N1, ALTRA_HZ).environment, QC_ENV_HARDWARE);
	put(INTERRUPTS, TIMER(30));
	assert_int_equal(identify(NEOVERSE_N1, ALTRA_HZ).environment, QC_ENV_HARDWARE);
	put(INTERRUPTS, TIMER(27));
	assert_int_equal(identify(NEOVERSE_N1, ALTRA_HZ).environment, QC_ENV_VIRTUAL);
}

static void the_firmware_tells_of_a_guest_that_is_a_hypervisor(UNUSED void **state)
{
	put(INTERRUPTS, TIMER(26));
	put("/sys/class/dmi/id/product_name", "KVM Virtual Machine\n");
	assert_int_equal(identify(NEOVERSE_N1, ALTRA_HZ).environment, QC_ENV_VIRTUAL);
}

static void qemu_is_known_by_its_cpu_or_its_counter(UNUSED void **state)
{
	put(INTERRUPTS, TIMER(27));
	assert_int_equal(identify(0x000f0510, 1000000000).environment, QC_ENV_EMULATED);
	assert_int_equal(identify(NEOVERSE_N1, 62500000).environment, QC_ENV_EMULATED);
}

static void a_core_has_its_name_or_its_numbers(UNUSED void **state)
{
	struct qc_machine known = identify(NEOVERSE_N1, ALTRA_HZ);
	struct qc_machine other = identify(0x4e0f0040, ALTRA_HZ);

	assert_string_equal(known.cpu, "Arm Neoverse N1");
	assert_string_equal(other.cpu, "arm64 implementer 0x4e part 0x004");
}

static void a_probe_shorter_than_the_clocks_step_is_not_free(UNUSED void **state)
{
	u64 readings[100] = { [0 ... 19] = 40, [20] = 9000 };

	assert_int_equal(qc_typical_ns(readings, 100, 40), 8);
}

/* 1,000 polls of @batch packets, at @subticks a packet. */
static void find_figures(struct qc_figure *figure, u64 subticks, u64 batch)
{
	struct qc_snapshot sum;
	struct qc_queue *queue;

	make_snapshot(&sum, 1);
	sum.machine.counter_khz = ALTRA_HZ / 1000;
	sum.machine.counter_step = 1;
	sum.machine.subticks = 64;
	sum.tsc_khz = qc_value(ALTRA_HZ / 1000);
	sum.level = QC_LEVEL_FULL;
	queue = sum.rx.queue;
	queue->count[QC_POLLS] = qc_value(1000);
	queue->count[QC_PACKETS] = qc_value(1000 * batch);
	queue->count[QC_BUSY_CYCLES] = qc_value(1000 * batch * subticks / 64);
	qc_buckets_add(&queue->buckets[QC_HIST_POLL_COST], subticks, 1000 * batch);
	qc_cost_figures(figure, &sum, &sum.rx);
	qc_snapshot_free(&sum);
}

static void percentiles_have_fractions_of_a_tick(UNUSED void **state)
{
	struct qc_figure figure[QC_NR_FIGURES] = {};

	find_figures(figure, 16, 32);
	assert_figure(figure[QC_FIG_CYCLES], 0.25);
	assert_figure(figure[QC_FIG_NS], 10);
	assert_figure(figure[QC_FIG_P50], 0.25);
}

static void a_poll_of_a_tick_or_two_has_only_a_mean(UNUSED void **state)
{
	struct qc_figure figure[QC_NR_FIGURES] = {};

	find_figures(figure, 16, 4);
	assert_figure(figure[QC_FIG_NS], 10);
	assert_unmeasured(figure[QC_FIG_P50], "ticks too slowly");
}

#define IN_ROOT(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

int main(void)
{
	const struct CMUnitTest tests[] = {
		IN_ROOT(the_timer_tells_hardware_from_a_guest),
		IN_ROOT(the_firmware_tells_of_a_guest_that_is_a_hypervisor),
		IN_ROOT(qemu_is_known_by_its_cpu_or_its_counter),
		IN_ROOT(a_core_has_its_name_or_its_numbers),
		cmocka_unit_test(a_probe_shorter_than_the_clocks_step_is_not_free),
		cmocka_unit_test(percentiles_have_fractions_of_a_tick),
		cmocka_unit_test(a_poll_of_a_tick_or_two_has_only_a_mean),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
