/* SPDX-License-Identifier: GPL-2.0 */
/* The frame of a command that changes a port, and puts it back. */
#ifndef QC_CONTROL_COMMAND_H
#define QC_CONTROL_COMMAND_H

#include <limits.h>

#include "control/change.h"

struct changes {
	struct qc_change change;
	bool stuck;
	struct qc_error why_stuck;
};

/*
 * Takes the lock, and undoes what a run that was killed left. The caller then
 * calls qc_change_save(). @deed is what needs root, as in "compare loads a module".
 * @interface is NULL for a command that must not reset any port.
 */
int changes_begin(struct changes *changes, const char *interface, const char *deed,
		  struct qc_error *err);

/*
 * For a command that looks at its port before it may begin any change: a killed run
 * may have left that port down, or bound to DPDK.
 */
void changes_recover(void);

/**
 * struct handler_setup - how compare and sweep load capmod
 * @file: "" for modprobe
 * @interface: the port
 * @handler: as rows spell it
 * @force: the driver path may take a port that is in use
 * @promiscuous: as DPDK is, since a replay keeps the addresses it was captured with
 */
struct handler_setup {
	char file[PATH_MAX];
	const char *interface;
	const char *handler;
	bool force;
	bool promiscuous;
};

int changes_load_handler(const struct handler_setup *setup, const char *path, struct qc_error *err);

/* A failure waits for changes_end(), so that the results are still shown. */
void changes_undo(struct changes *changes);

/* Returns the command's @result, unless the machine was not restored. */
int changes_end(struct changes *changes, int result, struct qc_error *err);

#endif /* QC_CONTROL_COMMAND_H */
