// SPDX-License-Identifier: GPL-2.0
/* The border between a driver and the stack: all that is the "stack" stage. */
#include <linux/qcycles/skb.h>

#include "compat.h"
#include "core.h"

static struct qc_probe_cost qc_skb_cost __read_mostly;

static noinline void qc_count_merged(struct qc_cpu *cpu, const struct sk_buff *skb)
{
	u8 spare[QC_HEADERS_LEN];
	struct qc_segments segs;
	const u8 *data;
	u32 caplen;

	data = qc_skb_data(skb, spare, &caplen);
	qc_skb_segments(skb, data, caplen, &segs);
	cpu->merged += segs.frames - 1;
	if (!(cpu->mode & QC_FULL))
		return;
	cpu->count[qc_size_counter(segs.header + segs.last)]++;
	cpu->count[qc_size_counter(segs.header + segs.payload)] += segs.frames - 1;
}

static noinline void qc_tap_skb(struct qc_cpu *cpu, struct sk_buff *skb)
{
	cpu->count[QC_TAP_SLOW] += !!(cpu->mode & QC_MEASURE);
	cpu->tap->skb(skb, cpu->sink);
	napi_consume_skb(skb, 1);
}

typedef gro_result_t qc_receive_fn(struct napi_struct *napi, struct sk_buff *skb);

static __always_inline void qc_receive(struct napi_struct *napi, struct sk_buff *skb,
				       qc_receive_fn *receive)
{
	struct qc_cpu *cpu = this_cpu_ptr(&qc_cpu);
	u32 mode = cpu->mode;

	if (mode & QC_MERGING && unlikely(qc_skb_merged(skb)))
		qc_count_merged(cpu, skb);
	else if (mode & QC_FULL)
		cpu->count[qc_size_counter(qc_skb_len(skb))]++;

	if (mode & QC_TAP) {
		qc_tap_skb(cpu, skb);
	} else if (mode & QC_SAMPLE) {
		u64 begin = qc_span_begin(&cpu->sample);

		receive(napi, skb);
		qc_span_end(&cpu->sample, begin, QC_STAGE_STACK, &qc_skb_cost);
	} else {
		receive(napi, skb);
	}
}

void __qc_gro_receive(struct napi_struct *napi, struct sk_buff *skb)
{
	qc_receive(napi, skb, napi_gro_receive);
}
EXPORT_SYMBOL_GPL(__qc_gro_receive);

static gro_result_t qc_receive_nothing(struct napi_struct *napi, struct sk_buff *skb)
{
	return GRO_CONSUMED;
}

static void qc_calibration_skb(void *no_skb)
{
	qc_receive(NULL, no_skb, qc_receive_nothing);
}

/* A driver enters the hook only to have the skb timed, so all of it is probe. */
void qc_calibrate_stack(void)
{
	local_bh_disable();
	qc_skb_cost = qc_cost;
	__this_cpu_write(qc_cpu.mode, QC_SAMPLE);
	qc_set_span_cost(&qc_skb_cost, qc_ticks_per_call(qc_calibration_skb, NULL));
	__this_cpu_write(qc_cpu.mode, 0);
	local_bh_enable();
}

/* Whether the core would keep young packets in GRO, given that it holds some. */
static bool qc_gro_keeps_young(struct napi_struct *napi, u32 packets, bool done)
{
	/* The rule of __napi_poll(), for a poll that will be repeated. */
	if (!done && !napi_prefer_busy_poll(napi))
		return HZ >= 1000;

	/* That of napi_complete_done(), which starts a timer for them. */
	return (packets || napi->defer_hard_irqs_count > 0) && qc_gro_timeout(napi);
}

static void qc_deliver(struct napi_struct *napi, u32 packets, bool done)
{
	/* A busy-polling socket gets the finished skbs, and GRO goes on. */
	if (qc_gro_holds(napi) && !test_bit(NAPI_STATE_IN_BUSY_POLL, &napi->state))
		qc_gro_flush(napi, qc_gro_keeps_young(napi, packets, done));

	if (!qc_gro_listed(napi))
		return;
	netif_receive_skb_list(&qc_gro_list(napi));
	INIT_LIST_HEAD(&qc_gro_list(napi));
	qc_gro_listed(napi) = 0;
}

/*
 * NAPI delivers the last skbs of a poll in napi_complete_done(), or after the
 * poll has returned. That is this queue's work, but a timestamp after it would race
 * with the queue's next owner. So do here just what NAPI is about to do.
 */
void qc_flush(struct napi_struct *napi, struct qc_cpu *cpu, bool done)
{
	u64 begin;

	if (likely(!(cpu->mode & QC_SAMPLE))) {
		qc_deliver(napi, cpu->packets, done);
		return;
	}
	begin = qc_span_begin(&cpu->sample);
	qc_deliver(napi, cpu->packets, done);
	qc_span_end(&cpu->sample, begin, QC_STAGE_STACK, &qc_cost);
}
