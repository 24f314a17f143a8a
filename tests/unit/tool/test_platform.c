// SPDX-License-Identifier: GPL-2.0
/* The platform of a two-node server that exists only as files, around "lo". */
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "fixture.h"
#include "record/json/codec.h"
#include "source/platform/parts.h"
#include "source/platform/platform.h"

#define NET "sys/class/net/lo/"
#define DEVICE NET "device/"
#define CPU "sys/devices/system/cpu/"
#define NODE "sys/devices/system/node/"

static char root[PATH_MAX];

/* CPU 2 is offline, and CPU 1 is CPU 0's sibling. */
static const char *const server[][2] = {
	{ NET "ifindex", "1" },
	{ NET "speed", "-1" },
	{ NET "queues/rx-0/rps_cpus", "00000000,00000000" },
	{ NET "queues/rx-1/rps_cpus", "00000001,0000000b" },
	{ DEVICE "numa_node", "1" },
	{ DEVICE "current_link_width", "4" },
	{ DEVICE "max_link_width", "8" },
	{ DEVICE "current_link_speed", "2.5 GT/s PCIe" },
	{ DEVICE "max_link_speed", "Unknown" },
	{ DEVICE "link/l1_aspm", "1" },
	{ DEVICE "iommu_group/type", "DMA-FQ" },
	{ DEVICE "msi_irqs/40", "msix" },
	{ DEVICE "msi_irqs/41", "msix" },
	{ DEVICE "msi_irqs/42", "msix" },
	{ "sys/kernel/irq/40/actions", "lo" },
	{ "sys/kernel/irq/41/actions", "lo-TxRx-0" },
	{ "sys/kernel/irq/41/per_cpu_count", "5,0,0,100" },
	{ "sys/kernel/irq/42/actions", "lo-TxRx-1" },
	{ "proc/irq/41/smp_affinity_list", "0-1,3" },
	{ "proc/irq/41/effective_affinity_list", "3" },
	{ "proc/irq/42/smp_affinity_list", "0-1" },
	{ CPU "online", "0-1,3" },
	{ CPU "cpu0/topology/thread_siblings_list", "0-1" },
	{ CPU "cpu0/cache/index0/size", "32K" },
	{ CPU "cpu0/cache/index1/size", "2048K" },
	{ CPU "cpu1/topology/thread_siblings_list", "0-1" },
	{ CPU "cpu3/topology/thread_siblings_list", "3" },
	{ CPU "cpu3/cpufreq/scaling_governor", "powersave" },
	{ CPU "cpu3/cpuidle/state0/latency", "2" },
	{ CPU "cpu3/cpuidle/state0/time", "7" },
	{ CPU "cpu3/cpuidle/state1/latency", "40" },
	{ CPU "cpu3/cpuidle/state1/time", "1000" },
	{ CPU "cpu3/cpuidle/state2/latency", "133" },
	{ CPU "cpu3/cpuidle/state2/time", "500" },
	{ CPU "cpu3/cpuidle/state2/disable", "1" },
	{ NODE "has_cpu", "0-1" },
	{ NODE "node0/cpulist", "0-1" },
	{ NODE "node1/cpulist", "3" },
	{ "proc/900/comm", "irqbalance" },
	{ "proc/sys/net/core/netdev_budget", "300" },
	{ "proc/stat", "cpu  9 9 9 9 9 9 9 9\ncpu3 1 2 3 4 5 6 7 8 0 0" },
	{ "proc/net/softnet_stat", "0 0 1 0 0 0 0 0 0 0 0\n"
				   "0 0 2 0 0 0 0 0 0 0 0\n"
				   "0 0 1f 0 0 0 0 0 0 a 0" },
};

static void put(const char *name, const char *text)
{
	const char *path = QC_PATH("%s/%s", root, name);
	FILE *file;

	qc_make_directory(QC_PATH("%.*s", (int)(strrchr(path, '/') - path), path));
	file = fopen(path, "we");
	assert_non_null(file);
	fprintf(file, "%s\n", text);
	fclose(file);
}

static int build_server(UNUSED void **state)
{
	size_t i;

	if (!mkdtemp(qc_path(root, "%s/qcycles-XXXXXX", getenv("TMPDIR") ?: "/tmp")))
		return -1;
	for (i = 0; i < QC_ARRAY_SIZE(server); i++)
		put(server[i][0], server[i][1]);
	return symlink("bus/pci", QC_PATH("%s/" DEVICE "subsystem", root));
}

static int remove_server(UNUSED void **state)
{
	return remove_tree(root);
}

static void look(struct qc_snapshot *snapshot)
{
	struct qc_platform_source *source = qc_platform_open_under(root);
	struct qc_error err;

	*snapshot = (struct qc_snapshot){ .port.name = "lo" };
	assert_int_equal(qc_platform_read(source, snapshot, &err), 0);
	qc_platform_close(source);
}

/* Not measured reads as -1. */
static s64 number(struct qc_value value)
{
	return value.measured ? (s64)value.n : -1;
}

#define assert_value(value, expected) assert_int_equal(number(value), expected)

static void assert_server(const struct qc_platform *p)
{
	static const s64 facts[][2] = {
		{ QC_FACT_CPUS, 3 },
		{ QC_FACT_CORES, 2 },
		{ QC_FACT_NODES, 2 },
		{ QC_FACT_LLC_BYTES, 2 << 20 },
		{ QC_FACT_NIC_NODE, 1 },
		{ QC_FACT_LINK_MBPS, -1 },
		{ QC_FACT_PCIE_WIDTH, 4 },
		{ QC_FACT_PCIE_WIDTH_MAX, 8 },
		{ QC_FACT_PCIE_MTS, 2500 },
		{ QC_FACT_PCIE_MTS_MAX, -1 },
		{ QC_FACT_PCIE_ASPM, 1 },
		{ QC_FACT_IOMMU, 1 },
		{ QC_FACT_IDLE_LATENCY_US, 40 },
		{ QC_FACT_IRQBALANCE, 1 },
		{ QC_FACT_NETDEV_BUDGET, 300 },
		{ QC_FACT_RSS_TABLE, -1 },
	};
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(facts); i++)
		assert_value(p->fact[facts[i][0]], facts[i][1]);
	assert_string_equal(p->governor, "powersave");
	assert_int_equal(p->queues.count, 2);
	assert_value(qc_queue_fact(p, 0, QC_QUEUE_IRQ), 41);
	assert_value(qc_queue_fact(p, 0, QC_QUEUE_IRQ_CPU), 3);
	assert_value(qc_queue_fact(p, 0, QC_QUEUE_IRQ_CPUS), 3);
	assert_value(qc_queue_fact(p, 0, QC_QUEUE_INTERRUPTS), 105);
	assert_value(qc_queue_fact(p, 1, QC_QUEUE_RPS_CPUS), 4);
	assert_mentions(qc_queue_fact(p, 1, QC_QUEUE_IRQ_CPU).why, "several");
	assert_value(qc_cpu_fact(p, 1, QC_CPU_CORE), 0);
	assert_value(qc_cpu_fact(p, 2, QC_CPU_TIME_SQUEEZE), -1);
	assert_value(qc_cpu_fact(p, 3, QC_CPU_NODE), 1);
	assert_value(qc_cpu_fact(p, 3, QC_CPU_TIME_SQUEEZE), 31);
	assert_value(qc_cpu_fact(p, 3, QC_CPU_RECEIVED_RPS), 10);
	assert_value(qc_cpu_fact(p, 3, QC_CPU_STEAL_MS), 80);
	assert_value(qc_cpu_fact(p, 3, QC_CPU_DEEP_IDLE_US), 1500);
}

static void is_read_and_stored(UNUSED void **state)
{
	struct qc_platform stored = {};
	json_t *json = json_object();
	struct qc_snapshot snapshot;
	const char *bad = NULL;

	look(&snapshot);
	assert_server(&snapshot.platform);
	qc_platform_put(json, &snapshot.platform);
	qc_platform_get(&stored, json, &bad);
	assert_null(bad);
	assert_server(&stored);
	json_decref(json);
	qc_platform_free(&stored);
	qc_snapshot_free(&snapshot);
}

/* 64 bytes are all that a user may read, and then link/ has to do. */
static void aspm_comes_from_the_capability(UNUSED void **state)
{
	const u8 config
		[256] = { [0x34] = 0x40, [0x40] = 0x01, [0x41] = 0xa0, [0xa0] = 0x10, [0xb0] = 0x40 };
	static const size_t sizes[] = { 256, 64 };
	struct qc_snapshot snapshot;
	unsigned int i;

	for (i = 0; i < QC_ARRAY_SIZE(sizes); i++) {
		FILE *file = fopen(QC_PATH("%s/" DEVICE "config", root), "we");

		assert_non_null(file);
		fwrite(config, 1, sizes[i], file);
		fclose(file);
		look(&snapshot);
		assert_value(snapshot.platform.fact[QC_FACT_PCIE_ASPM], i);
		qc_snapshot_free(&snapshot);
	}
}

static void another_namespaces_port_is_not_read(UNUSED void **state)
{
	struct qc_snapshot snapshot;

	put(NET "ifindex", "7");
	look(&snapshot);
	assert_value(snapshot.platform.fact[QC_FACT_NIC_NODE], -1);
	assert_value(snapshot.platform.fact[QC_FACT_IOMMU], -1);
	assert_int_equal(snapshot.platform.queues.count, 0);
	qc_snapshot_free(&snapshot);
}

static void step(struct qc_platform *sum, struct qc_snapshot *last)
{
	struct qc_snapshot next;

	look(&next);
	assert_int_equal(qc_platform_add(sum, last, &next), 0);
	qc_snapshot_move(last, &next);
}

static void counters_add_up_until_one_is_reset(UNUSED void **state)
{
	struct qc_platform sum = {};
	struct qc_snapshot last;

	look(&last);
	put("sys/kernel/irq/41/per_cpu_count", "5,0,0,130");
	step(&sum, &last);
	put("sys/kernel/irq/41/per_cpu_count", "17,0,0,130");
	put("proc/irq/41/effective_affinity_list", "0");
	step(&sum, &last);
	assert_value(qc_queue_fact(&sum, 0, QC_QUEUE_INTERRUPTS), 42);
	assert_value(qc_queue_fact(&sum, 0, QC_QUEUE_IRQ_MOVES), 1);
	assert_value(qc_queue_fact(&sum, 0, QC_QUEUE_IRQ_CPU), 0);
	assert_value(qc_cpu_fact(&sum, 3, QC_CPU_TIME_SQUEEZE), 0);

	put("sys/kernel/irq/41/per_cpu_count", "1,0,0,0");
	step(&sum, &last);
	step(&sum, &last);
	assert_mentions(qc_queue_fact(&sum, 0, QC_QUEUE_INTERRUPTS).why, "reset");
	qc_platform_free(&sum);
	qc_snapshot_free(&last);
}

static void interrupts_are_known_by_name(UNUSED void **state)
{
	static const struct {
		const char *name;
		int queue;
	} irqs[] = {
		{ "eth2-TxRx-12", 12 },
		{ "i40e-eth2-TxRx-3", 3 },
		{ "eth2-Tx-Rx-3", 3 },
		{ "eth2-rx-3", 3 },
		{ "eth2_rx-3", 3 },
		{ "eth2:rx-3", 3 },
		{ "eth2-3", 3 },
		{ "eth2-fp-3", 3 },
		{ "virtio1-input.3", 3 },
		{ "mlx5_comp3@pci:0000:3b:00.1", 3 },
		{ "eth2", -1 },
		{ "eth2-tx-3", -1 },
		{ "mlx4-3@0000:04:00.0", -1 },
		{ "mlx5_sf_comp3@pci:0000:3b:00.1", -1 },
		{ "virtio1-output.3", -1 },
		{ "mlx5_async0@pci:0000:3b:00.1", -1 },
		{ "i40e-0000:01:00.0:fdir-TxRx-0", -1 },
		{ "", -1 },
	};
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(irqs); i++)
		assert_int_equal(qc_irq_queue(irqs[i].name, "eth2"), irqs[i].queue);
}

/* A NIC whose interrupts, from 40 up, have @names. Its first two queues' must be as given. */
static void expect_irqs(const char *driver, const char *const *names, s64 first, s64 second)
{
	struct qc_snapshot snapshot = { .port.name = "lo" };
	struct qc_platform_source *source = qc_platform_open_under(root);
	struct qc_error err;

	for (int irq = 40; irq < 46; irq++) {
		put(QC_PATH(DEVICE "msi_irqs/%d", irq), "msix");
		put(QC_PATH("sys/kernel/irq/%d/actions", irq), *names ? *names++ : "");
	}
	QC_TEXT_SET(snapshot.port.driver, driver);
	assert_int_equal(qc_platform_read(source, &snapshot, &err), 0);
	assert_value(qc_queue_fact(&snapshot.platform, 0, QC_QUEUE_IRQ), first);
	assert_value(qc_queue_fact(&snapshot.platform, 1, QC_QUEUE_IRQ), second);
	qc_snapshot_free(&snapshot);
	qc_platform_close(source);
}

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

static void each_driver_numbers_its_interrupts(UNUSED void **state)
{
	const char *const *mlx4 = NAMES("mlx4-async@pci:0", "mlx4-10@0", "mlx4-9@0");

	expect_irqs("tg3", NAMES("lo-0", "lo-txrx-1", "lo-rx-2"), 41, 42);
	expect_irqs("tg3", NAMES("lo-tx-0", "lo-rx-1", "lo-rx-2"), 41, 42);
	expect_irqs("gve",
		    NAMES("gve-ntfy-blk0@pci:0", "gve-ntfy-blk1@pci:0", "gve-ntfy-blk2@pci:0",
			  "gve-ntfy-blk3@pci:0", "gve-mgmnt@pci:0"),
		    42, 43);
	expect_irqs("mana", NAMES("mana_hwc@pci:0", "mana_q0@pci:0", "mana_q1@pci:0"), 41, 42);
	expect_irqs("be2net", NAMES("lo-q0", "lo-q1"), 40, 41);
	expect_irqs("idpf", NAMES("idpf-lo-TxRx-0", "idpf-lo-Rx-1", "idpf-lo-Tx-2"), 40, 41);
	expect_irqs("mlx4_en", mlx4, -1, -1);
	put(NODE "has_cpu", "0");
	expect_irqs("mlx4_en", mlx4, 42, 41);
	expect_irqs("mlx4_en", NAMES("mlx4-1@0", "mlx4-2@0", "mlx4-9@0", "mlx4-10@0"), -1, -1);
}

#define server_test(test) cmocka_unit_test_setup_teardown(test, build_server, remove_server)

int main(void)
{
	const struct CMUnitTest tests[] = {
		server_test(is_read_and_stored),
		server_test(aspm_comes_from_the_capability),
		server_test(another_namespaces_port_is_not_read),
		server_test(counters_add_up_until_one_is_reset),
		server_test(each_driver_numbers_its_interrupts),
		cmocka_unit_test(interrupts_are_known_by_name),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
