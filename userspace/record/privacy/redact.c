// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "record/privacy/host.h"
#include "record/privacy/redact_text.h"

/* A shorter host name may be a part of any word by chance. */
#define DISTINCT_LENGTH 6

static int redact_value(struct qc_redactor *redactor, json_t *json);

/*
 * Files that name one host are of one host, though only some have its key. So
 * the first pseudonym of a name holds. NULL for want of memory.
 */
static const char *meet_host(struct qc_redactor *redactor, const char *host, const char *key)
{
	struct qc_met_host *met;
	char name[QC_NAME_SIZE];
	int at;

	QC_TEXT_SET(name, host);
	at = qc_map_get_text(&redactor->host_of_name, name);
	if (at >= 0)
		return redactor->host[at].pseudonym;
	met = qc_array_add(redactor, host, nr_hosts);
	if (!met)
		return NULL;
	QC_TEXT_SET(met->name, name);
	qc_host_pseudonym(met->pseudonym, name, key);
	if (qc_map_set_text(&redactor->host_of_name, name, (int)(met - redactor->host)))
		return NULL;
	return met->pseudonym;
}

static int redact_machine(struct qc_redactor *redactor, json_t *machine)
{
	json_t *host = json_object_get(machine, "host");
	const char *name = json_string_value(host);

	if (name && *name && !qc_is_pseudonym(name) &&
	    json_string_set(host, meet_host(redactor, name, qc_json_text(machine, "host_key"))))
		return -1;
	json_object_del(machine, "host_key");
	return 0;
}

/* Any argument may be a password, and the directory may be somebody's home. */
static int redact_command(struct qc_redactor *redactor, json_t *command)
{
	char program[PATH_MAX];

	if (!json_is_string(command))
		return 0;
	if (redact_value(redactor, command))
		return -1;
	QC_TEXT_SET(program, json_string_value(command));
	program[strcspn(program, " ")] = '\0';
	return json_string_set(command, basename(program));
}

/* A module's keep their names. After a quote, any word may be of a value. */
static int redact_parameters(struct qc_redactor *redactor, json_t *parameters)
{
	char text[PATH_MAX / 2], names[PATH_MAX] = "", *rest = text, *word;
	int used = 0;

	if (!json_is_string(parameters))
		return 0;
	QC_TEXT_SET(text, json_string_value(parameters));
	text[strcspn(text, "\"")] = '\0';
	while ((word = strsep(&rest, " ")))
		used += snprintf(names + used, sizeof(names) - used, "%s%.*s%s", used ? " " : "",
				 (int)strcspn(word, "="), word, strchr(word, '=') ? "=?" : "");
	return json_string_set(parameters, names) ?: redact_value(redactor, parameters);
}

static bool is_pci_address(const char *text)
{
	size_t domain = strspn(text, "0123456789abcdef");

	return domain <= 8 && !fnmatch(":[0-9a-f][0-9a-f]:[01][0-9a-f].[0-7]", text + domain, 0);
}

/* It is the driver's to fill: Hyper-V's has the MAC address. "" is no device. */
static int redact_bus(struct qc_redactor *redactor, json_t *bus)
{
	const char *text = json_string_value(bus);

	(void)redactor;
	if (!text || !*text || !strcmp(text, "N/A") || is_pci_address(text))
		return 0;
	return json_string_set(bus, "not PCI");
}

/* A UDP socket's name is its address and port. The port is kept. */
static int redact_ledger(struct qc_redactor *redactor, json_t *ledger)
{
	json_t *line;
	size_t i;

	json_array_foreach(json_object_get(ledger, "lines"), i, line) {
		const char *port = strrchr(qc_json_text(line, "name"), ':');

		if (port &&
		    !strcmp(qc_json_text(line, "place"), qc_place_names[QC_AT_UDP_SOCKET]) &&
		    json_object_set_new(line, "name", json_sprintf("port %s", port + 1)))
			return -1;
	}
	return redact_value(redactor, ledger);
}

static int redact_annotation(struct qc_redactor *redactor, json_t *annotation)
{
	if (qc_redact_code(json_object_get(annotation, "instructions")))
		return -1;
	return redact_value(redactor, annotation);
}

/* The version in "libfoo.so.1.2.3.4" is no address. */
static int redact_module(struct qc_redactor *redactor, json_t *module)
{
	if (strstr(json_string_value(module) ?: "", ".so."))
		return 0;
	return redact_value(redactor, module);
}

/* By key, wherever it stands. All else is searched for addresses. */
static const struct {
	const char *key;
	int (*redact)(struct qc_redactor *redactor, json_t *value);
} rules[] = {
	{ "machine", redact_machine },	     { "command", redact_command },
	{ "parameters", redact_parameters }, { "bus", redact_bus },
	{ "ledger", redact_ledger },	     { "annotation", redact_annotation },
	{ "module", redact_module },
};

static int redact_member(struct qc_redactor *redactor, const char *key, json_t *value)
{
	size_t i;

	if (json_is_number(value))
		return 0;
	for (i = 0; i < QC_ARRAY_SIZE(rules); i++)
		if (!strcmp(key, rules[i].key))
			return rules[i].redact(redactor, value);
	return redact_value(redactor, value);
}

/* Counters are read in their order, so all of them are put in again. */
static int rename_keys(struct qc_redactor *redactor, json_t *object)
{
	json_t *old = json_copy(object), *value;
	int ret = old ? json_object_clear(object) : -1;
	const char *key;
	char *hidden;

	json_object_foreach(old, key, value) {
		if (qc_redact_text(redactor, key, &hidden) ||
		    json_object_set(object, hidden ?: key, value))
			ret = -1;
		free(hidden);
	}
	json_decref(old);
	return ret;
}

static int redact_object(struct qc_redactor *redactor, json_t *object)
{
	bool rename = false;
	const char *key;
	json_t *value;
	char *hidden;

	json_object_foreach(object, key, value) {
		if (redact_member(redactor, key, value) || qc_redact_text(redactor, key, &hidden))
			return -1;
		rename |= !!hidden;
		free(hidden);
	}
	return rename ? rename_keys(redactor, object) : 0;
}

static int redact_value(struct qc_redactor *redactor, json_t *json)
{
	char *hidden = NULL;
	json_t *entry;
	int ret = 0;
	size_t i;

	if (json_is_object(json))
		return redact_object(redactor, json);
	json_array_foreach(json, i, entry)
		ret |= redact_value(redactor, entry);
	if (json_is_string(json))
		ret = qc_redact_text(redactor, json_string_value(json), &hidden);
	if (hidden)
		ret = json_string_set(json, hidden);
	free(hidden);
	return ret;
}

int qc_redact(struct qc_redactor *redactor, json_t *json, struct qc_error *err)
{
	return redactor && redact_value(redactor, json) ? qc_no_memory(err) : 0;
}

/* How much of @host, with or without its domain, stands at @at in @text. */
static size_t match_host(const char *text, const char *at, const char *host)
{
	size_t length = strlen(host);

	if (strncasecmp(at, host, length) != 0)
		length = strcspn(host, ".");
	if (strncasecmp(at, host, length) != 0)
		return 0;
	if (length < DISTINCT_LENGTH &&
	    ((at > text && isalpha((u8)at[-1])) || isalpha((u8)at[length])))
		return 0;
	return length;
}

static void hide_hosts(const struct qc_redactor *redactor, char out[PATH_MAX], const char *text)
{
	const char *at = text;
	unsigned int i;
	int used = 0;

	out[0] = '\0';
	while (*at && used < PATH_MAX - QC_NAME_SIZE) {
		const char *word = (char[]){ *at, '\0' };
		size_t longest = 0;

		for (i = 0; i < redactor->nr_hosts; i++) {
			size_t length = match_host(text, at, redactor->host[i].name);

			if (length > longest) {
				longest = length;
				word = redactor->host[i].pseudonym;
			}
		}
		used += snprintf(out + used, QC_NAME_SIZE, "%s", word);
		at += longest ?: 1;
	}
}

int qc_redact_file_name(struct qc_redactor *redactor, char *name, size_t size, const char *path)
{
	struct utsname system = {};
	char text[PATH_MAX], *hidden;

	uname(&system);
	if (!meet_host(redactor, system.nodename, "") ||
	    qc_redact_text(redactor, basename(path), &hidden))
		return -1;
	hide_hosts(redactor, text, hidden ?: basename(path));
	qc_text_copy(name, size, text);
	free(hidden);
	return 0;
}

void qc_redactor_free(struct qc_redactor *redactor)
{
	free(redactor->host);
	qc_map_free(&redactor->host_of_name);
	qc_map_free(&redactor->numbers);
	*redactor = (struct qc_redactor){};
}
