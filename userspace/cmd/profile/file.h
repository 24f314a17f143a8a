/* SPDX-License-Identifier: GPL-2.0 */
/* Reading what qcycles profile saved. */
#ifndef QC_CMD_PROFILE_FILE_H
#define QC_CMD_PROFILE_FILE_H

#include "cmd/profile/hotspots.h"
#include "cmd/profile/waits.h"
#include "record/privacy/redact.h"

/* Starts zeroed. It holds one of the two. */
struct qc_profile_file {
	bool of_waits;
	struct qc_hotspots hot;
	struct qc_waits waits;
};

/* @file needs freeing even after a failure. "-" is standard input. */
void qc_get_profile_file(struct qc_profile_file *file, const json_t *json, const char **bad);
int qc_profile_file_load(struct qc_profile_file *file, const char *path,
			 struct qc_redactor *redactor, struct qc_error *err);

/* Redacts a profile that has just been taken on this machine. */
int qc_profile_file_redact(struct qc_profile_file *file, struct qc_redactor *redactor,
			   struct qc_error *err);

static inline const struct qc_profile_run *qc_profile_file_run(const struct qc_profile_file *file)
{
	return file->of_waits ? &file->waits.run : &file->hot.run;
}

void qc_profile_file_free(struct qc_profile_file *file);

#endif /* QC_CMD_PROFILE_FILE_H */
