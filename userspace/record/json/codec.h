/* SPDX-License-Identifier: GPL-2.0 */
/* The record as JSON, both ways. docs/formats.md describes it. */
#ifndef QC_RECORD_JSON_CODEC_H
#define QC_RECORD_JSON_CODEC_H

#include "base/field.h"
#include "record/row.h"

json_t *qc_machine_json(const struct qc_machine *machine);
json_t *qc_port_json(const struct qc_port *port);
json_t *qc_snapshot_json(const struct qc_snapshot *snapshot);
json_t *qc_row_json(const struct qc_row *row);

/* "format", "environment" and @count @rows under "paths". */
json_t *qc_rows_json(const struct qc_row *rows, unsigned int count);

/* A row's @note, as an array. */
extern const struct qc_type qc_notes_type;

/* The readers report through @bad, as those of base/json.h do. */
void qc_get_machine(struct qc_machine *machine, const json_t *object, const char **bad);

/* These fill something zeroed, which needs freeing even if it was bad. */
void qc_get_snapshot(struct qc_snapshot *snapshot, const json_t *json, const char **bad);
void qc_get_rows(struct qc_rows *rows, const json_t *json, const char **bad);

#endif /* QC_RECORD_JSON_CODEC_H */
