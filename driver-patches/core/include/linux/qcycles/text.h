/* SPDX-License-Identifier: GPL-2.0 */
/* The debugfs conventions that qcycles.ko and capmod.ko share. */
#ifndef _LINUX_QCYCLES_TEXT_H
#define _LINUX_QCYCLES_TEXT_H

#include <asm/tsc.h>
#include <linux/debugfs.h>
#include <linux/netdevice.h>
#include <linux/seq_file.h>
#include <qcycles/histogram.h>
#include <qcycles/sample.h>

#define QC_TEXT_FORMAT 1

/* debugfs has one namespace, where interface names have many. */
static inline struct dentry *qc_create_dir(const struct net_device *dev, struct dentry *parent)
{
	char name[IFNAMSIZ + 12];

	if (net_eq(dev_net(dev), &init_net) && strcmp(dev->name, "level"))
		return debugfs_create_dir(dev->name, parent);
	snprintf(name, sizeof(name), "%s@%u", dev->name, dev_net(dev)->ns.inum);
	return debugfs_create_dir(name, parent);
}

/* A clock, since a counter would start again when the module is reloaded. */
static inline u64 qc_new_generation(void)
{
	return ktime_get_boottime_ns() / NSEC_PER_USEC;
}

static inline void qc_show_header(struct seq_file *m, const char *name, int ifindex, u64 generation,
				  const struct qc_probe_cost *cost)
{
	seq_printf(m, "format %d\n", QC_TEXT_FORMAT);
	seq_printf(m, "interface %s\n", name);
	seq_printf(m, "ifindex %d\n", ifindex);
	seq_printf(m, "generation %llu\n", generation);
	seq_printf(m, "tsc_khz %u\n", tsc_khz);
	seq_printf(m, "tsc %llu\n", qc_tsc());
	seq_printf(m, "span_cycles %u\n", cost->span);
}

static inline void qc_show_hist(struct seq_file *m, const char *prefix, const char *name,
				const struct qc_hist *hist)
{
	bool any = false;
	unsigned int i;

	for (i = 0; i < QC_HIST_BUCKETS; i++) {
		u64 count = READ_ONCE(hist->bucket[i]);

		if (!count)
			continue;
		if (!any)
			seq_printf(m, "%s.%s", prefix, name);
		any = true;
		seq_printf(m, " %llu:%llu", qc_hist_floor(i), count);
	}
	if (any)
		seq_putc(m, '\n');
}

#endif /* _LINUX_QCYCLES_TEXT_H */
