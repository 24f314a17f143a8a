// SPDX-License-Identifier: GPL-2.0
/* The types of base/field.h. */
#include <inttypes.h>

#include "base/field.h"
#include "base/indexed.h"
#include "base/stats.h"

#define NOT_MEASURED "not_measured"

static u64 load_uint(const void *member, size_t size)
{
	switch (size) {
	case sizeof(u8):
		return *(const u8 *)member;
	case sizeof(u16):
		return *(const u16 *)member;
	case sizeof(u32):
		return *(const u32 *)member;
	default:
		return *(const u64 *)member;
	}
}

static void store_uint(void *member, size_t size, u64 n)
{
	switch (size) {
	case sizeof(u8):
		*(u8 *)member = n;
		break;
	case sizeof(u16):
		*(u16 *)member = n;
		break;
	case sizeof(u32):
		*(u32 *)member = n;
		break;
	default:
		*(u64 *)member = n;
	}
}

static void put_uint(json_t *object, const struct qc_field *field, const void *member)
{
	qc_json_put(object, field->key, qc_json_u64(load_uint(member, field->size)));
}

static void get_uint(void *member, const struct qc_field *field, const json_t *object,
		     const char **bad)
{
	u64 n = qc_json_get_u64(object, field->key, bad);

	store_uint(member, field->size, n);
	if (load_uint(member, field->size) != n)
		qc_json_refuse(bad, field->key);
}

static void add_uint(void *sum, const struct qc_field *field, const void *first, const void *last)
{
	u64 rise = qc_sub(load_uint(last, field->size), first ? load_uint(first, field->size) : 0);

	store_uint(sum, field->size, load_uint(sum, field->size) + rise);
}

static bool uint_fell(const struct qc_field *field, const void *first, const void *last)
{
	return load_uint(last, field->size) < load_uint(first, field->size);
}

const struct qc_type qc_uint_type = { put_uint, get_uint, .add = add_uint, .fell = uint_fell };

static void put_bool(json_t *object, const struct qc_field *field, const void *member)
{
	qc_json_put(object, field->key, json_boolean(*(const bool *)member));
}

static void get_bool(void *member, const struct qc_field *field, const json_t *object,
		     const char **bad)
{
	*(bool *)member = qc_json_get_bool(object, field->key, bad);
}

const struct qc_type qc_bool_type = { .put = put_bool, .get = get_bool };

static void put_enum(json_t *object, const struct qc_field *field, const void *member)
{
	qc_json_put(object, field->key, json_string(field->names[load_uint(member, field->size)]));
}

static void get_enum(void *member, const struct qc_field *field, const json_t *object,
		     const char **bad)
{
	store_uint(member, field->size,
		   qc_json_get_name(object, field->key, field->names, field->limit, bad));
}

const struct qc_type qc_enum_type = { .put = put_enum, .get = get_enum };

static void put_text(json_t *object, const struct qc_field *field, const void *member)
{
	qc_json_put(object, field->key, json_string(member));
}

static void get_text(void *member, const struct qc_field *field, const json_t *object,
		     const char **bad)
{
	qc_text_copy(member, field->size, qc_json_get_text(object, field->key, bad));
}

static bool text_is_empty(const struct qc_field *field, const void *member)
{
	(void)field;
	return !*(const char *)member;
}

const struct qc_type qc_text_type = { put_text, get_text, .is_empty = text_is_empty };

static void put_string(json_t *object, const struct qc_field *field, const void *member)
{
	put_text(object, field, *(const char *const *)member);
}

static void get_string(void *member, const struct qc_field *field, const json_t *object,
		       const char **bad)
{
	*(const char **)member = qc_intern("%s", qc_json_get_text(object, field->key, bad));
}

const struct qc_type qc_string_type = { .put = put_string, .get = get_string };

const char *qc_get_interned(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? qc_intern("%s", text) : NULL;
}

void qc_put_unmeasured(json_t *object, const char *key, const char *why)
{
	qc_json_put(object, key, json_null());
	qc_json_put(qc_json_child(object, NOT_MEASURED), key, json_string(qc_why(why)));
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

void qc_put_value(json_t *object, const char *key, struct qc_value value)
{
	if (value.measured)
		qc_json_put(object, key, qc_json_u64(value.n));
	else if (value.why)
		qc_put_unmeasured(object, key, value.why);
}

struct qc_value qc_get_value(const json_t *object, const char *key, const char **bad)
{
	const char *why;
	json_t *json = get_measured(object, key, &why);

	return json ? qc_value(qc_json_as_u64(json, key, bad)) : qc_no_value(why);
}

static void put_value(json_t *object, const struct qc_field *field, const void *member)
{
	qc_put_value(object, field->key, *(const struct qc_value *)member);
}

static void get_value(void *member, const struct qc_field *field, const json_t *object,
		      const char **bad)
{
	*(struct qc_value *)member = qc_get_value(object, field->key, bad);
}

static bool value_is_empty(const struct qc_field *field, const void *member)
{
	(void)field;
	return !((const struct qc_value *)member)->measured;
}

/* Once a sum is not measured, and so has a reason, it stays that way. */
static void add_value(void *member, const struct qc_field *field, const void *first,
		      const void *last)
{
	struct qc_value then = first ? *(const struct qc_value *)first : qc_value(0);
	struct qc_value now = *(const struct qc_value *)last, *sum = member;

	(void)field;
	if (sum->why)
		return;
	if (then.measured && now.measured)
		*sum = qc_value(sum->n + now.n - then.n);
	else
		*sum = qc_no_value(qc_why(now.measured ? then.why : now.why));
}

static bool value_fell(const struct qc_field *field, const void *first, const void *last)
{
	const struct qc_value *then = first, *now = last;

	(void)field;
	return then->measured && now->measured && now->n < then->n;
}

const struct qc_type qc_value_type = { put_value, get_value, value_is_empty, add_value,
				       value_fell };

static void put_digest(json_t *object, const struct qc_field *field, const void *member)
{
	const struct qc_value *digest = member;

	if (digest->measured)
		qc_json_put(object, field->key, json_sprintf("%016" PRIx64, digest->n));
	else
		qc_put_unmeasured(object, field->key, digest->why);
}

static void get_digest(void *member, const struct qc_field *field, const json_t *object,
		       const char **bad)
{
	struct qc_value *digest = member;

	*digest = qc_no_value(NULL);
	digest->measured = get_measured(object, field->key, &digest->why);
	if (digest->measured &&
	    !qc_parse_u64(qc_json_get_text(object, field->key, bad), 16, &digest->n))
		qc_json_refuse(bad, field->key);
}

const struct qc_type qc_digest_type = { put_digest, get_digest, value_is_empty, add_value,
					value_fell };

void qc_put_figure(json_t *object, const char *key, struct qc_figure figure)
{
	if (figure.measured)
		qc_json_put(object, key, qc_json_number(figure.x));
	else
		qc_put_unmeasured(object, key, figure.why);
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

static void put_figure(json_t *object, const struct qc_field *field, const void *member)
{
	qc_put_figure(object, field->key, *(const struct qc_figure *)member);
}

static void get_figure(void *member, const struct qc_field *field, const json_t *object,
		       const char **bad)
{
	*(struct qc_figure *)member = qc_get_figure(object, field->key, bad);
}

static bool figure_is_empty(const struct qc_field *field, const void *member)
{
	(void)field;
	return !((const struct qc_figure *)member)->measured;
}

const struct qc_type qc_figure_type = { put_figure, get_figure, .is_empty = figure_is_empty };

/* Some drivers repeat a name for each queue. A repeat gets "#" and its place. */
json_t *qc_stats_json(const struct qc_stats *stats)
{
	json_t *json = json_object();
	char key[QC_NAME_SIZE + 16];
	unsigned int i;

	for (i = 0; i < stats->count; i++) {
		const char *name = stats->stat[i].name;

		if (json_object_get(json, name)) {
			snprintf(key, sizeof(key), "%s#%u", name, i);
			name = key;
		}
		qc_json_put(json, name, qc_json_u64(stats->stat[i].n));
	}
	return json;
}

static void put_stats(json_t *object, const struct qc_field *field, const void *member)
{
	qc_json_put(object, field->key, qc_stats_json(member));
}

static void get_stats(void *member, const struct qc_field *field, const json_t *object,
		      const char **bad)
{
	json_t *json = qc_json_get(object, field->key, JSON_OBJECT, bad), *value;
	const char *name;

	json_object_foreach(json, name, value)
		if (!qc_stats_add(member, name, qc_json_as_u64(value, name, bad)))
			qc_json_refuse(bad, field->key);
}

const struct qc_type qc_stats_type = { .put = put_stats, .get = get_stats };

static void put_object(json_t *object, const struct qc_field *field, const void *member)
{
	qc_json_put(object, field->key, qc_fields_put(json_object(), field->fields, member));
}

static void get_object(void *member, const struct qc_field *field, const json_t *object,
		       const char **bad)
{
	qc_fields_get(member, field->fields, qc_json_get(object, field->key, JSON_OBJECT, bad),
		      bad);
}

static bool object_is_empty(const struct qc_field *field, const void *member)
{
	return qc_field_is_empty(field->fields, member);
}

static void add_object(void *sum, const struct qc_field *field, const void *first, const void *last)
{
	qc_fields_add(sum, field->fields, first, last);
}

static bool object_fell(const struct qc_field *field, const void *first, const void *last)
{
	return qc_fields_fell(field->fields, first, last);
}

const struct qc_type qc_object_type = { put_object, get_object, object_is_empty, add_object,
					object_fell };

/* What every QC_DECLARE_ARRAY() looks like. */
struct __attribute__((may_alias)) list {
	QC_DECLARE_ARRAY(char, items, count);
};

static struct qc_array array_of(struct list *list, const struct qc_field *field)
{
	return (struct qc_array){ &list->items, &list->count, &list->items_capacity, field->size };
}

static void put_list(json_t *object, const struct qc_field *field, const void *member)
{
	const struct list *list = member;
	json_t *array = json_array();
	unsigned int i;

	for (i = 0; i < list->count; i++)
		qc_json_append(array, qc_fields_put(json_object(), field->fields,
						    list->items + i * field->size));
	qc_json_put(object, field->key, array);
}

static void get_list(void *member, const struct qc_field *field, const json_t *object,
		     const char **bad)
{
	json_t *array = qc_json_get(object, field->key, JSON_ARRAY, bad), *json;
	size_t i;

	json_array_foreach(array, i, json) {
		void *item = i < field->limit ? qc_array_reach_(array_of(member, field), i) : NULL;

		if (!item) {
			qc_json_refuse(bad, field->key);
			return;
		}
		qc_fields_get(item, field->fields, json, bad);
	}
}

static bool list_is_empty(const struct qc_field *field, const void *member)
{
	(void)field;
	return !((const struct list *)member)->count;
}

const struct qc_type qc_list_type = { put_list, get_list, .is_empty = list_is_empty };

static void get_indexed(void *member, const struct qc_field *field, const json_t *object,
			const char **bad)
{
	json_t *array = qc_json_get(object, field->key, JSON_ARRAY, bad), *json;
	const char *index_key = field->fields->key;
	struct list *list = member;
	size_t i;

	json_array_foreach(array, i, json) {
		u64 index = qc_json_get_u64(json, index_key, bad);
		void *item = NULL;

		if (index < field->limit &&
		    !qc_indexed_find_(list->items, list->count, field->size, index))
			item = qc_indexed_get_(array_of(list, field), index);
		if (!item) {
			qc_json_refuse(bad, index_key);
			return;
		}
		qc_fields_get(item, field->fields, json, bad);
	}
}

const struct qc_type qc_indexed_type = { put_list, get_indexed, .is_empty = list_is_empty };
