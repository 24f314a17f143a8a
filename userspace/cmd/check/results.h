/* SPDX-License-Identifier: GPL-2.0 */
/* What "qcycles check" found out about a machine. */
#ifndef QC_CMD_CHECK_RESULTS_H
#define QC_CMD_CHECK_RESULTS_H

#include "record/snapshot.h"

enum qc_check_result {
	QC_CHECK_OK,
	QC_CHECK_UNAVAILABLE, /* something cannot be used, and no figure suffers */
	QC_CHECK_FAILED, /* figures would be wrong, or there would be none */
	QC_NR_CHECK_RESULTS,
};

extern const char *const qc_check_result_names[QC_NR_CHECK_RESULTS];

/* The strings are literals or from qc_intern(). @fix is NULL if it is ok. */
struct qc_check {
	const char *id;
	enum qc_check_result result;
	const char *found;
	const char *fix;
};

#define QC_MAX_CHECKS (QC_MAX_EVENTS + 16)

/* Starts zeroed, but for @machine. */
struct qc_checks {
	struct qc_machine machine;
	struct qc_check check[QC_MAX_CHECKS];
	unsigned int count;
};

/* Unless it is ok, the text is worded as an error is: the cause, "; ", the fix. */
qc_printf(4, 5) void qc_check_add(struct qc_checks *checks, const char *id,
				  enum qc_check_result result, const char *format, ...);

bool qc_check_passed(const struct qc_checks *checks, const char *id);
unsigned int qc_checks_with(const struct qc_checks *checks, enum qc_check_result result);

#endif /* QC_CMD_CHECK_RESULTS_H */
