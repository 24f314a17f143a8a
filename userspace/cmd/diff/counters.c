// SPDX-License-Identifier: GPL-2.0
/* Pairing the ports of two texts. Nothing is guessed: each is one reading, and A the earlier. */
#include <stdlib.h>

#include "cmd/diff/counters.h"
#include "cmd/diff/view_changes.h"

struct pairing {
	const struct arguments *args;
	struct qc_transcript *a;
	const struct qc_transcript *b;

	QC_DECLARE_ARRAY(struct qc_changes, port, count);
};

/* A configuration file has lines of "NAME: NUMBER" too. */
static bool is_of_port(const struct qc_text_series *series)
{
	const struct qc_text_counter *counter;

	if (series->kind->part != QC_TEXT_NIC || *series->driver)
		return qc_has_port_counters(series);
	qc_for_each_counter(counter, series)
		if (strcasestr(counter->name, "rx") || qc_nic_is_known_name(counter->name))
			return true;
	return false;
}

static bool has_port(const struct qc_transcript *text, enum qc_text_part part)
{
	const struct qc_text_series *series;

	qc_for_each_series(series, text)
		if (series->kind->part == part && is_of_port(series))
			return true;
	return false;
}

bool has_ports(const struct qc_transcript *text)
{
	return has_port(text, QC_TEXT_NIC) || has_port(text, QC_TEXT_LINK);
}

/* The first series of @text that has @like's kind and name. */
static const struct qc_text_series *namesake(const struct qc_transcript *text,
					     const struct qc_text_series *like)
{
	const struct qc_text_series *series;

	qc_for_each_series(series, text)
		if (series->kind == like->kind && !strcmp(series->port, like->port))
			return series;
	return NULL;
}

/* NULL unless @text has exactly one series of @kind. */
static const struct qc_text_series *only(const struct qc_transcript *text,
					 const struct qc_text_kind *kind)
{
	const struct qc_text_series *series, *found = NULL;

	qc_for_each_series(series, text) {
		if (series->kind != kind)
			continue;
		if (found)
			return NULL;
		found = series;
	}
	return found;
}

/* One text may lack the command that names the port. */
static const struct qc_text_series *later(const struct pairing *p, const struct qc_text_series *a)
{
	const struct qc_text_series *b;

	if (!a || !is_of_port(a))
		return NULL;
	b = namesake(p->b, a);
	if (b)
		return b;
	b = only(p->a, a->kind) ? only(p->b, a->kind) : NULL;
	return b && (!*a->port || !*b->port) ? b : NULL;
}

static int second_time(const char *file, unsigned int line, const char *name, struct qc_error *err)
{
	return qc_bad_input(
		err,
		"'%s' line %u has %s a second time; put each reading of each port in a file of its own",
		file, line, name);
}

/* Refuses @series unless it is one exact reading, and the only one of its name. */
static int check_reading(const struct qc_transcript *text, const struct qc_text_series *series,
			 const char *file, struct qc_error *err)
{
	if (*series->repeated)
		return second_time(file, series->repeated_line, series->repeated, err);
	if (namesake(text, series) != series)
		return second_time(file, series->counter->line, series->counter->name, err);
	if (series->rounded)
		return qc_bad_input(err, "'%s' has rounded counts; save them without ip's -h",
				    file);
	return 0;
}

/* Beside a NIC's counters, an interface's can be done without. */
static int check_readings(const struct qc_transcript *text, const char *file, struct qc_error *err)
{
	enum qc_text_part part = has_port(text, QC_TEXT_NIC) ? QC_TEXT_NIC : QC_TEXT_LINK;
	const struct qc_text_series *series;

	qc_for_each_series(series, text)
		if (series->kind->part == part && check_reading(text, series, file, err))
			return -1;
	return 0;
}

static bool is_one_reading(const struct qc_text_series *series)
{
	return !*series->repeated && !series->rounded;
}

/* ethtool -S alone gives the same result with a prompt above it as without. */
static void name_port(struct qc_readings *readings, const struct pairing *p)
{
	const struct qc_text_series *nic = readings->b[QC_TEXT_NIC];
	const struct qc_text_series *link = readings->b[QC_TEXT_LINK];
	struct qc_text_port *port = &readings->port;

	if (nic && !link && !*nic->driver && only(p->a, nic->kind))
		QC_TEXT_SET(port->name, "ethtool");
	if (!*port->name && link)
		QC_TEXT_SET(port->name, link->port);
	if (!*port->name)
		QC_TEXT_SET(port->name, nic ? "ethtool" : "interface");
}

static int add_port(struct pairing *p, const struct qc_text_port *port, struct qc_error *err)
{
	struct qc_readings readings = { .port = *port, .file = p->args->operand };
	const struct qc_text_series *a, *b;
	struct qc_changes *changes;
	unsigned int part;

	for (part = QC_TEXT_NIC; part <= QC_TEXT_LINK; part++) {
		a = port->of[part];
		b = later(p, a);
		if (!b || !is_one_reading(a) || !is_one_reading(b))
			continue;
		readings.a[part] = &p->a->series[a - p->a->series];
		readings.b[part] = b;
	}
	if (!readings.a[QC_TEXT_NIC] && !readings.a[QC_TEXT_LINK])
		return 0;
	name_port(&readings, p);
	changes = qc_array_add(p, port, count);
	return changes ? qc_changes_between(changes, &readings, err) : qc_no_memory(err);
}

static int compare_ports(const void *first, const void *second)
{
	const struct qc_changes *a = first, *b = second;

	if (a->of_nic != b->of_nic)
		return b->of_nic - a->of_nic;
	return strverscmp(a->row.port.name, b->row.port.name);
}

static int pair_ports(struct pairing *p, struct qc_error *err)
{
	struct qc_text_ports ports;
	int ret = qc_find_ports(&ports, p->a) ? qc_no_memory(err) : 0;
	unsigned int i;

	for (i = 0; !ret && i < ports.count; i++)
		ret = add_port(p, &ports.port[i], err);
	free(ports.port);
	if (!ret && !p->count)
		return qc_bad_input(err,
				    "'%s' and '%s' have no port in common; save the same one twice",
				    p->args->operand[0], p->args->operand[1]);
	return ret;
}

int diff_counters(const struct arguments *args, struct qc_transcript *a,
		  const struct qc_transcript *b, struct qc_error *err)
{
	struct pairing pairing = { .args = args, .a = a, .b = b };
	int ret;

	if (check_readings(a, args->operand[0], err) || check_readings(b, args->operand[1], err))
		return -1;
	ret = pair_ports(&pairing, err);
	if (!ret) {
		qsort(pairing.port, pairing.count, sizeof(*pairing.port), compare_ports);
		ret = qc_view_changes(stdout, pairing.port, pairing.count, args->json, err);
	}
	while (pairing.count)
		qc_changes_free(&pairing.port[--pairing.count]);
	free(pairing.port);
	return ret;
}
