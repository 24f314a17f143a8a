// SPDX-License-Identifier: GPL-2.0
/*
 * The probes along a packet's way. They only write events: match.c
 * joins those. A name's prefix says for which direction it is attached.
 * Tracepoints are used where there is one, as they are cheap to attach.
 */
#include "cmd/latency/bpf_events.h"
#include "cmd/latency/bpf_transmit.h"
#include "cmd/latency/bpf_threads.h"

SEC("tp_btf/irq_handler_entry")
int in_interrupt(void *ctx)
{
	struct qc_latency_cpu *cpu = hit();

	if (cpu)
		cpu->interrupt = bpf_ktime_get_ns();
	return 0;
}

SEC("tp_btf/irq_handler_exit")
int in_interrupt_end(void *ctx)
{
	struct qc_latency_cpu *cpu = hit();

	if (cpu)
		cpu->interrupt = 0;
	return 0;
}

SEC("fentry/napi_schedule_prep")
int BPF_PROG(in_schedule, struct napi_struct *napi)
{
	struct qc_latency_cpu *cpu = call(QC_FN_SCHEDULE);
	struct note *note;

	if (!cpu || room <= 0 || !fresh(cpu->interrupt) || napi->state & NAPIF_STATE_SCHED)
		return 0;
	note = note_of(cpu, NAPIS, napi);
	if (note)
		*note = (struct note){ .object = (u64)napi, .time = cpu->interrupt };
	return 0;
}

SEC("fentry/__napi_poll")
int BPF_PROG(in_poll, struct napi_struct *napi)
{
	struct qc_latency_cpu *cpu = call(QC_FN_POLL);
	struct note *note;

	if (!cpu || !opened)
		return 0;
	note = take_note(cpu, NAPIS, napi);
	cpu->poll_interrupt = note ? note->time : 0;
	/* A CPU's backlog has no device, and is not the driver's poll. */
	cpu->poll = napi->dev ? bpf_ktime_get_ns() : 0;
	return 0;
}

SEC("tp_btf/napi_poll")
int in_poll_end(void *ctx)
{
	struct qc_latency_cpu *cpu = hit();

	if (cpu)
		cpu->poll = 0;
	return 0;
}

/* GRO may yet merge it into another, without a trace. So this is only noted. */
static __always_inline int hand_over(const struct sk_buff *skb)
{
	struct qc_latency_cpu *cpu = hit();
	struct note *note;

	if (!cpu || !is_port(skb->dev))
		return 0;
	note = note_of(cpu, INCOMING, skb);
	if (note)
		*note = (struct note){ (u64)skb, room > 0 ? bpf_ktime_get_ns() : 0,
				       fresh(cpu->poll), cpu->poll_interrupt };
	return 0;
}

SEC("tp_btf/napi_gro_receive_entry")
int BPF_PROG(in_gro, const struct sk_buff *skb)
{
	return hand_over(skb);
}

SEC("tp_btf/napi_gro_frags_entry")
int BPF_PROG(in_gro_frags, const struct sk_buff *skb)
{
	return hand_over(skb);
}

SEC("tp_btf/netif_receive_skb_entry")
int BPF_PROG(in_direct, const struct sk_buff *skb)
{
	return hand_over(skb);
}

SEC("tp_btf/netif_receive_skb_list_entry")
int BPF_PROG(in_list, const struct sk_buff *skb)
{
	return hand_over(skb);
}

SEC("tp_btf/netif_rx_entry")
int BPF_PROG(in_backlog, const struct sk_buff *skb)
{
	return hand_over(skb);
}

/*
 * A driver records queue N as N + 1. veth records nothing: it picks its queue by
 * the number of the peer's, which stays in the skb. There, 0 says nothing either,
 * as frames from XDP have it on every queue.
 */
static __always_inline u16 rx_queue(const struct sk_buff *skb)
{
	u32 queues = skb->dev->real_num_rx_queues;
	u16 mapping = skb->queue_mapping;

	if (mapping && !is_veth)
		return mapping - 1;
	if (mapping && mapping < queues)
		return mapping;
	return queues == 1 ? 0 : QC_NO_QUEUE;
}

SEC("tp_btf/netif_receive_skb")
int BPF_PROG(both_receive, const struct sk_buff *skb)
{
	struct qc_latency_cpu *cpu = hit();
	struct qc_packet packet = {};
	struct qc_latency_event *event;
	struct note *note;

	if (!cpu)
		return 0;
	if (!is_port(skb->dev)) {
		if (is_followed(skb))
			submit(begin(QC_EV_PASSED, skb));
		return 0;
	}
	/* One without a note came before the window, which cut its wait short. */
	note = take_note(cpu, INCOMING, skb);
	if (!note || !admit(&packet, skb, BPF_CORE_READ(skb, data))) {
		if (unfollow(skb))
			submit(begin(QC_EV_REUSED, skb));
		return 0;
	}
	event = begin(QC_EV_RECEIVED, skb);
	if (!event)
		return 0;
	event->packet = packet;
	event->packet.length += ETH_HLEN;
	event->queue = rx_queue(skb);
	event->handed = note->time;
	event->poll = note->poll;
	event->interrupt = note->poll ? note->interrupt : 0;
	submit(event);
	return 0;
}

/* A packet socket, or one of several in a group, gets a clone. */
static __always_inline int readable(const struct sock *sk)
{
	struct sk_buff *skb = sk->sk_receive_queue.prev;
	struct qc_latency_event *event;

	if (sk->sk_type == SOCK_STREAM || !sk->sk_receive_queue.qlen)
		return 0;
	if (!is_followed(skb) && !(room >= 0 && (u32)skb->skb_iif == ifindex &&
				   BPF_CORE_READ_BITFIELD_PROBED(skb, cloned) && follow(skb)))
		return 0;
	event = begin(QC_EV_ENQUEUED, skb);
	if (event)
		event->yes = sk->sk_type == SOCK_DGRAM && sk->sk_protocol == IPPROTO_UDP;
	submit(event);
	return 0;
}

/* Since Linux 6.3. Before it, the next one stands in. */
SEC("tp_btf/sk_data_ready")
int BPF_PROG(in_data_ready, const struct sock *sk)
{
	return hit() ? readable(sk) : 0;
}

SEC("fentry/sock_def_readable")
int BPF_PROG(in_readable, const struct sock *sk)
{
	return call(QC_FN_READABLE) && opened ? readable(sk) : 0;
}

/* TCP may merge the skb into another, so from here its bytes are followed. */
SEC("tp_btf/tcp_probe")
int BPF_PROG(in_segment, const struct sock *sk, const struct sk_buff *skb)
{
	const struct tcp_skb_cb *control = (const void *)skb->cb;
	struct qc_latency_event *event;

	if (!hit() || !unfollow(skb) || !follow(sk))
		return 0;
	event = begin(QC_EV_SEGMENT, skb);
	if (!event)
		return 0;
	event->socket = (u64)sk;
	/* A FIN takes a number, but nobody copies it. */
	event->sequence = BPF_CORE_READ(control, end_seq) -
			  (BPF_CORE_READ(control, tcp_flags) & TCPHDR_FIN);
	event->yes = event->sequence != BPF_CORE_READ(control, seq) &&
		     (int)(event->sequence - BPF_CORE_READ((struct tcp_sock *)sk, rcv_nxt)) > 0;
	submit(event);
	return 0;
}

static __always_inline void add_reader(struct qc_latency_event *event)
{
	struct thread *thread = this_thread();

	if (!thread)
		return;
	thread->has_read = true;
	event->yes = is_receiving();
	add_thread(event, thread);
}

SEC("tp_btf/tcp_rcv_space_adjust")
int BPF_PROG(in_copied, const struct sock *sk)
{
	struct qc_latency_event *event;

	if (!hit() || !is_followed(sk))
		return 0;
	event = begin(QC_EV_COPIED, NULL);
	if (!event)
		return 0;
	event->socket = (u64)sk;
	event->sequence = BPF_CORE_READ((struct tcp_sock *)sk, copied_seq);
	add_reader(event);
	submit(event);
	return 0;
}

SEC("tp_btf/tcp_destroy_sock")
int BPF_PROG(in_closed, const struct sock *sk)
{
	struct qc_latency_event *event;

	if (!hit() || !unfollow(sk))
		return 0;
	event = begin(QC_EV_CLOSED, NULL);
	if (event)
		event->socket = (u64)sk;
	submit(event);
	return 0;
}

static __always_inline int consume(struct qc_latency_cpu *cpu, const struct sk_buff *skb)
{
	struct qc_latency_event *event;

	if (!cpu || !unfollow(skb))
		return 0;
	event = begin(QC_EV_CONSUMED, skb);
	if (event && !in_softirq(cpu))
		add_reader(event);
	submit(event);
	return 0;
}

SEC("tp_btf/consume_skb")
int BPF_PROG(both_consume, const struct sk_buff *skb)
{
	return consume(hit(), skb);
}

/* Only for kernels on which UDP puts off freeing what was read. */
SEC("fentry/skb_consume_udp")
int BPF_PROG(in_consume_udp, void *sk, const struct sk_buff *skb)
{
	return consume(call(QC_FN_CONSUME_UDP), skb);
}

SEC("tp_btf/kfree_skb")
int BPF_PROG(both_drop, const struct sk_buff *skb)
{
	if (hit() && unfollow(skb))
		submit(begin(QC_EV_DROPPED, skb));
	return 0;
}

char LICENSE[] SEC("license") = "GPL";
