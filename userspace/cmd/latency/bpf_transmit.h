/* SPDX-License-Identifier: GPL-2.0 */
/* The probes on the way out. A part of latency.bpf.c. */
#ifndef QC_CMD_LATENCY_BPF_TRANSMIT_H
#define QC_CMD_LATENCY_BPF_TRANSMIT_H

#include "cmd/latency/bpf_events.h"

static __always_inline int output(enum qc_probed function, const struct sk_buff *skb)
{
	struct qc_latency_cpu *cpu = call(function);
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

static __always_inline void add_sender(struct qc_latency_event *event, struct qc_latency_cpu *cpu,
				       const struct sk_buff *skb)
{
	struct note *note = take_note(cpu, OUTGOING, skb);
	struct thread *thread = this_thread();

	event->socket = (u64)skb->sk;
	if (note && event->packet.protocol)
		event->output = note->time;
	if (thread && skb->sk && !in_softirq(cpu) && thread->sends && fresh(thread->called))
		add_thread(event, thread);
}

SEC("tp_btf/net_dev_queue")
int BPF_PROG(both_queue, const struct sk_buff *skb)
{
	struct qc_latency_cpu *cpu = hit();
	struct qc_packet packet = {};
	struct qc_latency_event *event;

	if (!cpu)
		return 0;
	if (!outgoing || room <= 0 || !is_port(skb->dev) ||
	    !admit(&packet, skb, BPF_CORE_READ(skb, head) + skb->network_header)) {
		if (unfollow(skb))
			submit(begin(QC_EV_FORWARDED, skb));
		return 0;
	}
	event = begin(QC_EV_SENT, skb);
	if (!event)
		return 0;
	event->packet = packet;
	event->queue = skb->queue_mapping;
	add_sender(event, cpu, skb);
	submit(event);
	return 0;
}

SEC("tp_btf/net_dev_start_xmit")
int BPF_PROG(out_start, const struct sk_buff *skb)
{
	if (hit() && is_followed(skb))
		submit(begin(QC_EV_STARTED, skb));
	return 0;
}

/* The skb may be freed by now, so only its address is used. */
SEC("tp_btf/net_dev_xmit")
int BPF_PROG(out_posted, const struct sk_buff *skb, int result)
{
	struct qc_latency_event *event;

	if (!hit() || !is_followed(skb))
		return 0;
	event = begin(result == NETDEV_TX_BUSY ? QC_EV_REFUSED : QC_EV_POSTED, NULL);
	if (event)
		event->skb = (u64)skb;
	submit(event);
	return 0;
}

#endif /* QC_CMD_LATENCY_BPF_TRANSMIT_H */
