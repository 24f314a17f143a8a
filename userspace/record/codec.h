/* SPDX-License-Identifier: GPL-2.0 */
/* The record as JSON, both ways. docs/formats.md describes it. */
#ifndef QC_RECORD_CODEC_H
#define QC_RECORD_CODEC_H

#include "base/json.h"
#include "record/row.h"

/* What is not measured is null, with its reason under "not_measured". */
void qc_put_unmeasured(json_t *object, const char *key, const char *why);
void qc_put_figure(json_t *object, const char *key, struct qc_figure figure);
void qc_put_digest(json_t *object, const char *key, struct qc_value digest);

/* Leaves out a value that the source does not have at all. */
void qc_put_value(json_t *object, const char *key, struct qc_value value);

json_t *qc_stats_json(const struct qc_stats *stats);
json_t *qc_machine_json(const struct qc_machine *machine);
json_t *qc_port_json(const struct qc_port *port);
json_t *qc_snapshot_json(const struct qc_snapshot *snapshot);
json_t *qc_row_json(const struct qc_row *row);

/* "format", "environment" and @count @rows under "paths". */
json_t *qc_rows_json(const struct qc_row *rows, unsigned int count);

/* The readers report through @bad, as those of base/json.h do. */
struct qc_value qc_get_value(const json_t *object, const char *key, const char **bad);
struct qc_value qc_get_digest(const json_t *object, const char *key, const char **bad);
struct qc_figure qc_get_figure(const json_t *object, const char *key, const char **bad);

/* NULL if it is null or missing. */
const char *qc_get_interned(const json_t *object, const char *key);

/* Files that do not name their source are from the hooks. */
enum qc_source_id qc_get_source(const json_t *object, const char **bad);

void qc_get_stats(struct qc_stats *stats, const json_t *object, const char *key, const char **bad);
void qc_get_machine(struct qc_machine *machine, const json_t *object, const char **bad);
void qc_get_port(struct qc_port *port, const json_t *object, const char **bad);

/* These fill something zeroed, which needs freeing even if it was bad. */
void qc_get_snapshot(struct qc_snapshot *snapshot, const json_t *json, const char **bad);
void qc_get_rows(struct qc_rows *rows, const json_t *json, const char **bad);

/* A snapshot or a row has few of them, and they are searched by name. */
#define QC_MAX_DROP_REASONS 64

#endif /* QC_RECORD_CODEC_H */
