// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "base/file.h"
#include "cmd/diff/view_changes.h"
#include "out/table.h"
#include "record/json/codec.h"
#include "view/rows.h"

#define NO_ENVIRONMENT \
	"saved counters do not say if they are from hardware, a virtual machine or an emulator"

static int print_counters(FILE *out, const struct qc_changes *port, struct qc_error *err)
{
	struct qc_table table = { .left = 1 };
	const struct qc_change *change;

	if (!port->count)
		return 0;
	qc_table_line(&table);
	qc_table_cell(&table, "%s counter", port->of_nic ? "NIC" : "interface");
	qc_table_cell(&table, "A");
	qc_table_cell(&table, "B");
	qc_table_cell(&table, "rise");
	for (change = port->change; change < port->change + port->count; change++) {
		qc_table_line(&table);
		qc_table_cell(&table, "%s", change->name);
		qc_table_cell(&table, "%" PRIu64, change->first);
		qc_table_cell(&table, "%" PRIu64, change->last);
		if (change->last > change->first)
			qc_table_cell(&table, "%" PRIu64, change->last - change->first);
		else
			qc_table_cell(&table, "fell");
	}
	return qc_table_print(&table, out, err);
}

static int print_port(FILE *out, const struct qc_changes *port, struct qc_error *err)
{
	const struct qc_port *which = &port->row.port;
	struct qc_rows rows = { .row = { port->row }, .count = 1 };

	fprintf(out, "\n%s, driver %s, from A to B:\n", which->name,
		which->driver[0] ? which->driver : "not known");
	return qc_view_rows(out, &rows, false, err) ?: print_counters(out, port, err);
}

static int print_rises(FILE *out, const struct qc_table_rises *of, struct qc_error *err)
{
	struct qc_table table = { .left = 1 };
	unsigned int i;

	fprintf(out, "\n%s, from A to B:\n", of->name);
	if (of->unknown)
		qc_paragraph(out, "Not measured, as %s.", of->unknown);
	else if (!of->rises.count)
		qc_paragraph(out, "None of the counters that qcycles reads there rose.");
	if (!of->rises.count)
		return 0;
	qc_table_line(&table);
	qc_table_cell(&table, "counter");
	qc_table_cell(&table, "rise on all CPUs");
	for (i = 0; i < of->rises.count; i++) {
		qc_table_line(&table);
		qc_table_cell(&table, "%s", of->rises.stat[i].name);
		qc_table_cell(&table, "%" PRIu64, of->rises.stat[i].n);
	}
	return qc_table_print(&table, out, err);
}

static json_t *port_json(const struct qc_changes *port)
{
	json_t *json = qc_row_json(&port->row), *counters = json_object();
	const struct qc_change *change;

	for (change = port->change; change < port->change + port->count; change++)
		qc_json_put(counters, change->name,
			    json_pack("{so,so}", "a", qc_json_u64(change->first), "b",
				      qc_json_u64(change->last)));
	qc_json_put(json, "changed_counters", counters);
	json_object_del(json, "machine");
	json_object_del(json, "time_ns");
	return json;
}

static json_t *rises_json(const struct qc_table_rises *of)
{
	json_t *json = json_pack("{ss,s{}}", "name", of->name, "rises");
	unsigned int i;

	if (of->unknown)
		qc_put_unmeasured(json, "rises", of->unknown);
	for (i = 0; i < of->rises.count; i++)
		qc_json_put(json_object_get(json, "rises"), of->rises.stat[i].name,
			    qc_json_u64(of->rises.stat[i].n));
	return json;
}

static json_t *changes_json(const struct qc_text_diff *diff)
{
	json_t *json = qc_rows_json(NULL, 0);
	unsigned int i;

	qc_put_unmeasured(json, "environment", NO_ENVIRONMENT);
	json_object_del(json, "exact");
	for (i = 0; i < diff->nr_ports; i++)
		qc_json_append(json_object_get(json, "paths"), port_json(&diff->port[i]));
	if (diff->nr_tables)
		qc_json_put(json, "tables", json_array());
	for (i = 0; i < diff->nr_tables; i++)
		qc_json_append(json_object_get(json, "tables"), rises_json(&diff->table[i]));
	return json;
}

int qc_view_changes(FILE *out, const struct qc_text_diff *diff, bool json, struct qc_error *err)
{
	unsigned int i;

	if (json)
		return qc_json_write(out, changes_json(diff), JSON_INDENT(2), err);
	qc_paragraph(out, "Environment: not known; " NO_ENVIRONMENT);
	for (i = 0; i < diff->nr_ports; i++)
		if (print_port(out, &diff->port[i], err))
			return -1;
	for (i = 0; i < diff->nr_tables; i++)
		if (print_rises(out, &diff->table[i], err))
			return -1;
	return qc_flush(out, err);
}
