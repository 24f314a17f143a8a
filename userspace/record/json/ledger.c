// SPDX-License-Identifier: GPL-2.0
/* A ledger as JSON, both ways. docs/ledger.md describes it. */
#include "record/json/codec.h"

#define UNKNOWN_LINE "the file has a line that this qcycles does not know"

#define AT(member) QC_MEMBER(struct qc_loss, member)

/* get_line() reads the first two itself. */
static const struct qc_field line_fields[] = {
	{ "place", &qc_enum_type, AT(place), QC_WRITE_ONLY, QC_NAMES(qc_place_names) },
	{ "kind", &qc_enum_type, AT(kind), QC_WRITE_ONLY, QC_NAMES(qc_loss_kind_names) },
	{ "name", &qc_text_type, AT(name) },
	{ "function", &qc_text_type, AT(function), QC_OMIT_EMPTY },
	{ "count", &qc_value_type, AT(n) },
	{ "own", &qc_value_type, AT(own) },
	{ "port", &qc_text_type, AT(port), QC_OMIT_EMPTY },
	{ "queue", &qc_value_type, AT(queue) },
	{ "fanout", &qc_value_type, AT(fanout) },
	{ "inode", &qc_uint_type, AT(inode), QC_OMIT_EMPTY },
	{ "pid", &qc_uint_type, AT(pid), QC_OMIT_EMPTY },
	{ "process", &qc_text_type, AT(process), QC_OMIT_EMPTY },
	{},
};

/* A stored line leaves out those that are false, since there is one a second. */
static const struct qc_field flag_fields[] = {
	{ "tap", &qc_bool_type, AT(tap), QC_OMIT_EMPTY },
	{ "machine_wide", &qc_bool_type, AT(machine_wide), QC_OMIT_EMPTY },
	{ "at_least", &qc_bool_type, AT(at_least), QC_OMIT_EMPTY },
	{ "estimated", &qc_bool_type, AT(estimated), QC_OMIT_EMPTY },
	{ "closed", &qc_bool_type, AT(closed), QC_OMIT_EMPTY },
	{},
};

/* Only a stored line has these. */
static const struct qc_field counter_fields[] = {
	{ "by_queue", &qc_bool_type, AT(by_queue), QC_OMIT_EMPTY },
	{ "from_zero", &qc_bool_type, AT(from_zero), QC_OMIT_EMPTY },
	{ "wraps32", &qc_bool_type, AT(wraps32), QC_OMIT_EMPTY },
	{ "in_dropped", &qc_bool_type, AT(in_dropped), QC_OMIT_EMPTY },
	{},
};

static const struct qc_field unseen_fields[] = {
	{ NULL, &qc_string_type, QC_EACH(struct qc_ledger, unseen, 0, QC_NR_PLACES), QC_OMIT_EMPTY,
	  .keys = qc_place_names },
	{},
};

static const struct qc_field stored_fields[] = {
	{ "dropped", &qc_value_type, QC_MEMBER(struct qc_ledger, dropped) },
	{ "skew", &qc_uint_type, QC_MEMBER(struct qc_ledger, skew), QC_MAY_LACK },
	{ "has_stack", &qc_bool_type, QC_MEMBER(struct qc_ledger, has_stack), QC_OMIT_EMPTY },
	{},
};

#define TOTAL(member) QC_MEMBER(struct qc_loss_totals, member)

static const struct qc_field total_fields[] = {
	{ "lost", &qc_uint_type, TOTAL(lost) },
	{ "lost_here", &qc_uint_type, TOTAL(lost_here) },
	{ "at_least", &qc_bool_type, TOTAL(at_least) },
	{ "estimated", &qc_bool_type, TOTAL(estimated) },
	{ "refused", &qc_value_type, TOTAL(refused) },
	{ "refused_at_least", &qc_bool_type, TOTAL(refused_at_least) },
	{ "refused_estimated", &qc_bool_type, TOTAL(refused_estimated) },
	{ "unreceived", &qc_uint_type, TOTAL(unreceived) },
	{ "harmless", &qc_uint_type, TOTAL(harmless) },
	{ "unexplained", &qc_value_type, TOTAL(unexplained) },
	{},
};

static json_t *shown_line_json(const struct qc_loss *loss)
{
	json_t *json = qc_fields_put(json_object(), line_fields, loss);
	const struct qc_field *flag;

	for (flag = flag_fields; flag->type; flag++)
		qc_json_put(json, flag->key, json_boolean(!qc_field_is_empty(flag, loss)));
	return json;
}

static json_t *stored_line_json(const struct qc_loss *loss)
{
	json_t *json = qc_fields_put(json_object(), line_fields, loss);

	qc_fields_put(json, flag_fields, loss);
	return qc_fields_put(json, counter_fields, loss);
}

static void put_lines(json_t *json, const struct qc_ledger *ledger,
		      json_t *(*line_json)(const struct qc_loss *loss))
{
	json_t *lines = json_array();
	const struct qc_loss *loss;

	qc_for_each_loss(loss, ledger)
		qc_json_append(lines, line_json(loss));
	qc_json_put(json, "lines", lines);
	qc_fields_put(qc_json_child(json, "unseen"), unseen_fields, ledger);
}

void qc_ledger_put(json_t *json, const struct qc_ledger *ledger)
{
	if (!ledger->measured)
		return;
	json = qc_json_child(json, "ledger");
	put_lines(json, ledger, stored_line_json);
	qc_fields_put(json, stored_fields, ledger);
}

json_t *qc_ledger_json(const struct qc_ledger *ledger)
{
	struct qc_loss_totals totals = qc_ledger_totals(ledger);
	json_t *json;

	if (!ledger->measured)
		return json_null();
	totals.unexplained.why = qc_why(totals.unexplained.why);
	json = qc_fields_put(json_object(), total_fields, &totals);
	put_lines(json, ledger, shown_line_json);
	return json;
}

static int find_name(const json_t *json, const char *key, const char *const *names, size_t count,
		     const char **bad)
{
	return qc_name_index(names, count, qc_json_get_text(json, key, bad));
}

static void get_line(struct qc_ledger *ledger, const json_t *json, const char **bad)
{
	int place = find_name(json, "place", qc_place_names, QC_NR_PLACES, bad);
	int kind = find_name(json, "kind", qc_loss_kind_names, QC_NR_LOSS_KINDS, bad);
	struct qc_loss loss = { .place = place, .kind = kind };

	/* A later version may know more places and kinds. An unknown place may be the NIC's. */
	if (place < 0 || kind < 0) {
		if ((kind < 0 || kind == QC_LOST) && qc_get_value(json, "count", bad).n)
			ledger->unseen[place < 0 ? QC_AT_NIC : place] = UNKNOWN_LINE;
		return;
	}
	qc_fields_get(&loss, line_fields, json, bad);
	qc_fields_get(&loss, flag_fields, json, bad);
	qc_fields_get(&loss, counter_fields, json, bad);
	if (!qc_ledger_insert(ledger, &loss))
		qc_json_refuse(bad, "lines");
}

void qc_ledger_get(struct qc_ledger *ledger, const json_t *json, const char **bad)
{
	json_t *lines, *line;
	size_t i;

	if (!json_object_get(json, "ledger"))
		return;
	json = qc_json_get(json, "ledger", JSON_OBJECT, bad);
	lines = qc_json_get(json, "lines", JSON_ARRAY, bad);
	json_array_foreach(lines, i, line)
		get_line(ledger, line, bad);
	qc_fields_get(ledger, unseen_fields, json_object_get(json, "unseen"), bad);
	qc_fields_get(ledger, stored_fields, json, bad);
	ledger->measured = true;
}
