/* SPDX-License-Identifier: GPL-2.0 */
/* Loading and unloading capmod.ko. @file is its path, or "" for modprobe. */
#ifndef QC_CONTROL_CAPMOD_H
#define QC_CONTROL_CAPMOD_H

#include <limits.h>

#include "base/json.h"

int qc_capmod_find(char file[PATH_MAX], struct qc_error *err);

bool qc_capmod_is_loaded(void);

/* Replaces any capmod that is loaded. @parameters end with NULL. */
int qc_capmod_load(const char *file, const char *const *parameters, struct qc_error *err);
int qc_capmod_unload(struct qc_error *err);

/* Fails for a name that "dev=" could not hold. */
int qc_capmod_check_name(const char *interface, struct qc_error *err);

/* These ask about the one that is loaded. */
bool qc_capmod_has_parameter(const char *name, const char *value);
bool qc_capmod_is_promiscuous(const char *interface);

/* Fails if a capmod is loaded that could not be brought back as it is. */
int qc_capmod_save(json_t *saved, const char *file, struct qc_error *err);
int qc_capmod_restore(const json_t *saved, struct qc_error *err);

#endif /* QC_CONTROL_CAPMOD_H */
