/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What is made to be sent to others is made of redacted JSON alone, so no view
 * needs to know what is private. docs/privacy.md says what goes and what stays.
 */
#ifndef QC_RECORD_PRIVACY_REDACT_H
#define QC_RECORD_PRIVACY_REDACT_H

#include "base/array.h"
#include "base/json.h"
#include "base/map.h"
#include "base/value.h"

struct qc_met_host {
	char name[QC_NAME_SIZE];
	char pseudonym[QC_NAME_SIZE];
};

/**
 * struct qc_redactor - for all that goes into one output; starts zeroed
 * @host: those that it has met
 * @nr_hosts: how many
 * @host_of_name: their places in @host
 * @numbers: the number of each address, so that two of them stay two
 * @nr_numbers: how many
 */
struct qc_redactor {
	QC_DECLARE_ARRAY(struct qc_met_host, host, nr_hosts);
	struct qc_map host_of_name;
	struct qc_map numbers;
	int nr_numbers;
};

/*
 * Redacts any of our documents, or a line of one, in place. What is redacted
 * already stays as it is, and so does everything if @redactor is NULL.
 */
int qc_redact(struct qc_redactor *redactor, json_t *json, struct qc_error *err);

/*
 * The last part of @path, without addresses or the name of any host that has
 * been met, this one included. Fails only for memory.
 */
int qc_redact_file_name(struct qc_redactor *redactor, char *name, size_t size, const char *path);

void qc_redactor_free(struct qc_redactor *redactor);

#endif /* QC_RECORD_PRIVACY_REDACT_H */
