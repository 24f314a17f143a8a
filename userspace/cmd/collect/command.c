// SPDX-License-Identifier: GPL-2.0
#include <net/if.h>
#include <stdlib.h>
#include <unistd.h>

#include "out/file.h"
#include "record/collection.h"
#include "record/recording.h"
#include "source/observe.h"
#include "sys/link.h"

#define DEFAULT_FILE "qcycles-collect.jsonl"

enum {
	OPT_OUTPUT = NR_VISIT_OPTIONS
};

static bool is_up(const char *name)
{
	struct qc_error ignored;
	struct qc_link link;

	return !qc_link_get(&link, name, &ignored) && link.flags & IFF_UP;
}

/* Those with a device behind them, and in a container any. */
static int add_all(struct visit *visit, const struct if_nameindex *all, struct qc_error *err)
{
	const struct if_nameindex *at;
	unsigned int any;

	for (any = 0; any < 2 && !visit->count; any++)
		for (at = all; at && at->if_name; at++)
			if (is_up(at->if_name) &&
			    (any ||
			     qc_file_exists(QC_PATH("/sys/class/net/%s/device", at->if_name))) &&
			    visit_add(visit, at->if_name, err))
				return -1;
	return visit->count ? 0 : qc_cannot(err, "no interface is up; name one");
}

static int write_ports(struct visit *visit, FILE *out, struct qc_error *err)
{
	struct qc_redactor redactor = {};
	unsigned int i;
	int ret = 0;

	for (i = 0; !ret && i < visit->count; i++) {
		json_t *line = visit->port[i].saved;

		visit->port[i].saved = NULL;
		ret = qc_collection_write(out, line, &visit->profile, &redactor, err);
	}
	qc_redactor_free(&redactor);
	return ret;
}

static int tell_saved(const struct visit *visit, const char *path, struct qc_error *err)
{
	json_t *ports = json_array();
	char name[PATH_MAX];
	unsigned int i;

	QC_TEXT_SET(name, path);
	for (i = 0; i < visit->count; i++)
		qc_json_append(ports, json_string(visit->port[i].last.port.name));
	if (visit->args->json)
		return qc_json_write(stdout,
				     json_pack("{si,ss,so}", "format", QC_FORMAT, "file", name,
					       "ports", ports),
				     JSON_INDENT(2), err);
	json_decref(ports);
	printf("Saved %u port%s in %s, without addresses or host names.\n"
	       "Attach it to your report. qcycles doctor reads it.\n",
	       visit->count, visit->count == 1 ? "" : "s", name);
	return qc_flush(stdout, err);
}

static int collect_to_file(struct visit *visit, const char *path, struct qc_error *err)
{
	struct qc_draft draft;
	int ret;

	if (open_output(&draft, path, err))
		return -1;
	ret = visit_run(visit, err) ?: write_ports(visit, draft.file, err);
	return close_output(&draft, ret, err) ?: tell_saved(visit, path, err);
}

static int collect(struct visit *visit, const struct if_nameindex *all, struct qc_error *err)
{
	const struct arguments *args = visit->args;
	const char *path = args->option[OPT_OUTPUT];
	unsigned int i;

	if (!args->operands && add_all(visit, all, err))
		return -1;
	for (i = 0; i < args->operands; i++)
		if (visit_add(visit, args->operand[i], err))
			return -1;
	if (!path && isatty(STDOUT_FILENO))
		path = DEFAULT_FILE;
	if (path && strcmp(path, "-"))
		return collect_to_file(visit, path, err);
	return visit_run(visit, err) ?: write_ports(visit, stdout, err);
}

static int run_collect(const struct arguments *args, struct qc_error *err)
{
	struct visit *visit = calloc(1, sizeof(*visit));
	struct if_nameindex *all;
	int ret;

	if (!visit)
		return qc_no_memory(err);
	visit->args = args;
	visit->keep = true;
	all = if_nameindex();
	ret = collect(visit, all, err);
	visit_free(visit);
	free(visit);
	if (all)
		if_freenameindex(all);
	return ret;
}

COMMAND(collect) = {
	.name = "collect",
	.operands = "[INTERFACE...]",
	.summary = "Save all that doctor wants in one file, for a bug report",
	.details =
		"Watches the ports that are named, or all that are up, and changes nothing.\n"
		"The file holds no addresses and no host name. Without -o it goes to\n"
		"standard output, or from a terminal to " DEFAULT_FILE ".",
	.options = {
		WATCH_OPTIONS,
		VISIT_OPTIONS,
		[OPT_OUTPUT] = { "output", 'o', "FILE", "write to FILE" },
	},
	.max_operands = MAX_VISITED,
	.run = run_collect,
};
