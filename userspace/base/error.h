/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Library code never prints an error or exits. A function that takes a
 * struct qc_error returns a negative number on failure, and has then filled it
 * with one line that gives the cause and the fix.
 */
#ifndef QC_BASE_ERROR_H
#define QC_BASE_ERROR_H

/* The exit statuses of qcycles and dpdk-cap. */
enum qc_status {
	QC_DONE,
	QC_FINDING,
	QC_BAD_INPUT,
	QC_CANNOT_MEASURE,
};

struct qc_error {
	enum qc_status status;
	char text[512]; /* safe for a terminal; no newline */
};

#define qc_printf(string, first) __attribute__((format(printf, string, first)))

qc_printf(3, 4) void qc_error_set(struct qc_error *err, enum qc_status status, const char *format,
				  ...);

/* Both are -1, for "return qc_bad_input(err, ...)". */
#define qc_bad_input(err, ...) (qc_error_set(err, QC_BAD_INPUT, __VA_ARGS__), -1)
#define qc_cannot(err, ...) (qc_error_set(err, QC_CANNOT_MEASURE, __VA_ARGS__), -1)

#define QC_NO_MEMORY "out of memory; free some and retry"
#define qc_no_memory(err) qc_cannot(err, QC_NO_MEMORY)

/*
 * For code that has no struct qc_error to fill. What it made lacks a part, so
 * the next qc_check_memory() of this thread fails. Until then, and while errno
 * is ENOMEM, qc_bad_input() blames the memory and not the input.
 */
void qc_memory_failed(void);
int qc_check_memory(struct qc_error *err);

/* For a file that could not be opened, with errno as the cause. */
int qc_cannot_write(const char *path, struct qc_error *err);

#endif /* QC_BASE_ERROR_H */
