// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <stdlib.h>

#include "base/file.h"
#include "sys/link.h"
#include "sys/module.h"
#include "sys/snmp.h"

#include <linux/netfilter/nfnetlink.h>
#include <linux/netfilter/nfnetlink_conntrack.h>

#define NET "/proc/thread-self/net/"

static int add(struct qc_stats *stats, const char *group, const char *name, const char *number)
{
	char full[2 * QC_NAME_SIZE] = "";
	u64 n;

	strncat(strncat(full, group, QC_NAME_SIZE - 1), name, QC_NAME_SIZE - 1);
	return qc_parse_u64(number, 10, &n) && !qc_stats_add(stats, full, n) ? -1 : 0;
}

/* "Udp: NoPorts InErrors", and "Udp: 7 0". */
static int add_group(struct qc_stats *stats, char *names, char *values)
{
	const char *group = strsep(&names, ":");
	int ret = 0;

	strsep(&values, ":");
	while (!ret && names && values)
		ret = add(stats, group, strsep(&names, "\n "), strsep(&values, "\n "));
	return ret;
}

static int read_groups(struct qc_stats *stats, const char *path)
{
	char *names = NULL, *values = NULL;
	size_t names_size, values_size;
	FILE *file = fopen(path, "re");
	int ret = 0;

	if (!file)
		return 0;
	while (!ret && getline(&names, &names_size, file) > 0 &&
	       getline(&values, &values_size, file) > 0)
		ret = add_group(stats, names, values);
	if (!feof(file))
		ret = -1;
	free(names);
	free(values);
	fclose(file);
	return ret;
}

static int read_list(struct qc_stats *stats, const char *path)
{
	FILE *file = fopen(path, "re");
	char name[64], value[32];
	int ret = 0;

	if (!file)
		return 0;
	while (!ret && fscanf(file, "%63s %31s", name, value) == 2)
		ret = add(stats, "", name, value);
	fclose(file);
	return ret;
}

int qc_snmp_read(struct qc_stats *stats)
{
	return read_groups(stats, NET "snmp")		 ?:
		       read_groups(stats, NET "netstat") ?:
							   read_list(stats, NET "snmp6");
}

static int add_cpu(const struct nlmsghdr *header, void *sum)
{
	const struct nlattr *attr;

	mnl_attr_for_each(attr, header, sizeof(struct nfgenmsg))
		if (mnl_attr_get_type(attr) == CTA_STATS_DROP)
			*(u32 *)sum += ntohl(mnl_attr_get_u32(attr));
	return MNL_CB_OK;
}

static struct qc_value ask_conntrack(void)
{
	union qc_rtnl_request request;
	u32 sum = 0;

	if (!qc_module_needs_no_loading("nf_conntrack_netlink"))
		return qc_no_value(
			"conntrack's count of drops needs 'modprobe nf_conntrack_netlink'");
	qc_rtnl_begin(&request, NFNL_SUBSYS_CTNETLINK << 8 | IPCTNL_MSG_CT_GET_STATS_CPU,
		      NLM_F_DUMP, sizeof(struct nfgenmsg));
	if (qc_netlink_talk(NETLINK_NETFILTER, &request, add_cpu, &sum))
		return qc_no_value("conntrack's count of drops needs CAP_NET_ADMIN and ctnetlink");
	return qc_value(sum);
}

/* A line of names, and one of hexadecimal counts for each CPU. "drop" is the eleventh. */
static struct qc_value read_conntrack(FILE *file)
{
	u32 sum = 0, n;
	char line[512];

	while (fgets(line, sizeof(line), file))
		if (sscanf(line, "%*x %*x %*x %*x %*x %*x %*x %*x %*x %*x %x", &n) == 1)
			sum += n;
	return qc_value(sum);
}

/* Not every kernel has the file, but it takes no privilege and loads no module. */
struct qc_value qc_conntrack_drops(void)
{
	struct qc_value drops;
	FILE *file;

	/* Conntrack is not loaded. */
	if (!qc_file_exists("/proc/sys/net/netfilter/nf_conntrack_max"))
		return qc_value(0);
	file = fopen(NET "stat/nf_conntrack", "re");
	if (!file)
		return ask_conntrack();
	drops = read_conntrack(file);
	fclose(file);
	return drops;
}

/* The last column of each line. */
static u64 sum_drops(const char *path)
{
	FILE *file = fopen(path, "re");
	char line[512];
	u64 sum = 0;

	if (!file)
		return 0;
	while (fgets(line, sizeof(line), file))
		sum += strtoull(strrchr(line, ' ') ?: line, NULL, 10);
	fclose(file);
	return sum;
}

struct qc_value qc_raw_socket_drops(void)
{
	return qc_value(sum_drops(NET "raw") + sum_drops(NET "raw6"));
}
