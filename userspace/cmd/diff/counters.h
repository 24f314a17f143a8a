/* SPDX-License-Identifier: GPL-2.0 */
#ifndef QC_CMD_DIFF_COUNTERS_H
#define QC_CMD_DIFF_COUNTERS_H

#include "cli/command.h"
#include "source/text/transcript.h"

/*
 * What @text has counters of: a NIC, else an interface, else a machine. It is
 * QC_NR_TEXT_PARTS if there is nothing to subtract.
 */
enum qc_text_part main_part(const struct qc_transcript *text);

/* qcycles diff, for an earlier and a later reading of the same ports. It changes @a. */
int diff_counters(const struct arguments *args, struct qc_transcript *a,
		  const struct qc_transcript *b, struct qc_error *err);

#endif /* QC_CMD_DIFF_COUNTERS_H */
