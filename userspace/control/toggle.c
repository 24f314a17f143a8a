// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "base/process.h"
#include "control/journal.h"
#include "control/module.h"
#include "control/toggle.h"

#define COMMAND_SECONDS 60

/*
 * A later run may have to undo this one from another directory. Ctrl-C waits
 * for the command, as half of a change is the hardest to undo.
 */
static int run_command(const char *option, const char *directory, const char *command,
		       struct qc_error *err)
{
	const char *const argv[] = {
		"/usr/bin/env", "-C", directory, "/bin/sh", "-c", command, NULL
	};
	struct qc_spawn spawn = { .argv = argv,
				  .whole_group = true,
				  .stdio = { -1, STDERR_FILENO, STDERR_FILENO } };
	u64 deadline = qc_now() + COMMAND_SECONDS * QC_SEC;
	struct qc_child child;

	if (qc_child_start(&child, &spawn, err))
		return -1;
	qc_child_end(&child, COMMAND_SECONDS * QC_SEC);
	if (qc_now() >= deadline)
		return qc_cannot(err,
				 "the %s command still ran after %d s; start a daemon in the background",
				 option, COMMAND_SECONDS);
	if (child.status)
		return qc_cannot(err,
				 "the %s command ended with status %d; make it work by itself first",
				 option, child.status);
	return 0;
}

static int switch_off(const json_t *undo, struct qc_error *err)
{
	const char *module = qc_json_text(undo, "module"),
		   *directory = qc_json_text(undo, "directory");
	u64 ours = qc_json_int(undo, "instance");

	/* After a kill, the user may have loaded it anew for their own ends. */
	if (*module && ours && ours != qc_module_instance(module))
		return 0;
	if (*module)
		return qc_module_unload(module, err);
	return run_command("--off", access(directory, X_OK) ? "/" : directory,
			   qc_json_text(undo, "command"), err);
}

/* A command is halfway from just before it starts until just after it ends. */
static int journal(json_t *undo, bool halfway, struct qc_error *err)
{
	if (json_object_get(undo, "command"))
		qc_json_put(undo, "halfway", json_boolean(halfway));
	else if (!qc_json_int(undo, "instance"))
		qc_json_put(undo, "instance",
			    qc_json_u64(qc_module_instance(qc_json_text(undo, "module"))));
	return qc_journal_set("toggle", json_incref(undo), err);
}

/*
 * After a command that stopped halfway, the thing may be off already, and --off
 * may fail for that reason on every later run.
 */
int qc_toggle_undo(json_t *undo, struct qc_error *err)
{
	bool may_be_off = json_is_true(json_object_get(undo, "halfway"));
	struct qc_error ignored;

	journal(undo, true, &ignored);
	if (!switch_off(undo, may_be_off ? &ignored : err) || may_be_off)
		return qc_journal_set("toggle", json_null(), err);
	journal(undo, false, &ignored);
	return -1;
}

/* NULL if JSON cannot hold it. */
static json_t *undoing(const struct qc_toggle *toggle)
{
	char directory[PATH_MAX];

	if (toggle->file)
		return json_pack("{ss}", "module", toggle->name);
	return json_pack("{ss ss}", "command", toggle->off, "directory",
			 getcwd(directory, sizeof(directory)) ?: "/");
}

static int load(const struct qc_toggle *toggle, struct qc_error *err)
{
	int log = qc_log_open();
	int ret = qc_module_load(toggle->file, toggle->parameters, err);

	qc_log_close(log, toggle->name, ret, err);
	return ret;
}

/*
 * A command that failed may have done a part of its work, or none. A module
 * that would not load is not ours to unload.
 */
static int switch_on(const struct qc_toggle *toggle, json_t *undo, struct qc_error *err)
{
	struct qc_error ignored;

	if (journal(undo, true, err))
		return -1;
	if (!(toggle->file ? load(toggle, err) : run_command("--on", ".", toggle->on, err)))
		return journal(undo, false, err);
	if (!toggle->file)
		switch_off(undo, &ignored);
	qc_journal_set("toggle", json_null(), &ignored);
	return -1;
}

int qc_toggle_set(struct qc_toggle *toggle, bool on, struct qc_error *err)
{
	json_t *undo;
	int ret;

	if (on == toggle->is_on)
		return 0;
	undo = undoing(toggle);
	if (!undo)
		return qc_bad_input(
			err,
			"the --off command or this directory's name is not UTF-8; call a script, from another directory");
	ret = on ? switch_on(toggle, undo, err) : qc_toggle_undo(undo, err);
	json_decref(undo);
	if (!ret)
		toggle->is_on = on;
	return ret;
}
