// SPDX-License-Identifier: GPL-2.0
/* The CPUs: where they are, how they save power, and what held them up. */
#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "source/platform/parts.h"
#include "sys/sysfs.h"

#define CPUS "%s/sys/devices/system/cpu"
#define NODES "%s/sys/devices/system/node"
#define NO_TOPOLOGY "/sys does not describe the CPUs"
#define NO_NUMA "the kernel has no NUMA"
#define NO_CPUFREQ "the kernel does not control the clock"
#define NO_CPUIDLE "the kernel does not control idle states"

/* Of /proc/stat after the CPU's name, and of /proc/net/softnet_stat. */
#define STAT_STEAL 7
#define SOFTNET_TIME_SQUEEZE 2
#define SOFTNET_RECEIVED_RPS 9
#define MAX_COLUMNS 16

static bool is_online(const struct qc_platform *platform, u64 cpu)
{
	struct qc_value core = qc_cpu_fact(platform, cpu, QC_CPU_CORE);

	return cpu < platform->cpus.count && (core.measured || core.why);
}

static void read_nodes(struct qc_platform *platform, const char *root)
{
	struct qc_cpu_list nodes, cpus;
	unsigned int node, cpu;

	qc_sysfs_list(&nodes, QC_PATH(NODES "/has_cpu", root), NO_NUMA);
	platform->fact[QC_FACT_NODES] = nodes.count;
	for (node = nodes.first; node < nodes.end; node++) {
		qc_sysfs_list(&cpus, QC_PATH(NODES "/node%u/cpulist", root, node), NO_NUMA);
		for (cpu = cpus.first; cpu < cpus.end; cpu++)
			if (cpus.has[cpu] && is_online(platform, cpu))
				qc_platform_cpu(platform, cpu)[QC_CPU_NODE] = qc_value(node);
	}
}

/* The caches are listed from the nearest, with sizes such as "32768K". */
static struct qc_value last_cache(const char *root, unsigned int cpu)
{
	struct qc_value last = qc_no_value(NO_TOPOLOGY), size;
	unsigned int i;

	for (i = 0;; i++) {
		size = qc_sysfs_number(QC_PATH(CPUS "/cpu%u/cache/index%u/size", root, cpu, i),
				       NULL);
		if (!size.measured)
			return last;
		last = qc_value(size.n << 10);
	}
}

static void place_cpu(struct qc_value *row, const char *directory)
{
	row[QC_CPU_NODE] = qc_no_value(NO_NUMA);
	row[QC_CPU_CORE] = qc_sysfs_number(QC_PATH("%s/topology/thread_siblings_list", directory),
					   NO_TOPOLOGY);
	row[QC_CPU_MAX_KHZ] = qc_sysfs_number(QC_PATH("%s/cpufreq/cpuinfo_max_freq", directory),
					      NO_CPUFREQ);
}

int qc_platform_topology(struct qc_platform *platform, const char *root)
{
	struct qc_cpu_list online;
	unsigned int cpu, cores = 0;

	qc_sysfs_list(&online, QC_PATH(CPUS "/online", root), NO_TOPOLOGY);
	if (online.end && !qc_platform_cpu(platform, online.end - 1))
		return -1;
	for (cpu = online.first; cpu < online.end; cpu++) {
		struct qc_value *row = qc_platform_cpu(platform, cpu);

		if (!online.has[cpu])
			continue;
		place_cpu(row, QC_PATH(CPUS "/cpu%u", root, cpu));
		cores += row[QC_CPU_CORE].measured && row[QC_CPU_CORE].n == cpu;
	}
	platform->fact[QC_FACT_CPUS] = online.count;
	platform->fact[QC_FACT_CORES] = cores ? qc_value(cores) : qc_no_value(NO_TOPOLOGY);
	platform->fact[QC_FACT_LLC_BYTES] = last_cache(root, online.first);
	read_nodes(platform, root);
	return 0;
}

/* Returns the time in deep states, and raises @slowest to the enabled ones'. */
static struct qc_value read_idle_states(const char *cpu, struct qc_value *slowest)
{
	struct qc_value deep = qc_no_value(NO_CPUIDLE);
	unsigned int i;

	for (i = 0;; i++) {
		const char *state = QC_PATH("%s/cpuidle/state%u", cpu, i);
		struct qc_value latency = qc_sysfs_number(QC_PATH("%s/latency", state), NULL);

		if (!latency.measured)
			return deep;
		deep = qc_value(deep.n);
		if (latency.n >= QC_DEEP_IDLE_US)
			deep.n += qc_sysfs_number(QC_PATH("%s/time", state), NULL).n;
		if (latency.n >= slowest->n &&
		    !qc_sysfs_number(QC_PATH("%s/disable", state), NULL).n)
			*slowest = latency;
	}
}

static void read_power(struct qc_platform *platform, const char *root, unsigned int cpu)
{
	const char *directory = QC_PATH(CPUS "/cpu%u", root, cpu);
	struct qc_value *row = qc_platform_cpu(platform, cpu);

	row[QC_CPU_KHZ] = qc_sysfs_number(QC_PATH("%s/cpufreq/scaling_cur_freq", directory),
					  NO_CPUFREQ);
	row[QC_CPU_DEEP_IDLE_US] = read_idle_states(directory,
						    &platform->fact[QC_FACT_IDLE_LATENCY_US]);
	/* Where the CPUs differ, the one that saves power is of interest. */
	if (platform->governor[0] && strcmp(platform->governor, "performance") != 0)
		return;
	qc_file_read(QC_PATH("%s/cpufreq/scaling_governor", directory), platform->governor,
		     sizeof(platform->governor));
	qc_text_clean(platform->governor);
}

/* Of the CPUs that take the interrupts; failing that, of the first. */
static void read_power_of_port(struct qc_platform *platform, const char *root)
{
	bool wanted[QC_MAX_CPUS] = {}, any = false;
	unsigned int i;

	platform->fact[QC_FACT_IDLE_LATENCY_US] = qc_no_value(NO_CPUIDLE);
	for (i = 0; i < platform->queues.count; i++) {
		struct qc_value cpu = qc_queue_fact(platform, i, QC_QUEUE_IRQ_CPU);

		if (cpu.measured && is_online(platform, cpu.n)) {
			wanted[cpu.n] = true;
			any = true;
		}
	}
	for (i = 0; i < platform->cpus.count; i++) {
		if (!wanted[i] && (any || !is_online(platform, i)))
			continue;
		read_power(platform, root, i);
		any = true;
	}
}

static unsigned int split(u64 column[MAX_COLUMNS], char *text, int base)
{
	unsigned int count = 0;
	char *end;

	for (; count < MAX_COLUMNS; count++, text = end) {
		column[count] = strtoull(text, &end, base);
		if (end == text)
			break;
	}
	return count;
}

static void read_steal(struct qc_platform *platform, FILE *stat)
{
	u64 column[MAX_COLUMNS], hz = sysconf(_SC_CLK_TCK);
	char line[512];

	while (fgets(line, sizeof(line), stat) && !strncmp(line, "cpu", 3))
		if (isdigit((u8)line[3]) && split(column, line + 3, 10) > 1 + STAT_STEAL &&
		    is_online(platform, column[0]))
			qc_platform_cpu(platform, column[0])[QC_CPU_STEAL_MS] =
				qc_value(column[1 + STAT_STEAL] * 1000 / hz);
}

/* It has a line for each online CPU, in order. */
static void read_softnet(struct qc_platform *platform, FILE *softnet)
{
	u64 column[MAX_COLUMNS];
	unsigned int cpu;
	char line[512];

	for (cpu = 0; cpu < platform->cpus.count; cpu++) {
		struct qc_value *row = qc_platform_cpu(platform, cpu);

		if (!is_online(platform, cpu))
			continue;
		if (!fgets(line, sizeof(line), softnet) ||
		    split(column, line, 16) <= SOFTNET_RECEIVED_RPS)
			return;
		row[QC_CPU_TIME_SQUEEZE] = qc_value(column[SOFTNET_TIME_SQUEEZE]);
		row[QC_CPU_RECEIVED_RPS] = qc_value(column[SOFTNET_RECEIVED_RPS]);
	}
}

static void read_file(struct qc_platform *platform, const char *path,
		      void (*parse)(struct qc_platform *platform, FILE *file))
{
	FILE *file = fopen(path, "re");

	if (!file)
		return;
	parse(platform, file);
	fclose(file);
}

void qc_platform_cpus(struct qc_platform *platform, const char *root)
{
	read_power_of_port(platform, root);
	read_file(platform, QC_PATH("%s/proc/stat", root), read_steal);
	read_file(platform, QC_PATH("%s/proc/net/softnet_stat", root), read_softnet);
}
