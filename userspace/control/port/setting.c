// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

#include "control/port/setting.h"

/* A later setting may reset the NIC, which then forgets an earlier one. */
#define MAX_WRITES 3

/* A dump is broken off if its table changes meanwhile. */
#define MAX_READS 5

void qc_setting_add(struct qc_reading *reading, struct qc_port_setting setting, const char *name,
		    ...)
{
	json_t *json = json_object();
	char text[256];
	va_list args;

	va_start(args, name);
	vsnprintf(text, sizeof(text), name, args);
	va_end(args);
	qc_text_clean(text);
	qc_json_put(json, "name", json_string(text));
	qc_json_put(json, "value", qc_json_bytes(setting.value, setting.size));
	if (setting.request)
		qc_json_put(json, "request", qc_json_bytes(setting.request, setting.request_size));
	if (setting.optional)
		qc_json_put(json, "optional", json_true());
	qc_json_put(reading->settings, setting.by_value ? qc_json_text(json, "value") : text, json);
}

json_t *qc_settings_read(const struct qc_setting_kind *kind, const struct qc_device *device)
{
	unsigned int tries = MAX_READS;
	int cause;

	do {
		struct qc_reading reading = { .device = device, .settings = json_object() };

		if (!kind->read(&reading))
			return reading.settings;
		cause = errno;
		json_decref(reading.settings);
	} while (cause == EINTR && --tries);
	errno = cause;
	return NULL;
}

static void *decode(const json_t *digits, size_t *size)
{
	void *bytes = calloc(1, json_string_length(digits) / 2 + 1);

	*size = json_string_length(digits) / 2;
	if (bytes)
		qc_json_get_bytes(digits, bytes, *size);
	return bytes;
}

/* Returns an errno, or 0. */
static int write_one(const struct qc_setting_kind *kind, const struct qc_device *device,
		     const json_t *json)
{
	const json_t *value = json_object_get(json, "value");
	struct qc_port_setting setting = {};
	int cause = ENOMEM;

	setting.value = decode(value, &setting.size);
	setting.request = decode(json_object_get(json, "request") ?: value, &setting.request_size);
	if (setting.value && setting.request)
		cause = kind->write(device, &setting) ? errno ?: EIO : 0;
	free(setting.request);
	free(setting.value);
	return cause;
}

/* What a reading has under @key; null for nothing. */
static json_t *value_in(const json_t *now, const char *key)
{
	return json_object_get(json_object_get(now, key), "value") ?: json_null();
}

/* "found" is in a saved setting for as long as the device has another value. */
static bool restore_one(const struct qc_setting_kind *kind, const struct qc_device *device,
			json_t *setting, json_t *found)
{
	json_int_t writes = qc_json_int(setting, "writes");
	int cause;

	json_object_del(setting, "error");
	json_object_del(setting, "found");
	if (json_equal(found, json_object_get(setting, "value")))
		return false;
	qc_json_put(setting, "found", json_incref(found));
	if (json_is_null(found) && kind->flags & QC_MAY_VANISH)
		return false;
	if (writes >= (json_object_get(setting, "optional") ? 1 : MAX_WRITES)) {
		qc_json_put(setting, "error", json_integer(0));
		return false;
	}
	cause = write_one(kind, device, setting);
	qc_json_put(setting, "error", json_integer(cause));
	qc_json_put(setting, "writes", json_integer(writes + !cause));
	return !cause;
}

static json_t *list_keys(const json_t *settings)
{
	json_t *keys = json_array(), *setting;
	const char *key;

	json_object_foreach((json_t *)settings, key, setting)
		qc_json_append(keys, json_string(key));
	return keys;
}

unsigned int qc_settings_write(const struct qc_setting_kind *kind, const struct qc_device *device,
			       json_t *saved)
{
	json_t *now = qc_settings_read(kind, device);
	int unreadable = now ? 0 : errno;
	json_t *keys = list_keys(saved);
	size_t i, count = json_array_size(keys);
	unsigned int written = 0;

	for (i = 0; i < count; i++) {
		const char *key = json_string_value(
			json_array_get(keys, kind->flags & QC_BACKWARDS ? count - 1 - i : i));
		json_t *setting = json_object_get(saved, key);

		if (now)
			written += restore_one(kind, device, setting, value_in(now, key));
		else
			qc_json_put(setting, "error", json_integer(unreadable));
	}
	json_decref(keys);
	json_decref(now);
	return written;
}

bool qc_setting_is_left(const json_t *setting)
{
	return json_object_get(setting, "error") && !json_object_get(setting, "optional");
}

const char *qc_setting_describe(const json_t *setting, const char *device)
{
	int cause = qc_json_int(setting, "error");
	const char *name = qc_json_text(setting, "name");

	return cause ? qc_intern("%s of %s (%s)", name, device, strerror(cause)) :
		       qc_intern("%s of %s", name, device);
}

json_t *qc_settings_renew(const struct qc_setting_kind *kind, const struct qc_device *device,
			  const json_t *saved)
{
	json_t *now = qc_settings_read(kind, device), *setting;
	const char *key;

	json_object_foreach((json_t *)(now ? saved : NULL), key, setting) {
		if (!json_equal(json_object_get(setting, "found"), value_in(now, key)))
			continue;
		json_object_del(setting, "writes");
		qc_json_put(now, key, json_incref(setting));
	}
	return now;
}

void qc_settings_observe(const struct qc_setting_kind *kind, const struct qc_device *device,
			 json_t *saved)
{
	json_t *now = qc_settings_read(kind, device), *setting;
	const char *key;

	if (!now)
		return;
	json_object_foreach(saved, key, setting)
		qc_json_put(setting, "found", json_incref(value_in(now, key)));
	json_decref(now);
}

static bool is_anothers(const struct qc_setting_kind *kind, const json_t *setting,
			const json_t *now)
{
	const json_t *value = json_object_get(setting, "value");
	const json_t *found = json_object_get(setting, "found") ?: value;

	return !json_equal(now, found) &&
	       (!(kind->flags & QC_DRIVER_SETS) || json_equal(found, value));
}

/* What is the NIC's is kept at its new value, since restoring may reset the NIC. */
void qc_settings_yield(const struct qc_setting_kind *kind, const struct qc_device *device,
		       json_t *saved)
{
	json_t *now = qc_settings_read(kind, device), *setting;
	const char *key;
	void *next;

	if (!now)
		return;
	json_object_foreach_safe(saved, next, key, setting) {
		if (!is_anothers(kind, setting, value_in(now, key)))
			continue;
		if (kind->flags & QC_SHARED || !json_object_get(now, key))
			json_object_del(saved, key);
		else
			qc_json_put(saved, key, json_incref(json_object_get(now, key)));
	}
	if (kind->flags & QC_RESET_DELETES)
		json_object_update_missing(saved, now);
	json_decref(now);
}

const char *qc_settings_first(const struct qc_setting_kind *kind, const struct qc_device *device)
{
	json_t *now = qc_settings_read(kind, device);
	void *first = json_object_iter(now);
	const char *name = NULL;

	if (!now)
		name = qc_intern("%s that could not be listed", kind->name);
	else if (first)
		name = qc_intern("%s", qc_json_text(json_object_iter_value(first), "name"));
	json_decref(now);
	return name;
}
