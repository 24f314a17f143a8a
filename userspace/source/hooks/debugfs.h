/* SPDX-License-Identifier: GPL-2.0 */
/* The text that qcycles.ko and capmod.ko publish: see docs/debugfs.md. */
#ifndef QC_SOURCE_HOOKS_DEBUGFS_H
#define QC_SOURCE_HOOKS_DEBUGFS_H

#include <limits.h>
#include <stdio.h>

#include "base/error.h"
#include "record/snapshot.h"

/* $QCYCLES_DEBUGFS, else the usual mount point. */
const char *qc_debugfs_root(void);

/* Fails, with the fix, unless debugfs is mounted and may be read. */
int qc_debugfs_check(struct qc_error *err);

enum qc_module {
	QC_CORE,
	QC_CAPMOD,
};

/* Finds the directory that @module has for an interface of this namespace. */
bool qc_debugfs_find(char directory[PATH_MAX], enum qc_module module, const char *interface);

/* What one module says about one port. Starts zeroed, but for @module. */
struct qc_module_text {
	enum qc_module module;
	struct qc_snapshot part;
	u64 format;
	u64 ifindex;
	bool gone;
};

/* Adds the lines of a "stats" or "histograms" file to @text. */
int qc_debugfs_parse(struct qc_module_text *text, FILE *file, const char *name,
		     struct qc_error *err);
int qc_debugfs_read(struct qc_module_text *text, const char *directory, const char *file,
		    struct qc_error *err);

#endif /* QC_SOURCE_HOOKS_DEBUGFS_H */
