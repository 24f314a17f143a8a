/* SPDX-License-Identifier: GPL-2.0 */
/* What a diagnosis concludes: findings in rank order, and what it could not see. */
#ifndef QC_DIAGNOSIS_FINDING_H
#define QC_DIAGNOSIS_FINDING_H

#include "base/json.h"
#include "base/remarks.h"
#include "record/snapshot.h"

/*
 * Causes come before the losses that they lead to, and that is the rank among
 * findings that are equally sure. Users script against the names in finding.c.
 */
enum qc_finding_id {
	QC_FIND_ALLOC_FAILED,
	QC_FIND_QUEUE_STALLED,
	QC_FIND_PLATFORM_LIMIT,
	QC_FIND_SHARED_STATE,
	QC_FIND_SLOW_HANDLER,
	QC_FIND_IRQ_IMBALANCE,
	QC_FIND_HASH_FIELDS,
	QC_FIND_QUEUE_IMBALANCE,
	QC_FIND_SINGLE_QUEUE,
	QC_FIND_SMALL_BATCHES,
	QC_FIND_PCIE_LIMIT,
	QC_FIND_RING_FULL,
	QC_FIND_NIC_BUFFER_FULL,
	QC_FIND_BACKLOG_FULL,
	QC_FIND_SOCKET_FULL,
	QC_FIND_WIRE_ERRORS,
	QC_FIND_NIC_DROPS,
	QC_FIND_PAUSE_FRAMES,
	QC_FIND_CACHE_BOUND,
	QC_FIND_NUMA_REMOTE,
	QC_FIND_EXTRA_TAP,
	QC_FIND_IOMMU_COST,
	QC_FIND_SOFTIRQ_SATURATED,
	QC_FIND_BUDGET_SQUEEZED,
	QC_FIND_FLOW_STEERING,
	QC_FIND_POWER_SAVING,
	QC_FIND_STACK_DROPS,
	QC_FIND_COUNTER_ARTEFACT,
	QC_NR_FINDING_IDS,
};

enum qc_certainty {
	QC_CERTAIN, /* counted or measured */
	QC_LIKELY, /* inferred, and little else would explain the figures */
	QC_POSSIBLE, /* it fits the figures; the command given tells */
	QC_NR_CERTAINTIES,
};

#define QC_FINDING_TEXT 768
#define QC_MAX_FINDINGS 64

/**
 * struct qc_finding - its texts are clean, but hold users' names: escape them
 * @id: what was found
 * @certainty: how sure it is
 * @lost: the packets, if it is a loss; losses rank among themselves by size
 * @port: where, or "" for the machine or a port without a name
 * @evidence: in figures
 * @fix: the command that fixes or confirms it
 */
struct qc_finding {
	enum qc_finding_id id;
	enum qc_certainty certainty;
	u64 lost;
	char port[QC_NAME_SIZE];
	char evidence[QC_FINDING_TEXT];
	char fix[QC_FINDING_TEXT];
};

/**
 * struct qc_findings - starts zeroed, and needs no freeing
 * @finding: in rank order, and a spare for one that did not fit
 * @count: how many
 * @lost_packets: the sum of the loss counters that the input shows
 * @environment: one of qc_environment_names, or NULL if the input does not say
 * @basis: what the figures come from
 * @missing: what the input cannot tell, and what to run for it
 */
struct qc_findings {
	struct qc_finding finding[QC_MAX_FINDINGS + 1];
	unsigned int count;
	struct qc_value lost_packets;
	const char *environment;
	struct qc_remarks basis;
	struct qc_remarks missing;
};

const char *qc_finding_name(enum qc_finding_id id); /* "ring-full" */
const char *qc_finding_title(enum qc_finding_id id); /* the same in words */
const char *qc_certainty_name(enum qc_certainty certainty);

/*
 * Puts a finding in its place in the ranking, and returns it to be given its
 * texts. It is never NULL: when the list is full, the lowest rank gives way.
 */
struct qc_finding *qc_findings_add(struct qc_findings *findings, enum qc_finding_id id,
				   enum qc_certainty certainty, const char *port);
struct qc_finding *qc_findings_add_loss(struct qc_findings *findings, enum qc_finding_id id,
					enum qc_certainty certainty, const char *port, u64 lost);

/* Each appends to its text. */
qc_printf(2, 3) void qc_finding_evidence(struct qc_finding *finding, const char *format, ...);
qc_printf(2, 3) void qc_finding_fix(struct qc_finding *finding, const char *format, ...);

/* Whether @a ranks before @b. */
bool qc_finding_precedes(const struct qc_finding *a, const struct qc_finding *b);

/* Just the array of findings. */
json_t *qc_finding_list_json(const struct qc_findings *findings);

/* Adds the keys "findings" and "missing" to @json. */
void qc_put_findings(json_t *json, const struct qc_findings *findings);

/* All of doctor's --json. */
json_t *qc_findings_json(const struct qc_findings *findings);

#endif /* QC_DIAGNOSIS_FINDING_H */
