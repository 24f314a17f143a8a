// SPDX-License-Identifier: GPL-2.0
/* The parts that snapshots and rows share. */
#include <inttypes.h>

#include "record/codec.h"

#define NOT_MEASURED "not_measured"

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

void qc_get_stats(struct qc_stats *stats, const json_t *object, const char *key, const char **bad)
{
	json_t *json = qc_json_get(object, key, JSON_OBJECT, bad), *value;
	const char *name;

	json_object_foreach(json, name, value)
		if (!qc_stats_add(stats, name, qc_json_as_u64(value, name, bad)))
			qc_json_refuse(bad, key);
}

#define MACHINE(member) QC_MEMBER(struct qc_machine, member)

const struct qc_field qc_machine_fields[] = {
	{ "host", &qc_text_type, MACHINE(host) },
	{ "host_key", &qc_text_type, MACHINE(host_key), QC_OMIT_EMPTY },
	{ "cpu", &qc_text_type, MACHINE(cpu) },
	{ "kernel", &qc_text_type, MACHINE(kernel) },
	{ "environment", &qc_enum_type, MACHINE(environment), QC_NAMES(qc_environment_names) },
	{ "exact", &qc_bool_type, MACHINE(exact) },
	{ "tsc_invariant", &qc_bool_type, MACHINE(tsc_invariant) },
	{},
};

const struct qc_field qc_port_fields[] = {
	{ "name", &qc_text_type, QC_MEMBER(struct qc_port, name) },
	{ "driver", &qc_text_type, QC_MEMBER(struct qc_port, driver) },
	{ "bus", &qc_text_type, QC_MEMBER(struct qc_port, bus) },
	{ NULL, &qc_value_type, QC_EACH(struct qc_port, setting, 0, QC_NR_SETTINGS),
	  .keys = qc_setting_names },
	{},
};

json_t *qc_machine_json(const struct qc_machine *machine)
{
	return qc_fields_put(json_object(), qc_machine_fields, machine);
}

void qc_get_machine(struct qc_machine *machine, const json_t *object, const char **bad)
{
	qc_fields_get(machine, qc_machine_fields, qc_json_get(object, "machine", JSON_OBJECT, bad),
		      bad);
}

json_t *qc_port_json(const struct qc_port *port)
{
	return qc_fields_put(json_object(), qc_port_fields, port);
}

void qc_get_port(struct qc_port *port, const json_t *object, const char **bad)
{
	qc_fields_get(port, qc_port_fields, qc_json_get(object, "port", JSON_OBJECT, bad), bad);
}
