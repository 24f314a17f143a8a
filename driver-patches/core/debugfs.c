// SPDX-License-Identifier: GPL-2.0
/*
 * The files under qcycles/. A directory is removed under RTNL, which waits for
 * its readers, so no file here may take RTNL.
 */
#include <linux/module.h>
#include <linux/qcycles/text.h>

#include "core.h"

static struct dentry *qc_root;

DEFINE_SHOW_ATTRIBUTE(qc_stats);
DEFINE_SHOW_ATTRIBUTE(qc_histograms);
DEFINE_SHOW_ATTRIBUTE(qc_trace);

static ssize_t qc_level_read(struct file *file, char __user *to, size_t count, loff_t *pos)
{
	char text[8];
	int len = scnprintf(text, sizeof(text), "%s\n", qc_level_name());

	return simple_read_from_buffer(to, count, pos, text, len);
}

static ssize_t qc_level_write(struct file *file, const char __user *from, size_t count, loff_t *pos)
{
	char text[16] = {};

	if (count >= sizeof(text))
		return -EINVAL;
	if (copy_from_user(text, from, count))
		return -EFAULT;
	return qc_level_set(strim(text)) ?: count;
}

static const struct file_operations qc_level_fops = {
	.owner = THIS_MODULE,
	.read = qc_level_read,
	.write = qc_level_write,
	.llseek = default_llseek,
};

static int qc_reset_peaks_set(void *port, u64 value)
{
	if (value != 1)
		return -EINVAL;
	qc_port_reset_peaks(port);
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(qc_reset_peaks_fops, NULL, qc_reset_peaks_set, "%llu");

void qc_debugfs_add(struct qc_port *port)
{
	struct dentry *dir = qc_create_dir(port->dev, qc_root);

	debugfs_create_file("stats", 0400, dir, port, &qc_stats_fops);
	debugfs_create_file("histograms", 0400, dir, port, &qc_histograms_fops);
	debugfs_create_file("trace", 0400, dir, port, &qc_trace_fops);
	debugfs_create_bool("has_tap", 0400, dir, &port->has_tap);
	debugfs_create_file_unsafe("reset_peaks", 0200, dir, port, &qc_reset_peaks_fops);
	port->dir = dir;
}

void qc_debugfs_remove(struct qc_port *port)
{
	debugfs_remove(port->dir);
	port->dir = NULL;
}

void qc_debugfs_init(void)
{
	qc_root = debugfs_create_dir("qcycles", NULL);
	debugfs_create_file("level", 0600, qc_root, NULL, &qc_level_fops);
}

void qc_debugfs_exit(void)
{
	debugfs_remove(qc_root);
}
