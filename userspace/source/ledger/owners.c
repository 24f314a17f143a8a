// SPDX-License-Identifier: GPL-2.0
/* Who holds a socket. The kernel says so only in each process's descriptors. */
#include <dirent.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "source/ledger/parts.h"

/* Returns how many lines it gave an owner. */
static unsigned int claim(struct qc_ledger *ledger, u64 inode, u64 pid)
{
	unsigned int claimed = 0;
	struct qc_loss *loss;

	qc_for_each_loss(loss, ledger) {
		if (loss->inode != inode || loss->pid)
			continue;
		loss->pid = pid;
		qc_file_read(QC_PATH("/proc/%" PRIu64 "/comm", pid), loss->process,
			     sizeof(loss->process));
		qc_text_clean(loss->process);
		claimed++;
	}
	return claimed;
}

static bool socket_inode(DIR *descriptors, const char *name, u64 *inode)
{
	static const char prefix[] = "socket:[";
	char target[QC_NAME_SIZE];
	ssize_t length = readlinkat(dirfd(descriptors), name, target, sizeof(target));

	if (length < (ssize_t)sizeof(prefix))
		return false;
	target[length - 1] = '\0';
	return !strncmp(target, prefix, strlen(prefix)) &&
	       qc_parse_u64(target + strlen(prefix), 10, inode);
}

static unsigned int search_process(struct qc_ledger *ledger, u64 pid)
{
	DIR *descriptors = opendir(QC_PATH("/proc/%" PRIu64 "/fd", pid));
	const struct dirent *entry;
	unsigned int claimed = 0;
	u64 inode;

	if (!descriptors)
		return 0;
	while ((entry = readdir(descriptors)))
		if (socket_inode(descriptors, entry->d_name, &inode))
			claimed += claim(ledger, inode, pid);
	closedir(descriptors);
	return claimed;
}

void qc_find_owners(struct qc_ledger *now, const struct qc_ledger *before)
{
	const struct dirent *entry;
	struct qc_loss *loss;
	long unknown = 0;
	DIR *processes;
	u64 pid;

	qc_for_each_loss(loss, now) {
		const struct qc_loss *known = qc_ledger_find(before, loss);

		unknown += !known;
		if (known) {
			loss->pid = known->pid;
			QC_TEXT_SET(loss->process, known->process);
		}
	}
	processes = unknown ? opendir("/proc") : NULL;
	if (!processes)
		return;
	while (unknown > 0 && (entry = readdir(processes)))
		if (qc_parse_u64(entry->d_name, 10, &pid))
			unknown -= search_process(now, pid);
	closedir(processes);
}
