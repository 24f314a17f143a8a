// SPDX-License-Identifier: GPL-2.0
/* Walking a table of fields. */
#include "base/field.h"

/* Where a walk stands: @field has its own key, also if it is one of a QC_EACH(). */
struct cursor {
	const struct qc_field *next;
	struct qc_field field;
};

static bool advance(struct cursor *at)
{
	struct qc_field *field = &at->field;

	if (++field->from < field->to) {
		field->offset += field->size;
	} else {
		*field = *at->next++;
		field->offset += field->from * field->size;
	}
	if (field->keys)
		field->key = field->keys[field->from];
	else if (field->key_of)
		field->key = field->key_of(field->from);
	return field->type;
}

static void *member(const void *base, const struct qc_field *field)
{
	return base ? (char *)base + field->offset : NULL;
}

bool qc_field_is_empty(const struct qc_field *field, const void *base)
{
	const char *bytes = member(base, field);
	size_t i;

	if (field->type->is_empty)
		return field->type->is_empty(field, bytes);
	for (i = 0; i < field->size; i++)
		if (bytes[i])
			return false;
	return true;
}

static void put(json_t *object, const struct qc_field *field, const void *base)
{
	if (field->flags & QC_OMIT_EMPTY && qc_field_is_empty(field, base))
		return;
	if (field->group)
		object = qc_json_child(object, field->group);
	if (field->flags & QC_NULL_EMPTY && qc_field_is_empty(field, base))
		qc_json_put(object, field->key, json_null());
	else
		field->type->put(object, field, member(base, field));
}

json_t *qc_fields_put(json_t *object, const struct qc_field *fields, const void *base)
{
	struct cursor at = { .next = fields };

	while (advance(&at))
		put(object, &at.field, base);
	return object;
}

static bool is_excused(const struct qc_field *field, const json_t *object)
{
	const json_t *json;

	if (!(field->flags & (QC_MAY_LACK | QC_OMIT_EMPTY | QC_NULL_EMPTY)))
		return false;
	json = json_object_get(object, field->key);
	return !json || json_is_null(json);
}

void qc_fields_get(void *base, const struct qc_field *fields, const json_t *object,
		   const char **bad)
{
	struct cursor at = { .next = fields };
	const struct qc_field *field = &at.field;

	while (advance(&at)) {
		const json_t *home = field->group ? json_object_get(object, field->group) : object;

		if (field->type->get && !(field->flags & QC_WRITE_ONLY) && !is_excused(field, home))
			field->type->get(member(base, field), field, home, bad);
	}
}

void qc_fields_add(void *sum, const struct qc_field *fields, const void *first, const void *last)
{
	struct cursor at = { .next = fields };
	const struct qc_field *field = &at.field;

	while (advance(&at)) {
		if (field->flags & QC_LATEST)
			memcpy(member(sum, field), member(last, field), field->size);
		else if (field->flags & QC_COUNTER)
			field->type->add(member(sum, field), field, member(first, field),
					 member(last, field));
	}
}

bool qc_fields_fell(const struct qc_field *fields, const void *first, const void *last)
{
	struct cursor at = { .next = fields };
	const struct qc_field *field = &at.field;

	while (advance(&at))
		if (field->flags & QC_COUNTER && !(field->flags & QC_MAY_FALL) &&
		    field->type->fell(field, member(first, field), member(last, field)))
			return true;
	return false;
}
