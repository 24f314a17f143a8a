/* SPDX-License-Identifier: GPL-2.0 */
/* The probes on the way out. A part of latency.bpf.c. */
#ifndef QC_CMD_LATENCY_BPF_OUT_H
#define QC_CMD_LATENCY_BPF_OUT_H

#include "cmd/latency/bpf_mark.h"

static __always_inline int output(enum qc_probed function, const struct sk_buff *skb)
{
	struct qc_marks_cpu *cpu = call(function);
	struct note *note;

	if (!cpu || !opened)
		return 0;
	note = note_of(cpu, OUTGOING, skb);
	if (note)
		*note = (struct note){ .object = (u64)skb, .time = bpf_ktime_get_ns() };
	return 0;
}

SEC("fentry/ip_output")
int BPF_PROG(out_ip, void *net, void *sk, const struct sk_buff *skb)
{
	return output(QC_FN_IP_OUTPUT, skb);
}

SEC("fentry/ip6_output")
int BPF_PROG(out_ip6, void *net, void *sk, const struct sk_buff *skb)
{
	return output(QC_FN_IP6_OUTPUT, skb);
}

static __always_inline void add_sender(struct qc_mark *mark, struct qc_marks_cpu *cpu,
				       const struct sk_buff *skb)
{
	struct note *note = take_note(cpu, OUTGOING, skb);
	struct thread *thread = this_thread();

	mark->socket = (u64)skb->sk;
	if (note && mark->packet.protocol)
		mark->output = note->time;
	if (thread && skb->sk && !in_softirq(cpu) && thread->sends && fresh(thread->called))
		add_thread(mark, thread);
}

SEC("tp_btf/net_dev_queue")
int BPF_PROG(both_queue, const struct sk_buff *skb)
{
	struct qc_marks_cpu *cpu = hit();
	struct qc_packet packet = {};
	struct qc_mark *mark;

	if (!cpu)
		return 0;
	if (!outgoing || room <= 0 || !is_port(skb->dev) ||
	    !admit(&packet, skb, BPF_CORE_READ(skb, head) + skb->network_header)) {
		if (unfollow(skb))
			submit(begin(QC_MARK_FORWARDED, skb));
		return 0;
	}
	mark = begin(QC_MARK_SENT, skb);
	if (!mark)
		return 0;
	mark->packet = packet;
	mark->queue = skb->queue_mapping;
	add_sender(mark, cpu, skb);
	submit(mark);
	return 0;
}

SEC("tp_btf/net_dev_start_xmit")
int BPF_PROG(out_start, const struct sk_buff *skb)
{
	if (hit() && is_followed(skb))
		submit(begin(QC_MARK_STARTED, skb));
	return 0;
}

/* The skb may be freed by now, so only its address is used. */
SEC("tp_btf/net_dev_xmit")
int BPF_PROG(out_posted, const struct sk_buff *skb, int result)
{
	struct qc_mark *mark;

	if (!hit() || !is_followed(skb))
		return 0;
	mark = begin(result == NETDEV_TX_BUSY ? QC_MARK_REFUSED : QC_MARK_POSTED, NULL);
	if (mark)
		mark->skb = (u64)skb;
	submit(mark);
	return 0;
}

#endif /* QC_CMD_LATENCY_BPF_OUT_H */
