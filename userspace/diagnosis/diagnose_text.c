// SPDX-License-Identifier: GPL-2.0
/* Diagnosing pasted text: each port, and then each of the machine's tables. */
#include <stdlib.h>

#include "diagnosis/rules.h"
#include "source/text/ports.h"

/* More interfaces than this are not listed one by one. */
#define MAX_LINKS_TOLD 4

struct inquiry {
	struct qc_findings *findings;
	const struct qc_transcript *transcript;
	struct qc_value lost[2]; /* in differences, and in totals */
};

static int examine(struct inquiry *q, const struct qc_pasted *pasted, bool of_port,
		   const struct qc_cpus *cpus)
{
	struct qc_case c = { .findings = q->findings,
			     .sum = &pasted->sum,
			     .pasted = pasted,
			     .of_port = of_port,
			     .of_machine = !of_port,
			     .cpus = cpus };
	struct qc_value *total = &q->lost[pasted->totals], lost;
	int ret = qc_case_prepare(&c);

	if (!ret) {
		qc_apply_rules(&c);
		lost = qc_case_lost(&c);
		if (lost.measured)
			*total = qc_value(total->n + lost.n);
	}
	qc_case_free(&c);
	return ret;
}

static void tell_series(const struct inquiry *q, const struct qc_text_series *series,
			const struct qc_pasted *pasted)
{
	const char *port = pasted->sum.port.name;
	const char *driver = pasted->sum.port.driver;
	char subject[3 * QC_NAME_SIZE], span[64] = "";

	if (series->kind != QC_TEXT_NIC)
		driver = "";
	snprintf(subject, sizeof(subject), "%s%s%s%s%s%s", qc_text_series_command(series),
		 *port ? " of " : "", port, *driver ? " (" : "", driver, *driver ? ")" : "");
	if (series->seconds > 0)
		snprintf(span, sizeof(span), ", %g s from first to last", series->seconds);
	if (series->kind >= QC_TEXT_MPSTAT || series->kind == QC_TEXT_SETTINGS)
		qc_remark(&q->findings->basis, "%s.", subject);
	else if (pasted->totals)
		qc_remark(&q->findings->basis, "%s: totals since the counters started%s.", subject,
			  series->rounded ? ", rounded by ip -h" : "");
	else
		qc_remark(&q->findings->basis, "%s: the difference of %lu readings%s.%s%s", subject,
			  series->readings, span,
			  series->wrapped ?
				  " A counter fell, and is taken to have wrapped at 32 bits." :
				  "",
			  series->reset ? " A counter was reset, so its rise is a lower bound." :
					  "");
}

static void tell_port(const struct inquiry *q, const struct qc_text_port *port,
		      const struct qc_pasted *pasted, unsigned int ports)
{
	const struct qc_text_series *link = port->of[QC_TEXT_LINK];

	if (port->of[QC_TEXT_NIC])
		tell_series(q, port->of[QC_TEXT_NIC], pasted);
	if (link && ports > MAX_LINKS_TOLD)
		qc_remark(&q->findings->basis, "%s of several ports.",
			  qc_text_series_command(link));
	else if (link && (pasted->totals || qc_has_rises(link)))
		tell_series(q, link, pasted);
	if (pasted->old_loss.n)
		qc_remark(&q->findings->basis,
			  "%s stands at %" PRIu64 ", but did not rise: that loss was earlier.",
			  pasted->old_loss.name, pasted->old_loss.n);
	if (port->of[QC_TEXT_SETTINGS])
		tell_series(q, port->of[QC_TEXT_SETTINGS], pasted);
}

static int examine_ports(struct inquiry *q, const struct qc_pasted *load, unsigned int load_machine)
{
	struct qc_pasted pasted = {};
	struct qc_text_ports ports;
	int ret = qc_find_ports(&ports, q->transcript);
	unsigned int i;

	for (i = 0; !ret && i < ports.count; i++) {
		const struct qc_text_port *port = &ports.port[i];

		ret = qc_fill_port(&pasted, port) ?:
						    examine(q, &pasted, true,
					    port->machine == load_machine ? &load->sum.cpus : NULL);
		tell_port(q, port, &pasted, ports.count);
		qc_pasted_free(&pasted);
	}
	free(ports.port);
	return ret;
}

/* mpstat comes first, as it shows the present and the others may not. */
static int examine_tables(struct inquiry *q)
{
	const struct qc_transcript *transcript = q->transcript;
	struct qc_pasted pasted = {};
	unsigned int kind, i;
	int ret = 0;

	for (kind = QC_NR_TEXT_KINDS; kind-- > QC_TEXT_INTERRUPTS;) {
		for (i = 0; !ret && i < transcript->count; i++) {
			const struct qc_text_series *series = &transcript->series[i];

			if (series->kind != kind)
				continue;
			ret = qc_fill_machine(&pasted, series) ?:
				      examine(q, &pasted, false, &pasted.sum.cpus);
			tell_series(q, series, &pasted);
			qc_pasted_free(&pasted);
		}
	}
	return ret;
}

/* A difference and a lifetime total do not add up to anything. */
static void conclude(const struct inquiry *q)
{
	struct qc_findings *findings = q->findings;
	struct qc_value lost = q->lost[!q->lost[0].measured];

	if (q->lost[0].measured && q->lost[1].n)
		qc_remark(&findings->basis,
			  "%" PRIu64
			  " more packets were lost in counters that were read only once. They are not in the sum.",
			  q->lost[1].n);
	if (lost.measured)
		findings->lost_packets = qc_value(findings->lost_packets.n + lost.n);
	else if (!findings->lost_packets.measured)
		findings->lost_packets = qc_no_value("the text has no counter of lost packets");
	if (!q->transcript->latest[QC_TEXT_NIC] && !q->transcript->latest[QC_TEXT_LINK])
		qc_remark(&findings->missing, "For what the NIC lost: %s",
			  q->transcript->latest[QC_TEXT_MBUFS] ||
					  q->transcript->latest[QC_TEXT_VMSTAT] ?
				  "sysctl dev.bce; sleep 10; sysctl dev.bce" :
				  "ethtool -S INTERFACE; sleep 10; ethtool -S INTERFACE");
}

int qc_diagnose_text(struct qc_findings *findings, const struct qc_transcript *transcript,
		     struct qc_error *err)
{
	struct inquiry q = { .findings = findings, .transcript = transcript };
	unsigned int mpstat = transcript->latest[QC_TEXT_MPSTAT], i;
	unsigned int machine = 0;
	struct qc_pasted load = {};
	int ret = 0;

	if (mpstat) {
		machine = transcript->series[mpstat - 1].machine;
		ret = qc_fill_machine(&load, &transcript->series[mpstat - 1]);
	}
	for (i = 0; i < transcript->doubts.count; i++)
		qc_remark(&findings->missing, "%s", transcript->doubts.text[i]);
	if (!ret)
		ret = examine_ports(&q, &load, machine) ?: examine_tables(&q);
	qc_pasted_free(&load);
	conclude(&q);
	return ret ? qc_no_memory(err) : 0;
}
