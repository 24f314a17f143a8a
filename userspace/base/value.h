/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Numbers that may be "not measured", which is not 0. Zeroed memory is not
 * measured, so a source fills only what it has, and adds a reason where it
 * knows one. A reason is a string literal or a qc_intern(): nobody frees it.
 */
#ifndef QC_BASE_VALUE_H
#define QC_BASE_VALUE_H

#include <qcycles/base.h>

/* A reading. */
struct qc_value {
	u64 n;
	bool measured;
	const char *why;
};

/* Something worked out from readings. */
struct qc_figure {
	double x;
	bool measured;
	const char *why;
};

static inline struct qc_value qc_value(u64 n)
{
	return (struct qc_value){ .n = n, .measured = true };
}

static inline struct qc_value qc_no_value(const char *why)
{
	return (struct qc_value){ .why = why };
}

static inline struct qc_figure qc_figure(double x)
{
	return (struct qc_figure){ .x = x, .measured = true };
}

static inline struct qc_figure qc_no_figure(const char *why)
{
	return (struct qc_figure){ .why = why };
}

static inline const char *qc_why(const char *why)
{
	return why ? why : "the source does not report it";
}

#define QC_NAME_SIZE 64

#endif /* QC_BASE_VALUE_H */
