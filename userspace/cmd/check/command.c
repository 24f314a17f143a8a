// SPDX-License-Identifier: GPL-2.0
#include "base/wait.h"
#include "cli/command.h"
#include "cmd/check/check.h"
#include "cmd/check/view.h"
#include "sys/machine.h"

/* The last two are the kernel's own, and show that the route works at all. */
#define USUAL_EVENTS "cache,tlb,cpu-clock,page-faults"

enum {
	OPT_EVENTS,
};

static int run_check(const struct arguments *args, struct qc_error *err)
{
	struct qc_checks checks = { .machine = *qc_this_machine() };
	const char *asked = args->option[OPT_EVENTS];
	struct qc_event_list events;

	if (qc_event_list_parse(&events, asked ?: USUAL_EVENTS, err))
		return -1;
	qc_catch_signals();
	qc_check_tsc(&checks);
	qc_check_system(&checks);
	qc_check_events(&checks, &events, asked ? QC_CHECK_FAILED : QC_CHECK_UNAVAILABLE);
	if (qc_view_checks(stdout, &checks, args->json, err))
		return -1;
	return qc_checks_with(&checks, QC_CHECK_FAILED) ? QC_FINDING : QC_DONE;
}

COMMAND(check) = {
	.name = "check",
	.operands = "",
	.summary = "Test what this machine can measure",
	.details =
		"Tests the TSC, permissions, BPF, the modules, and each event against a loop of\n"
		"known cost. It changes nothing. The status is 1 if a test failed.",
	.options = {
		[OPT_EVENTS] = { "events", 0, "LIST",
				 "test these events, and fail if one is unsupported" },
	},
	.run = run_check,
};
