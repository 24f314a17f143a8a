// SPDX-License-Identifier: GPL-2.0
/* A ledger as JSON, both ways. docs/ledger.md describes it. */
#include <stddef.h>

#include "record/codec.h"

/* A stored line leaves out those that are false, since there is one a second. */
static const struct {
	const char *key;
	size_t offset;
	bool shown;
} flags[] = {
	{ "tap", offsetof(struct qc_loss, tap), true },
	{ "machine_wide", offsetof(struct qc_loss, machine_wide), true },
	{ "at_least", offsetof(struct qc_loss, at_least), true },
	{ "closed", offsetof(struct qc_loss, closed), true },
	{ "by_queue", offsetof(struct qc_loss, by_queue), false },
	{ "wraps32", offsetof(struct qc_loss, wraps32), false },
	{ "in_dropped", offsetof(struct qc_loss, in_dropped), false },
};

static json_t *line_json(const struct qc_loss *loss, bool stored)
{
	json_t *json = json_pack("{ss,ss,ss}", "place", qc_place_names[loss->place], "kind",
				 qc_loss_kind_names[loss->kind], "name", loss->name);
	size_t i;

	qc_put_value(json, "count", loss->n);
	qc_put_value(json, "queue", loss->queue);
	qc_put_value(json, "fanout", loss->fanout);
	if (loss->inode)
		qc_json_put(json, "inode", qc_json_u64(loss->inode));
	if (loss->pid)
		qc_json_put(json, "pid", qc_json_u64(loss->pid));
	if (loss->process[0])
		qc_json_put(json, "process", json_string(loss->process));
	for (i = 0; i < QC_ARRAY_SIZE(flags); i++) {
		bool set = *(const bool *)((const char *)loss + flags[i].offset);

		if (stored ? set : flags[i].shown)
			qc_json_put(json, flags[i].key, json_boolean(set));
	}
	return json;
}

static void put_lines(json_t *json, const struct qc_ledger *ledger, bool stored)
{
	json_t *lines = json_array(), *unseen = json_object();
	const struct qc_loss *loss;
	unsigned int i;

	qc_for_each_loss(loss, ledger)
		qc_json_append(lines, line_json(loss, stored));
	for (i = 0; i < QC_NR_PLACES; i++)
		if (ledger->unseen[i])
			qc_json_put(unseen, qc_place_names[i], json_string(ledger->unseen[i]));
	qc_json_put(json, "lines", lines);
	qc_json_put(json, "unseen", unseen);
}

void qc_ledger_put(json_t *json, const struct qc_ledger *ledger)
{
	if (!ledger->measured)
		return;
	json = qc_json_child(json, "ledger");
	put_lines(json, ledger, true);
	qc_put_value(json, "dropped", ledger->dropped);
	qc_json_put(json, "skew", qc_json_u64(ledger->skew));
}

json_t *qc_ledger_json(const struct qc_ledger *ledger)
{
	struct qc_loss_totals totals = qc_ledger_totals(ledger);
	json_t *json;

	if (!ledger->measured)
		return json_null();
	json = json_object();
	qc_json_put(json, "lost", qc_json_u64(totals.lost));
	qc_json_put(json, "lost_here", qc_json_u64(totals.lost_here));
	qc_json_put(json, "at_least", json_boolean(totals.at_least));
	qc_json_put(json, "unreceived", qc_json_u64(totals.unreceived));
	qc_json_put(json, "harmless", qc_json_u64(totals.harmless));
	totals.unexplained.why = qc_why(totals.unexplained.why);
	qc_put_value(json, "unexplained", totals.unexplained);
	put_lines(json, ledger, false);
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
	size_t i;

	/* A later version may know more places and kinds. */
	if (place < 0 || kind < 0)
		return;
	QC_TEXT_SET(loss.name, qc_json_get_text(json, "name", bad));
	QC_TEXT_SET(loss.process, qc_json_text(json, "process"));
	loss.n = qc_get_value(json, "count", bad);
	loss.queue = qc_get_value(json, "queue", bad);
	loss.fanout = qc_get_value(json, "fanout", bad);
	loss.inode = qc_get_value(json, "inode", bad).n;
	loss.pid = qc_get_value(json, "pid", bad).n;
	for (i = 0; i < QC_ARRAY_SIZE(flags); i++)
		*(bool *)((char *)&loss + flags[i].offset) =
			json_is_true(json_object_get(json, flags[i].key));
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
	for (i = 0; i < QC_NR_PLACES; i++)
		ledger->unseen[i] = qc_get_interned(json_object_get(json, "unseen"),
						    qc_place_names[i]);
	ledger->dropped = qc_get_value(json, "dropped", bad);
	ledger->skew = qc_get_value(json, "skew", bad).n;
	ledger->measured = true;
}
