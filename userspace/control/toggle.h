/* SPDX-License-Identifier: GPL-2.0 */
/* Something that is switched on and off: a module, or a pair of commands. */
#ifndef QC_CONTROL_TOGGLE_H
#define QC_CONTROL_TOGGLE_H

#include "base/json.h"
#include "base/value.h"

/**
 * struct qc_toggle - starts off
 * @file: a module, or NULL for the commands
 * @name: the module's
 * @parameters: the module's, up to a NULL
 * @on: a shell command
 * @off: likewise
 * @is_on: its state
 */
struct qc_toggle {
	const char *file;
	char name[QC_NAME_SIZE];
	const char *const *parameters;
	const char *on;
	const char *off;
	bool is_on;
};

/* There must be a journal. For as long as it is on, that has its undoing. */
int qc_toggle_set(struct qc_toggle *toggle, bool on, struct qc_error *err);

/* Switches off what the journal holds, and takes it out of the journal. */
int qc_toggle_undo(json_t *undo, struct qc_error *err);

#endif /* QC_CONTROL_TOGGLE_H */
