/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A struct is described once, by a table of its fields. The table then writes it
 * as JSON, reads it back, and subtracts one reading of it from another:
 *
 *	static const struct qc_field cpu_fields[] = {
 *		{ "cpu", &qc_uint_type, QC_MEMBER(struct qc_cpu_use, index) },
 *		{ "busy_ms", &qc_uint_type, QC_MEMBER(struct qc_cpu_use, busy_ms), QC_COUNTER },
 *		{},
 *	};
 */
#ifndef QC_BASE_FIELD_H
#define QC_BASE_FIELD_H

#include <stddef.h>

#include "base/json.h"
#include "base/value.h"

/* A field is empty if it is 0, false, "" or NULL, has no items, or is not measured. */
enum {
	QC_MAY_LACK = 1 << 0, /* a file need not have it; the next two imply that */
	QC_OMIT_EMPTY = 1 << 1,
	QC_NULL_EMPTY = 1 << 2,
	QC_WRITE_ONLY = 1 << 3,
	QC_COUNTER = 1 << 4, /* it only rises, and a sum has its differences */
	QC_MAY_FALL = 1 << 5, /* with QC_COUNTER: a fall is no reset */
	QC_LATEST = 1 << 6, /* a sum has its last reading */
};

/**
 * struct qc_field - a line of a table, which ends with one that has no type
 * @key: in JSON
 * @type: of the member
 * @offset: of the member. QC_MEMBER(), QC_EACH() or QC_ITEMS() gives this and the next
 * @size: of the member, or of one element of it
 * @flags: as above
 * @group: an object within the struct's own that has @key, or NULL
 * @fields: of an object, or of a list's items
 * @names: of an enum's values
 * @limit: how many names there are, or how many items a list may have
 * @from: with QC_EACH(), the first element
 * @to: and the one after the last
 * @keys: the elements' keys, in place of @key
 * @key_of: the same as a function
 */
struct qc_field {
	const char *key;
	const struct qc_type *type;
	size_t offset;
	size_t size;
	unsigned int flags;
	const char *group;
	const struct qc_field *fields;
	const char *const *names;
	unsigned int limit;
	unsigned int from;
	unsigned int to;
	const char *const *keys;
	const char *(*key_of)(unsigned int index);
};

/* The flags may follow any of these three. */
#define QC_MEMBER(owner, member) \
	.offset = offsetof(owner, member), .size = sizeof(((owner *)0)->member)

/* A field for each of the elements @first to @end - 1 of an array. */
#define QC_EACH(owner, array, first, end) .from = (first), .to = (end), QC_ITEMS(owner, array)

/* The items of a QC_DECLARE_ARRAY(), for a list. */
#define QC_ITEMS(owner, items) \
	.offset = offsetof(owner, items), .size = sizeof(*((owner *)0)->items)

#define QC_NAMES(array) .names = (array), .limit = QC_ARRAY_SIZE(array)

/**
 * struct qc_type - how a kind of member is handled. All but @put may be NULL
 * @put: sets the field's key in @object
 * @get: reads that key, and reports through @bad as the readers of base/json.h do
 * @is_empty: if it is NULL, the member is empty when all its bytes are 0
 * @add: adds the rise from @first, which is NULL for 0, to @last
 * @fell: whether there was no such rise
 */
struct qc_type {
	void (*put)(json_t *object, const struct qc_field *field, const void *member);
	void (*get)(void *member, const struct qc_field *field, const json_t *object,
		    const char **bad);
	bool (*is_empty)(const struct qc_field *field, const void *member);
	void (*add)(void *sum, const struct qc_field *field, const void *first, const void *last);
	bool (*fell)(const struct qc_field *field, const void *first, const void *last);
};

extern const struct qc_type qc_uint_type; /* of any width. A counter that fell adds 0 */
extern const struct qc_type qc_bool_type;
extern const struct qc_type qc_enum_type; /* with QC_NAMES() */
extern const struct qc_type qc_text_type; /* an array of char */
extern const struct qc_type qc_string_type; /* a literal or a qc_intern() */
extern const struct qc_type qc_value_type; /* this and the next two may always lack */
extern const struct qc_type qc_digest_type; /* a struct qc_value, in hexadecimal */
extern const struct qc_type qc_figure_type;
extern const struct qc_type qc_stats_type;
extern const struct qc_type qc_object_type; /* with @fields. Empty if the first of them is */
extern const struct qc_type qc_list_type; /* with QC_ITEMS(), @fields and @limit */
extern const struct qc_type qc_indexed_type; /* the same for base/indexed.h; the index is first */

/* Adds the fields of the struct at @base to @object, and returns that. */
json_t *qc_fields_put(json_t *object, const struct qc_field *fields, const void *base);

/* What @object may lack, and does, is left as it was. @base needs freeing even if it was bad. */
void qc_fields_get(void *base, const struct qc_field *fields, const json_t *object,
		   const char **bad);

bool qc_field_is_empty(const struct qc_field *field, const void *base);

/* Adds one step to @sum, by QC_COUNTER and QC_LATEST. With @first NULL, counters began at 0. */
void qc_fields_add(void *sum, const struct qc_field *fields, const void *first, const void *last);

/* Whether a counter went back. */
bool qc_fields_fell(const struct qc_field *fields, const void *first, const void *last);

/* For what is in no struct. What is not measured is null, with its reason under "not_measured". */
void qc_put_unmeasured(json_t *object, const char *key, const char *why);
void qc_put_figure(json_t *object, const char *key, struct qc_figure figure);

/* Leaves out a value that the source does not have at all. */
void qc_put_value(json_t *object, const char *key, struct qc_value value);

struct qc_value qc_get_value(const json_t *object, const char *key, const char **bad);
struct qc_figure qc_get_figure(const json_t *object, const char *key, const char **bad);

/* NULL if it is null or missing. */
const char *qc_get_interned(const json_t *object, const char *key);

struct qc_stats;

json_t *qc_stats_json(const struct qc_stats *stats);

#endif /* QC_BASE_FIELD_H */
