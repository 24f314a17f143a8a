// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include "view/ledger.h"

struct builder {
	struct qc_ledger_entries *entries;
	const struct qc_ledger *step;
	const struct qc_ledger *total;
	bool all;
};

static qc_printf(2, 3) void append(struct qc_ledger_entry *entry, const char *format, ...)
{
	size_t length = strlen(entry->what);
	va_list args;

	va_start(args, format);
	vsnprintf(entry->what + length, sizeof(entry->what) - length, format, args);
	va_end(args);
}

static void describe_socket(struct qc_ledger_entry *entry, const struct qc_loss *loss)
{
	if (loss->pid)
		append(entry, "%s (pid %" PRIu64 ")", loss->process, loss->pid);
	else
		append(entry, "unknown owner (inode %" PRIu64 ")", loss->inode);
	if (loss->closed)
		append(entry, ", closed");
	else if (!loss->tap)
		append(entry, ", %s", loss->name);
	if (loss->fanout.measured)
		append(entry, ", fanout %" PRIu64, loss->fanout.n);
}

/* It is listed under its kind, and not under its place. */
static bool is_apart(const struct qc_loss *loss)
{
	return loss->kind == QC_HARMLESS || loss->kind == QC_REFUSED ||
	       loss->kind == QC_UNEXPLAINED;
}

static void describe(struct qc_ledger_entry *entry, const struct qc_loss *loss)
{
	if (loss->kind == QC_PART)
		append(entry, "  ");
	if (is_apart(loss))
		append(entry, "%s: ", qc_place_title(loss->place));
	if (loss->port[0] && loss->kind != QC_PART)
		append(entry, "%s: ", loss->port);
	if (loss->inode)
		describe_socket(entry, loss);
	else if (loss->queue.measured)
		append(entry, "queue %" PRIu64, loss->queue.n);
	else
		append(entry, "%s", loss->name);
	if (loss->place == QC_AT_HOOK && loss->process[0])
		append(entry, " in %s", loss->process);
	if (loss->function[0])
		append(entry, " in %s()", loss->function);
	if (loss->kind == QC_FAILURES)
		append(entry, " (events)");
	if (loss->machine_wide && loss->kind == QC_PART)
		append(entry, ", from any port");
	else if (loss->machine_wide)
		append(entry, loss->port[0] ? " (of all its ports)" : " (machine-wide)");
}

static struct qc_ledger_entry *add(struct builder *b, const char *place, struct qc_value step,
				   struct qc_value total)
{
	struct qc_ledger_entry *entry = &b->entries->entry[b->entries->count++];

	entry->place = place;
	entry->step = b->step->measured ? step : qc_no_value(NULL);
	entry->total = b->total->measured ? total : qc_no_value(NULL);
	return entry;
}

static void add_line(struct builder *b, const struct qc_loss *loss)
{
	const struct qc_loss *now = qc_ledger_find(b->step, loss);
	struct qc_ledger_entry *entry;

	if (!b->all && !loss->n.n && (loss->n.measured || loss->place == QC_AT_HOOK || !now))
		return;
	entry = add(b, qc_place_title(loss->place), now ? now->n : qc_value(0), loss->n);
	entry->apart = is_apart(loss);
	if (entry->apart)
		entry->place = qc_loss_kind_names[loss->kind];
	if (loss->kind == QC_PART)
		entry->place = "";
	entry->at_least = loss->at_least;
	entry->estimated = loss->estimated;
	entry->loss = loss->kind != QC_HARMLESS;
	describe(entry, loss);
}

static void add_lines(struct builder *b, enum qc_place place, enum qc_loss_kind kind)
{
	const struct qc_loss *loss;

	qc_for_each_loss(loss, b->total)
		if (loss->place == place && loss->kind == kind)
			add_line(b, loss);
}

static void add_kind(struct builder *b, enum qc_loss_kind kind)
{
	unsigned int place;

	for (place = 0; place < QC_NR_PLACES; place++)
		add_lines(b, place, kind);
}

static void add_unaccounted(struct builder *b)
{
	struct qc_value now = qc_ledger_unaccounted(b->step), sum = qc_ledger_unaccounted(b->total);
	struct qc_ledger_entry *entry;

	if (!b->all && !sum.n && !now.n)
		return;
	entry = add(b, qc_loss_kind_names[QC_UNEXPLAINED], now, sum);
	entry->loss = true;
	entry->apart = true;
	append(entry, b->total->has_stack && !b->total->unseen[QC_AT_STACK] ?
			      "rx_dropped" :
			      "rx_dropped; often an unknown protocol");
}

int qc_ledger_entries(struct qc_ledger_entries *entries, const struct qc_ledger *step,
		      const struct qc_ledger *total, bool all)
{
	struct builder b = { entries, step, total, all };
	struct qc_loss_totals now = qc_ledger_totals(step);
	struct qc_loss_totals sum = qc_ledger_totals(total);
	struct qc_ledger_entry *entry;
	unsigned int place;

	entries->count = 0;
	entries->entry = calloc(total->count + 2, sizeof(*entry));
	if (!entries->entry)
		return -1;
	entry = add(&b, "all", qc_value(now.lost), qc_value(sum.lost));
	entry->at_least = sum.at_least;
	entry->estimated = sum.estimated;
	entry->loss = true;
	if (!total->measured) {
		append(entry, "not measured");
		return 0;
	}
	append(entry, sum.lost ? "no packet is counted twice" : "none seen");
	for (place = 0; place < QC_NR_PLACES; place++) {
		add_lines(&b, place, QC_LOST);
		add_lines(&b, place, QC_PART);
		add_lines(&b, place, QC_FAILURES);
	}
	add_kind(&b, QC_REFUSED);
	add_kind(&b, QC_UNEXPLAINED);
	add_unaccounted(&b);
	add_kind(&b, QC_HARMLESS);
	return 0;
}

const char *qc_ledger_count(char text[QC_NAME_SIZE], struct qc_value count,
			    const struct qc_ledger_entry *entry)
{
	const char *mark = entry->at_least ? ">=" : "";

	if (!count.measured)
		return "-";
	snprintf(text, QC_NAME_SIZE, "%s%" PRIu64, entry->estimated ? "~" : mark, count.n);
	return text;
}

static bool is_told(const struct qc_remarks *notes, const char *why)
{
	unsigned int i;

	for (i = 0; i < notes->count; i++)
		if (strstr(notes->text[i], why))
			return true;
	return false;
}

void qc_ledger_notes(struct qc_remarks *notes, const struct qc_ledger *ledger)
{
	struct qc_value unexplained = qc_ledger_unaccounted(ledger);
	const struct qc_loss *loss;
	unsigned int i;

	if (!ledger->measured)
		return;
	for (i = 0; i < QC_NR_PLACES; i++)
		if (ledger->unseen[i] && !is_told(notes, ledger->unseen[i]))
			qc_remark(notes, "%s losses not measured: %s", qc_place_title(i),
				  ledger->unseen[i]);
	qc_for_each_loss(loss, ledger) {
		if (loss->estimated)
			qc_remark(notes, "~ marks an estimate from samples");
		if (loss->own.measured && loss->own.n < loss->n.n)
			qc_remark(notes, "the total leaves out what other ports may have lost");
		if (!loss->n.measured && loss->kind != QC_LOST)
			qc_remark(notes, "%s not measured: %s", loss->name, qc_why(loss->n.why));
		else if (!loss->n.measured)
			qc_remark(notes, "%s losses not measured: %s", qc_place_title(loss->place),
				  qc_why(loss->n.why));
		else if (loss->at_least && loss->inode)
			qc_remark(notes,
				  ">= at a socket: it may have closed or been zeroed between readings");
		else if (loss->at_least)
			qc_remark(notes, "%s was reset", loss->name);
	}
	if (!unexplained.measured)
		qc_remark(notes, "unexplained drops not measured: %s", qc_why(unexplained.why));
}

/* Not out/table.h: the text that comes last is longer than a cell. */
int qc_view_ledger(FILE *out, const struct qc_ledger *step, const struct qc_ledger *total, bool all,
		   struct qc_error *err)
{
	static const char format[] = "%-13s %12s %14s  %s\n";
	char now[QC_NAME_SIZE], sum[QC_NAME_SIZE];
	struct qc_ledger_entries entries;
	unsigned int i;

	if (!total->measured)
		return 0;
	if (qc_ledger_entries(&entries, step, total, all))
		return qc_no_memory(err);
	fputc('\n', out);
	fprintf(out, format, "lost at", "now", "since start", "what");
	for (i = 0; i < entries.count; i++) {
		const struct qc_ledger_entry *entry = &entries.entry[i];

		fprintf(out, format, entry->place, qc_ledger_count(now, entry->step, entry),
			qc_ledger_count(sum, entry->total, entry), entry->what);
	}
	free(entries.entry);
	return 0;
}
