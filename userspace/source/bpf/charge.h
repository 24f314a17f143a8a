/* SPDX-License-Identifier: GPL-2.0 */
/* Adding a poll to its tally. A part of polls.bpf.c. */
#ifndef QC_SOURCE_BPF_CHARGE_H
#define QC_SOURCE_BPF_CHARGE_H

#include "source/bpf/place.h"

#define RPS_CHECK_NS 10000000

u64 rate; /* cycles per nanosecond, shifted by QC_RATE_SHIFT */

/* The tool sets how many. */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(map_flags, BPF_F_MMAPABLE);
	__type(key, u32);
	__type(value, struct qc_poll_tally);
} tallies SEC(".maps");

/* A stretch of one CPU's time. */
struct span {
	u64 ns;
	u64 probe_ns; /* a part of it */
	s64 function_ns;
	u64 calls;
};

struct poll {
	struct span span;
	u32 tally;
	u32 work;
	u32 weight; /* how many polls it stands for */
	bool mixed; /* its span holds another NAPI's work, or lacks its own */
};

/* A NAPI that has completed may be polled on another CPU before we are done. */
#define add(counter, amount) ((void)__sync_fetch_and_add(&(counter), amount))

static __always_inline u64 cycles(u64 ns)
{
	return ns * rate >> QC_RATE_SHIFT;
}

static __always_inline void hist_add(struct qc_hist *hist, u64 value, u64 weight)
{
	u64 index = qc_hist_index(value);

	/* The verifier must see the bound on the very register that is used. */
	barrier_var(index);
	if (index < QC_HIST_BUCKETS)
		add(hist->bucket[index], weight);
}

static __always_inline struct qc_poll_tally *find_tally(u32 index)
{
	return bpf_map_lookup_elem(&tallies, &index);
}

/* For every poll, timed or not. */
static __always_inline void count(u32 index, u32 work, bool outside)
{
	struct qc_poll_tally *tally = find_tally(index);

	if (!tally)
		return;
	if (outside) {
		if (work)
			add(tally->count[QC_OUTSIDE_WORK], work);
	} else if (work) {
		add(tally->count[QC_ALL_POLLS], 1);
		add(tally->count[QC_ALL_WORK], work);
	} else {
		add(tally->count[QC_ALL_EMPTY_POLLS], 1);
	}
}

static __always_inline void charge_busy(struct qc_poll_tally *tally, const struct poll *poll,
					u64 busy)
{
	const struct span *span = &poll->span;
	u64 weight = poll->weight, function;

	add(tally->count[QC_TIMED_WORK], poll->work * weight);
	add(tally->count[QC_TIMED_CYCLES], busy * weight);
	add(tally->count[QC_TIMED_PROBE], (cycles(span->ns) - busy) * weight);
	hist_add(&tally->cost, busy / poll->work, poll->work * weight);
	hist_add(&tally->batch, poll->work, weight);
	if (tally->rps)
		add(tally->count[QC_TIMED_RPS_POLLS], weight);
	if (!span->calls)
		return;
	function = cycles(qc_clamp(span->function_ns, span->ns));
	add(tally->count[QC_TIMED_FUNCTION], (qc_clamp((s64)function, busy) ?: 1) * weight);
}

static __noinline void charge(const struct poll *poll)
{
	u64 busy = cycles(qc_sub(poll->span.ns, poll->span.probe_ns));
	struct qc_poll_tally *tally = find_tally(poll->tally);
	u64 weight = poll->weight;

	if (!tally)
		return;
	if (poll->mixed) {
		add(tally->count[QC_MIXED_WORK], poll->work * weight);
		tally = find_tally(QC_TALLY_UNATTRIBUTED);
		if (tally)
			add(tally->count[QC_TIMED_CYCLES], busy * weight);
	} else if (poll->work) {
		charge_busy(tally, poll, busy);
	} else {
		add(tally->count[QC_TIMED_EMPTY_CYCLES], busy * weight);
	}
}

/* Where and when a queue's poll ran. */
static __always_inline void note(const struct poll *poll, struct napi_struct *napi, u64 end)
{
	struct qc_poll_tally *tally = find_tally(poll->tally);

	if (!tally || poll->tally < QC_TALLY_QUEUES || !poll->work)
		return;
	tally->cpu = bpf_get_smp_processor_id();
	tally->start_ns = end - poll->span.ns;
	tally->end_ns = end;
	if (end - tally->rps_checked_ns < RPS_CHECK_NS)
		return;
	tally->rps_checked_ns = end;
	tally->rps = has_rps(napi->dev, poll->tally - QC_TALLY_QUEUES);
}

#endif /* QC_SOURCE_BPF_CHARGE_H */
