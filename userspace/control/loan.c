// SPDX-License-Identifier: GPL-2.0
#include <qcycles/ring.h>
#include <unistd.h>

#include "control/capmod.h"
#include "control/journal.h"
#include "control/loan.h"

#define SYSFS "/sys/module/capmod"

static bool is_loaded(void)
{
	return qc_file_exists(SYSFS);
}

static bool has_parameter(const char *name, const char *wanted)
{
	char value[PATH_MAX];

	qc_file_read(QC_PATH(SYSFS "/parameters/%s", name), value,
		     sizeof(value));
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
		lacks = qc_phrase("path=%s", terms->path);
	if (lacks)
		return qc_cannot(
			err,
			"capmod is already loaded, without %s; run: rmmod capmod",
			lacks);
	return 0;
}

static int load(const struct qc_loan_terms *terms, struct qc_error *err)
{
	char file[PATH_MAX], dev[PATH_MAX] = "dev=";
	const char *const parameters[] = { dev, NULL };
	const char *const *name;

	if (!*terms->interfaces)
		return qc_bad_input(
			err, "no interface is given; name one, as in: -i eth2");
	for (name = terms->interfaces; *name; name++) {
		if (strpbrk(*name, "\","))
			return qc_bad_input(
				err,
				"'%s' cannot be a module parameter; rename the interface",
				*name);
		qc_path(dev, "%s",
			QC_PATH("%s%s%s", dev, *name, name[1] ? "," : ""));
	}
	return qc_capmod_find(file, err) ?:
					   qc_capmod_load(file, parameters, err);
}

static void unload_after_kill(void *data)
{
	const struct qc_loan *loan = data;
	struct qc_error err;

	if (loan->loaded && qc_capmod_unload(&err))
		fprintf(stderr, "qcycles: %s\n", err.text);
}

static int start_guard(struct qc_loan *loan, struct qc_error *err)
{
	return qc_capture_guard_start(&loan->guard, unload_after_kill, loan,
				      err);
}

/*
 * The guard inherits the machine's lock if capmod is ours, and so holds it
 * until that is unloaded. It starts first, to leave no moment unguarded.
 */
int qc_loan_begin(struct qc_loan *loan, const struct qc_loan_terms *terms,
		  struct qc_error *err)
{
	int lock = qc_journal_lock(err), ret;

	if (lock < 0)
		return -1;
	ret = qc_journal_exists() ? qc_journal_restore(err) : 0;
	if (ret || is_loaded()) {
		close(lock);
		return ret				?:
			       check_loaded(terms, err) ?:
							  start_guard(loan, err);
	}
	loan->loaded = true;
	ret = start_guard(loan, err) ?: load(terms, err);
	close(lock);
	return ret;
}

u32 qc_loan_reader_flags(const struct qc_loan *loan,
			 const struct qc_loan_terms *terms)
{
	bool driver = terms->path && !strcmp(terms->path, "driver");

	if (!loan->loaded || !(driver || terms->exclusive))
		return 0;
	return (driver ? QC_RING_TAKE_DRIVER : 0) |
	       (terms->exclusive ? QC_RING_TAKE_EXCLUSIVE : 0) |
	       (terms->force ? QC_RING_FORCE : 0);
}

int qc_loan_end(struct qc_loan *loan, struct qc_error *err)
{
	int ret = loan->loaded ? qc_capmod_unload(err) : 0;

	qc_capture_guard_end(&loan->guard);
	return ret;
}
