// SPDX-License-Identifier: GPL-2.0
/* What one pasted table says of a whole machine. */
#include "base/clock.h"
#include "source/text/format.h"
#include "source/text/ports.h"

void qc_fill_spread(struct qc_pasted *pasted, unsigned int cpu, u64 n)
{
	struct qc_spread *spread = &pasted->spread;

	spread->total += n;
	spread->cpus++;
	if (n > spread->top) {
		spread->top = n;
		spread->cpu = cpu;
	}
}

int qc_fill_machine_loss(struct qc_pasted *pasted, enum qc_place place, const char *name, u64 n)
{
	struct qc_loss loss = { .place = place, .n = qc_value(n), .machine_wide = true };

	QC_TEXT_SET(loss.name, name);
	pasted->sum.ledger.measured = true;
	return qc_ledger_insert(&pasted->sum.ledger, &loss) ? 0 : -1;
}

int qc_fill_machine(struct qc_pasted *pasted, const struct qc_text_series *series)
{
	pasted->sum.source = QC_SOURCE_COUNTERS;
	pasted->freebsd = series->kind->freebsd;
	pasted->totals = !qc_has_rises(series);
	if (!pasted->totals && series->seconds > 0 && series->seconds < 1e9)
		pasted->sum.clock_ns = (u64)(series->seconds * QC_SEC);
	return series->kind->fill ? series->kind->fill(pasted, series) : 0;
}
