/* SPDX-License-Identifier: GPL-2.0 */
/* Loading and unloading any module. */
#ifndef QC_CONTROL_MODULE_H
#define QC_CONTROL_MODULE_H

#include "base/error.h"
#include "base/value.h"

/* Reads the name in @file. Fails for a module that could never be unloaded. */
int qc_module_inspect(char name[QC_NAME_SIZE], const char *file, struct qc_error *err);

bool qc_module_is_loaded(const char *name);

/* A number that is new each time that it is loaded; 0 if it is not. */
u64 qc_module_instance(const char *name);

/* @parameters end with NULL. */
int qc_module_load(const char *file, const char *const *parameters, struct qc_error *err);

/* Does nothing if it is not loaded. */
int qc_module_unload(const char *name, struct qc_error *err);

/* Opens the kernel's log at its end, or returns -1. */
int qc_log_open(void);

/* After a failure, puts what @name last logged in @err. Closes @log. */
void qc_log_close(int log, const char *name, bool failed, struct qc_error *err);

#endif /* QC_CONTROL_MODULE_H */
