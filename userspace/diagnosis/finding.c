// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>

#include "diagnosis/finding.h"
#include "record/recording.h"

static const struct {
	const char *name;
	const char *title;
} kinds[QC_NR_FINDING_IDS] = {
	[QC_FIND_ALLOC_FAILED] = { "alloc-failed", "buffers could not be allocated" },
	[QC_FIND_QUEUE_STALLED] = { "queue-stalled", "a ring is not being emptied" },
	[QC_FIND_PLATFORM_LIMIT] = { "platform-limit", "the host limits the traffic" },
	[QC_FIND_SHARED_STATE] = { "shared-state", "CPUs wait for each other" },
	[QC_FIND_SLOW_HANDLER] = { "slow-handler", "the handler takes most of the time" },
	[QC_FIND_IRQ_IMBALANCE] = { "irq-imbalance", "queues share a CPU" },
	[QC_FIND_HASH_FIELDS] = { "hash-fields", "the hash leaves out UDP ports" },
	[QC_FIND_QUEUE_IMBALANCE] = { "queue-imbalance", "one queue has most of the load" },
	[QC_FIND_SINGLE_QUEUE] = { "single-queue", "there is only one receive queue" },
	[QC_FIND_PCIE_LIMIT] = { "pcie-limit", "the PCIe link holds the NIC back" },
	[QC_FIND_RING_FULL] = { "ring-full", "a receive ring overflowed" },
	[QC_FIND_NIC_BUFFER_FULL] = { "nic-buffer-full", "the NIC's own buffer overflowed" },
	[QC_FIND_BACKLOG_FULL] = { "backlog-full", "a CPU's backlog overflowed" },
	[QC_FIND_SOCKET_FULL] = { "socket-full", "a reader does not keep up" },
	[QC_FIND_WIRE_ERRORS] = { "wire-errors", "frames arrive damaged" },
	[QC_FIND_NIC_DROPS] = { "nic-drops", "packets were lost, at an unknown place" },
	[QC_FIND_SOFTIRQ_SATURATED] = { "softirq-saturated", "a CPU is full of receive work" },
	[QC_FIND_PAUSE_FRAMES] = { "pause-frames", "the NIC tells the sender to wait" },
	[QC_FIND_SMALL_BATCHES] = { "small-batches", "too few packets share an interrupt" },
	[QC_FIND_CACHE_BOUND] = { "cache-bound", "packets miss the cache" },
	[QC_FIND_NUMA_REMOTE] = { "numa-remote", "queues run on another NUMA node" },
	[QC_FIND_EXTRA_TAP] = { "extra-tap", "another program sees every packet" },
	[QC_FIND_BUDGET_SQUEEZED] = { "budget-squeezed", "the softirq runs out of budget" },
	[QC_FIND_FLOW_STEERING] = { "flow-steering", "the NIC moves flows between queues" },
	[QC_FIND_IOMMU_COST] = { "iommu-cost", "every buffer is mapped through the IOMMU" },
	[QC_FIND_POWER_SAVING] = { "power-saving", "CPUs sleep deeply or run slowly" },
	[QC_FIND_STACK_DROPS] = { "stack-drops", "the stack has no use for some frames" },
	[QC_FIND_COUNTER_ARTEFACT] = { "counter-artefact", "a drop counter rises without loss" },
};

const char *qc_finding_name(enum qc_finding_id id)
{
	return kinds[id].name;
}

const char *qc_finding_title(enum qc_finding_id id)
{
	return kinds[id].title;
}

const char *qc_certainty_name(enum qc_certainty certainty)
{
	static const char *const names[QC_NR_CERTAINTIES] = {
		"certain",
		"likely",
		"possible",
	};

	return names[certainty];
}

/* A likely cause goes before its certain effect, but a guess goes last. */
static unsigned int rank(const struct qc_finding *finding)
{
	return (finding->lost ? QC_FIND_RING_FULL : finding->id) +
	       (finding->certainty == QC_POSSIBLE ? QC_NR_FINDING_IDS : 0);
}

bool qc_finding_precedes(const struct qc_finding *a, const struct qc_finding *b)
{
	return rank(a) != rank(b) ? rank(a) < rank(b) : a->lost > b->lost;
}

struct qc_finding *qc_findings_add_loss(struct qc_findings *findings, enum qc_finding_id id,
					enum qc_certainty certainty, const char *port, u64 lost)
{
	struct qc_finding finding = { .id = id, .certainty = certainty, .lost = lost };
	struct qc_finding *at = &findings->finding[findings->count];

	QC_TEXT_SET(finding.port, port);
	for (; at > findings->finding && qc_finding_precedes(&finding, at - 1); at--)
		*at = at[-1];
	*at = finding;
	if (findings->count < QC_MAX_FINDINGS)
		findings->count++;
	else
		qc_remark(&findings->missing, "Only the first %d findings are shown.",
			  QC_MAX_FINDINGS);
	return at;
}

struct qc_finding *qc_findings_add(struct qc_findings *findings, enum qc_finding_id id,
				   enum qc_certainty certainty, const char *port)
{
	return qc_findings_add_loss(findings, id, certainty, port, 0);
}

static qc_printf(2, 0) void append(char *text, const char *format, va_list args)
{
	size_t used = strlen(text);

	vsnprintf(text + used, QC_FINDING_TEXT - used, format, args);
	qc_text_clean(text);
}

void qc_finding_evidence(struct qc_finding *finding, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	append(finding->evidence, format, args);
	va_end(args);
}

void qc_finding_fix(struct qc_finding *finding, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	append(finding->fix, format, args);
	va_end(args);
}

static json_t *text_or_null(const char *text)
{
	return text && *text ? json_string(text) : json_null();
}

static json_t *finding_json(const struct qc_finding *finding)
{
	json_t *json = json_object();

	qc_json_put(json, "id", json_string(qc_finding_name(finding->id)));
	qc_json_put(json, "title", json_string(qc_finding_title(finding->id)));
	qc_json_put(json, "port", text_or_null(finding->port));
	qc_json_put(json, "certainty", json_string(qc_certainty_name(finding->certainty)));
	qc_json_put(json, "evidence", json_string(finding->evidence));
	qc_json_put(json, "fix", json_string(finding->fix));
	return json;
}

json_t *qc_finding_list_json(const struct qc_findings *findings)
{
	json_t *list = json_array();
	unsigned int i;

	for (i = 0; i < findings->count; i++)
		qc_json_append(list, finding_json(&findings->finding[i]));
	return list;
}

static json_t *remarks_json(const struct qc_remarks *remarks)
{
	json_t *list = json_array();
	unsigned int i;

	for (i = 0; i < remarks->count; i++)
		qc_json_append(list, json_string(remarks->text[i]));
	return list;
}

void qc_put_findings(json_t *json, const struct qc_findings *findings)
{
	qc_json_put(json, "findings", qc_finding_list_json(findings));
	qc_json_put(json, "missing", remarks_json(&findings->missing));
}

json_t *qc_findings_json(const struct qc_findings *findings)
{
	const struct qc_value *lost = &findings->lost_packets;
	json_t *json = json_object();

	qc_json_put(json, "format", json_integer(QC_FORMAT));
	qc_json_put(json, "environment", text_or_null(findings->environment));
	qc_json_put(json, "basis", remarks_json(&findings->basis));
	qc_json_put(json, "lost_packets", lost->measured ? qc_json_u64(lost->n) : json_null());
	qc_put_findings(json, findings);
	return json;
}
