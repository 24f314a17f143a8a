// SPDX-License-Identifier: GPL-2.0
#include <qcycles/ring.h>

#include "cmd/capture/capmod.h"
#include "control/capmod.h"

#define SYSFS "/sys/module/capmod"

static bool has_parameter(const char *name, const char *wanted)
{
	char value[PATH_MAX];

	qc_file_read(QC_PATH(SYSFS "/parameters/%s", name), value, sizeof(value));
	return !strcmp(value, wanted);
}

/* Someone else loaded it, so it is never replaced. */
static int check_loaded(const struct qc_loan_terms *terms, struct qc_error *err)
{
	const char *lacks = NULL;

	if (terms->exclusive && !has_parameter("exclusive", "Y") &&
	    !has_parameter("path", "driver"))
		lacks = "exclusive=1";
	if (terms->path && !has_parameter("path", terms->path))
		lacks = qc_intern("path=%s", terms->path);
	if (lacks)
		return qc_cannot(err, "capmod is already loaded, without %s; run: rmmod capmod",
				 lacks);
	return 0;
}

static int name_interfaces(char dev[PATH_MAX], const char *const *name, struct qc_error *err)
{
	if (!*name)
		return qc_bad_input(err, "no interface is given; name one, as in: -i eth2");
	for (qc_path(dev, "dev="); *name; name++) {
		if (strpbrk(*name, "\","))
			return qc_bad_input(err,
					    "'%s' cannot be a module parameter; rename the interface",
					    *name);
		qc_path(dev, "%s", QC_PATH("%s%s%s", dev, *name, name[1] ? "," : ""));
	}
	return 0;
}

static void restore_after_kill(void *data)
{
	struct qc_loan *loan = data;
	struct qc_error err;

	if (loan->loaded && qc_change_restore(&loan->change, &err))
		loan->change.say("%s", err.text);
}

static int start_guard(struct qc_loan *loan, struct qc_error *err)
{
	return qc_capture_guard_start(&loan->guard, restore_after_kill, loan, err);
}

/*
 * The guard inherits the machine's lock, and so holds it until capmod is
 * unloaded. It starts first, to leave no moment unguarded.
 */
static int load(struct qc_loan *loan, const struct qc_loan_terms *terms, struct qc_error *err)
{
	char file[PATH_MAX], dev[PATH_MAX];
	const char *const parameters[] = { dev, NULL };
	const struct qc_change_plan plan = { .capmod = file };

	if (name_interfaces(dev, terms->interfaces, err) || qc_capmod_find(file, err) ||
	    qc_change_save(&loan->change, &plan, err))
		return -1;
	loan->loaded = true;
	return start_guard(loan, err) ?: qc_change_load_capmod(file, parameters, err);
}

int qc_loan_begin(struct qc_loan *loan, const struct qc_loan_terms *terms, struct qc_error *err)
{
	int ret;

	if (qc_change_begin(&loan->change, false, err))
		return -1;
	if (qc_capmod_is_loaded()) {
		qc_change_end(&loan->change);
		return check_loaded(terms, err) ?: start_guard(loan, err);
	}
	ret = load(loan, terms, err);
	if (!loan->loaded)
		qc_change_end(&loan->change);
	return ret;
}

u32 qc_loan_reader_flags(const struct qc_loan *loan, const struct qc_loan_terms *terms)
{
	bool driver = terms->path && !strcmp(terms->path, "driver");

	if (!loan->loaded || !(driver || terms->exclusive))
		return 0;
	return (driver ? QC_RING_TAKE_DRIVER : 0) |
	       (terms->exclusive ? QC_RING_TAKE_EXCLUSIVE : 0) | (terms->force ? QC_RING_FORCE : 0);
}

int qc_loan_end(struct qc_loan *loan, struct qc_error *err)
{
	int ret = loan->loaded ? qc_change_restore(&loan->change, err) : 0;

	qc_capture_guard_end(&loan->guard);
	if (loan->loaded)
		qc_change_end(&loan->change);
	return ret;
}
