// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "record/files/load.h"
#include "record/files/state.h"
#include "record/json/codec.h"

static const char *variable(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

/* "" if there is none. */
static char *find_directory(char path[PATH_MAX])
{
	const char *chosen = variable("QCYCLES_STATE_DIR");
	const char *xdg = variable("XDG_STATE_HOME"), *home = variable("HOME");

	if (chosen || !geteuid())
		return qc_path(path, "%s", chosen ?: "/var/lib/qcycles");
	if (xdg && *xdg == '/')
		return qc_path(path, "%s/qcycles", xdg);
	if (home)
		return qc_path(path, "%s/.local/state/qcycles", home);
	path[0] = '\0';
	return path;
}

int qc_state_path(char path[PATH_MAX], const char *name, struct qc_error *err)
{
	char directory[PATH_MAX];

	if (qc_make_directory(find_directory(directory)) || access(directory, W_OK | X_OK))
		return qc_cannot(
			err,
			"cannot use the state directory '%s': %m; set QCYCLES_STATE_DIR to one that you can write to",
			directory);
	qc_path(path, "%s/%s", directory, name);
	return 0;
}

int qc_state_save(const struct qc_row *row, struct qc_error *err)
{
	char path[PATH_MAX], name[2 * QC_NAME_SIZE], *at;

	if (row->saved || !row->figure[QC_FIG_CYCLES].measured)
		return 0;
	snprintf(name, sizeof(name), "%s-%s", qc_path_names[row->path], qc_row_handler(row));
	for (at = name; *at; at++)
		if (!isalnum((u8)*at))
			*at = '-';
	if (qc_state_path(path, QC_PATH("%s.json", name), err))
		return -1;
	return qc_json_save(path, qc_rows_json(row, 1), err);
}

static bool is_better(const struct qc_row *row, const struct qc_row *best, const char *handler)
{
	bool matches = !strcmp(row->handler, handler);

	if (best->absent)
		return true;
	if (matches != !strcmp(best->handler, handler))
		return matches;
	return row->time_ns > best->time_ns;
}

/* A file that does not open is passed over: the next run replaces it. */
static void consider(struct qc_row *best, const char *file, const char *handler)
{
	struct qc_rows rows = {};
	struct qc_error ignored;

	if (qc_rows_load(&rows, file, &ignored))
		return;
	if (rows.count == 1 && rows.row[0].path == best->path && !rows.row[0].absent &&
	    is_better(&rows.row[0], best, handler)) {
		qc_row_free(best);
		*best = rows.row[--rows.count];
	}
	qc_rows_free(&rows);
}

static void find_saved(struct qc_row *best, const char *handler)
{
	const char *pattern = QC_PATH("%s-*.json", qc_path_names[best->path]);
	char directory[PATH_MAX];
	DIR *listing = opendir(find_directory(directory));
	const struct dirent *entry;

	if (!listing)
		return;
	while ((entry = readdir(listing)))
		if (!fnmatch(pattern, entry->d_name, 0))
			consider(best, QC_PATH("%s/%s", directory, entry->d_name), handler);
	closedir(listing);
}

void qc_state_fill(struct qc_rows *rows, enum qc_path path, const char *handler, const char *why)
{
	struct qc_row row;

	if (qc_rows_find(rows, path))
		return;
	qc_row_absent(&row, path, why);
	find_saved(&row, handler);
	qc_rows_put(rows, &row);
}

void qc_state_complete(struct qc_rows *rows, const char *handler)
{
	const char *kernel = qc_intern("run: qcycles compare INTERFACE --handler %s", handler);

	qc_state_fill(rows, QC_PATH_DRIVER, handler, kernel);
	qc_state_fill(rows, QC_PATH_CAPMOD, handler, kernel);
	qc_state_fill(rows, QC_PATH_DPDK, handler,
		      qc_intern("run: dpdk-cap -- --handler %s", handler));
}
