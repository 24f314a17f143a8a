// SPDX-License-Identifier: GPL-2.0
#include "base/file.h"
#include "cmd/check/view.h"
#include "out/wrap.h"
#include "record/files/recording.h"
#include "record/json/codec.h"
#include "view/notes.h"

#define RESULT_WIDTH 13
#define ID_WIDTH 15
#define MARGIN (RESULT_WIDTH + ID_WIDTH)

/* Equal texts share an address. Seven events often lack the one same thing. */
static bool same_fix(const struct qc_check *a, const struct qc_check *b)
{
	return a->found == b->found && a->fix == b->fix;
}

static void print_check(FILE *out, const struct qc_check *check, bool repeat)
{
	fprintf(out, "%-*s%-*s", RESULT_WIDTH,
		check->result == QC_CHECK_FAILED ? "FAILED" : qc_check_result_names[check->result],
		ID_WIDTH, check->id);
	if (strlen(check->id) >= ID_WIDTH)
		fprintf(out, "\n%*s", MARGIN, "");
	qc_print_wrapped(out, repeat ? "the same" : check->found, MARGIN, MARGIN);
	if (!check->fix || repeat)
		return;
	fprintf(out, "%*s", MARGIN, "");
	qc_print_wrapped(out, QC_PATH("Fix: %s", check->fix), MARGIN, MARGIN);
}

static json_t *checks_json(const struct qc_checks *checks)
{
	json_t *list = json_array();
	unsigned int i;

	for (i = 0; i < checks->count; i++) {
		const struct qc_check *check = &checks->check[i];

		qc_json_append(list, json_pack("{ss,ss,ss,ss?}", "id", check->id, "result",
					       qc_check_result_names[check->result], "found",
					       check->found, "fix", check->fix));
	}
	return json_pack("{si,ss,so,si,so}", "format", QC_FORMAT, "environment",
			 qc_environment_names[checks->machine.environment], "machine",
			 qc_machine_json(&checks->machine), "failed",
			 qc_checks_with(checks, QC_CHECK_FAILED), "checks", list);
}

int qc_view_checks(FILE *out, const struct qc_checks *checks, bool json, struct qc_error *err)
{
	const struct qc_check *check = checks->check;
	unsigned int i;

	if (json)
		return qc_json_write(out, checks_json(checks), JSON_INDENT(2), err);
	qc_note_machine(out, "Environment: ", &checks->machine);
	fputc('\n', out);
	for (i = 0; i < checks->count; i++)
		print_check(out, &check[i],
			    i && check[i].fix && same_fix(&check[i], &check[i - 1]));
	fprintf(out, "\n%u ok, %u unavailable, %u failed\n", qc_checks_with(checks, QC_CHECK_OK),
		qc_checks_with(checks, QC_CHECK_UNAVAILABLE),
		qc_checks_with(checks, QC_CHECK_FAILED));
	return qc_flush(out, err);
}
