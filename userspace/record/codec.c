// SPDX-License-Identifier: GPL-2.0
/* The parts that snapshots and rows share. */
#include <inttypes.h>

#include "record/codec.h"

#define NOT_MEASURED "not_measured"

void qc_put_unmeasured(json_t *object, const char *key, const char *why)
{
	qc_json_put(object, key, json_null());
	qc_json_put(qc_json_child(object, NOT_MEASURED), key, json_string(qc_why(why)));
}

void qc_put_figure(json_t *object, const char *key, struct qc_figure figure)
{
	if (figure.measured)
		qc_json_put(object, key, qc_json_number(figure.x));
	else
		qc_put_unmeasured(object, key, figure.why);
}

void qc_put_digest(json_t *object, const char *key, struct qc_value digest)
{
	if (digest.measured)
		qc_json_put(object, key, json_sprintf("%016" PRIx64, digest.n));
	else
		qc_put_unmeasured(object, key, digest.why);
}

void qc_put_value(json_t *object, const char *key, struct qc_value value)
{
	if (value.measured)
		qc_json_put(object, key, qc_json_u64(value.n));
	else if (value.why)
		qc_put_unmeasured(object, key, value.why);
}

const char *qc_get_interned(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? qc_intern("%s", text) : NULL;
}

enum qc_source_id qc_get_source(const json_t *object, const char **bad)
{
	if (!json_object_get(object, "source"))
		return QC_SOURCE_HOOKS;
	return QC_JSON_GET_NAME(object, "source", qc_source_names, bad);
}

/* The member @key; or NULL, with the reason in @why. */
static json_t *get_measured(const json_t *object, const char *key, const char **why)
{
	json_t *json = json_object_get(object, key);

	if (json && !json_is_null(json))
		return json;
	*why = qc_get_interned(json_object_get(object, NOT_MEASURED), key);
	return NULL;
}

struct qc_value qc_get_value(const json_t *object, const char *key, const char **bad)
{
	const char *why;
	json_t *json = get_measured(object, key, &why);

	return json ? qc_value(qc_json_as_u64(json, key, bad)) : qc_no_value(why);
}

struct qc_value qc_get_digest(const json_t *object, const char *key, const char **bad)
{
	const char *why;
	u64 digest = 0;

	if (!get_measured(object, key, &why))
		return qc_no_value(why);
	if (!qc_parse_u64(qc_json_get_text(object, key, bad), 16, &digest))
		qc_json_refuse(bad, key);
	return qc_value(digest);
}

struct qc_figure qc_get_figure(const json_t *object, const char *key, const char **bad)
{
	const char *why;
	json_t *json = get_measured(object, key, &why);
	double number = json_number_value(json);

	if (!json)
		return qc_no_figure(why);
	if (!json_is_number(json) || number < 0 || number > 0x1p64)
		qc_json_refuse(bad, key);
	return qc_figure(number);
}

/* Some drivers repeat a name for each queue. A repeat gets "#" and its place. */
json_t *qc_stats_json(const struct qc_stats *stats)
{
	json_t *json = json_object();
	char key[QC_NAME_SIZE + 16];
	unsigned int i;

	for (i = 0; i < stats->count; i++) {
		const char *name = stats->stat[i].name;

		snprintf(key, sizeof(key), "%s#%u", name, i);
		qc_json_put(json, json_object_get(json, name) ? key : name,
			    qc_json_u64(stats->stat[i].n));
	}
	return json;
}

void qc_get_stats(struct qc_stats *stats, const json_t *object, const char *key, const char **bad)
{
	json_t *json = qc_json_get(object, key, JSON_OBJECT, bad), *value;
	const char *name;

	json_object_foreach(json, name, value)
		if (!qc_stats_add(stats, name, qc_json_as_u64(value, name, bad)))
			qc_json_refuse(bad, key);
}

json_t *qc_machine_json(const struct qc_machine *machine)
{
	return json_pack("{ss,ss*,ss,ss,ss,sb,sb}", "host", machine->host, "host_key",
			 *machine->host_key ? machine->host_key : NULL, "cpu", machine->cpu,
			 "kernel", machine->kernel, "environment",
			 qc_environment_names[machine->environment], "exact", machine->exact,
			 "tsc_invariant", machine->tsc_invariant);
}

void qc_get_machine(struct qc_machine *machine, const json_t *object, const char **bad)
{
	json_t *json = qc_json_get(object, "machine", JSON_OBJECT, bad);

	QC_TEXT_SET(machine->host, qc_json_get_text(json, "host", bad));
	QC_TEXT_SET(machine->host_key, qc_json_text(json, "host_key"));
	QC_TEXT_SET(machine->cpu, qc_json_get_text(json, "cpu", bad));
	QC_TEXT_SET(machine->kernel, qc_json_get_text(json, "kernel", bad));
	machine->environment = QC_JSON_GET_NAME(json, "environment", qc_environment_names, bad);
	machine->exact = qc_json_get_bool(json, "exact", bad);
	machine->tsc_invariant = qc_json_get_bool(json, "tsc_invariant", bad);
}

json_t *qc_port_json(const struct qc_port *port)
{
	json_t *json = json_pack("{ss,ss,ss}", "name", port->name, "driver", port->driver, "bus",
				 port->bus);
	unsigned int i;

	for (i = 0; i < QC_NR_SETTINGS; i++)
		qc_put_value(json, qc_setting_names[i], port->setting[i]);
	return json;
}

void qc_get_port(struct qc_port *port, const json_t *object, const char **bad)
{
	json_t *json = qc_json_get(object, "port", JSON_OBJECT, bad);
	unsigned int i;

	QC_TEXT_SET(port->name, qc_json_get_text(json, "name", bad));
	QC_TEXT_SET(port->driver, qc_json_get_text(json, "driver", bad));
	QC_TEXT_SET(port->bus, qc_json_get_text(json, "bus", bad));
	for (i = 0; i < QC_NR_SETTINGS; i++)
		port->setting[i] = qc_get_value(json, qc_setting_names[i], bad);
}
