/* SPDX-License-Identifier: GPL-2.0 */
/* Choosing packets, and writing their events. A part of latency.bpf.c. */
#ifndef QC_CMD_LATENCY_BPF_EVENTS_H
#define QC_CMD_LATENCY_BPF_EVENTS_H

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

#include "cmd/latency/kernel_types.h"
#include "cmd/latency/events.h"

#define BUCKET_BITS 11
#define BUCKET_SIZE 4
#define THREADS 16384

const volatile u32 ifindex;
const volatile u32 netns;
const volatile u16 wanted_port;
const volatile bool outgoing;
const volatile bool is_veth;

u64 opened; /* when the window did, or 0. An older timestamp may lack its sequel */
s64 room = -1; /* for more packets; -1 once the window has closed */
bool overflowed; /* once an event is lost, those after it would mislead */

/* What a probe leaves for the next one. */
struct note {
	u64 object;
	u64 time;
	u64 poll;
	u64 interrupt;
};

/* A packet whose note is lost is in no figure, and a batch often has two with one hash. */
struct bucket {
	struct note note[BUCKET_SIZE];
};

enum shelf {
	NAPIS,
	INCOMING,
	OUTGOING,
	SHELVES
};

struct thread {
	u32 id;
	bool has_read;
	bool sends; /* it is in a call that does */
	u64 called;
	u64 woken;
	u64 running;
};

#define ARRAY(name, kind, value_type, count) \
	struct {                             \
		__uint(type, kind);          \
		__uint(max_entries, count);  \
		__type(key, u32);            \
		__type(value, value_type);   \
	} name SEC(".maps")

ARRAY(cpus, BPF_MAP_TYPE_PERCPU_ARRAY, struct qc_latency_cpu, 1);
ARRAY(notes, BPF_MAP_TYPE_ARRAY, struct bucket, SHELVES << BUCKET_BITS);
ARRAY(threads, BPF_MAP_TYPE_ARRAY, struct thread, THREADS);

/* The addresses of the skbs and TCP sockets whose events the tool awaits. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 32768);
	__type(key, u64);
	__type(value, bool);
} followed SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 8 << 20);
} events SEC(".maps");

static __always_inline struct qc_latency_cpu *this_cpu(void)
{
	u32 only = 0;

	return bpf_map_lookup_elem(&cpus, &only);
}

/* Every tracepoint starts with this, so that the tool knows what it costs. */
static __always_inline struct qc_latency_cpu *hit(void)
{
	struct qc_latency_cpu *cpu = this_cpu();

	if (cpu)
		cpu->hits++;
	return cpu;
}

static __always_inline struct qc_latency_cpu *call(enum qc_probed function)
{
	struct qc_latency_cpu *cpu = this_cpu();

	if (cpu)
		cpu->calls[function]++;
	return cpu;
}

static __always_inline u64 fresh(u64 time)
{
	return opened && time >= opened ? time : 0;
}

static __always_inline bool in_softirq(const struct qc_latency_cpu *cpu)
{
	return fresh(cpu->softirq);
}

static __always_inline bool is_port(const struct net_device *dev)
{
	return (u32)dev->ifindex == ifindex && dev->nd_net.net->ns.inum == netns;
}

static __always_inline struct bucket *bucket_of(struct qc_latency_cpu *cpu, enum shelf shelf,
						const void *object)
{
	/* The verifier lets us multiply a pointer once it has been in a map. */
	volatile u64 *address = &cpu->address;
	u32 index;

	*address = (u64)object;
	index = *address * 0x9e3779b97f4a7c15 >> (64 - BUCKET_BITS);
	index += shelf << BUCKET_BITS;
	return bpf_map_lookup_elem(&notes, &index);
}

/* The place for a new note. Some notes are never taken, so the oldest gives way. */
static __always_inline struct note *note_of(struct qc_latency_cpu *cpu, enum shelf shelf,
					    const void *object)
{
	struct bucket *bucket = bucket_of(cpu, shelf, object);
	struct note *oldest;
	int i;

	if (!bucket)
		return NULL;
	oldest = bucket->note;
	for (i = 0; i < BUCKET_SIZE; i++) {
		struct note *note = &bucket->note[i];

		if (!note->object || note->object == (u64)object)
			return note;
		if (note->time < oldest->time)
			oldest = note;
	}
	return oldest;
}

/* NULL if there is none from this window. It serves only once. */
static __always_inline struct note *take_note(struct qc_latency_cpu *cpu, enum shelf shelf,
					      const void *object)
{
	struct bucket *bucket = bucket_of(cpu, shelf, object);
	int i;

	for (i = 0; bucket && i < BUCKET_SIZE; i++) {
		struct note *note = &bucket->note[i];

		if (note->object == (u64)object) {
			note->object = 0;
			return fresh(note->time) ? note : NULL;
		}
	}
	return NULL;
}

static __always_inline struct thread *thread_of(u32 id)
{
	u32 index = id % THREADS;
	struct thread *thread = bpf_map_lookup_elem(&threads, &index);

	if (thread && thread->id != id)
		*thread = (struct thread){ .id = id };
	return thread;
}

static __always_inline struct thread *this_thread(void)
{
	return thread_of(bpf_get_current_pid_tgid());
}

static __always_inline bool follow(const void *object)
{
	bool yes = true;

	if (!bpf_map_update_elem(&followed, &object, &yes, BPF_ANY))
		return true;
	overflowed = true;
	return false;
}

static __always_inline bool is_followed(const void *object)
{
	return bpf_map_lookup_elem(&followed, &object);
}

/* Deleting takes a lock, even if there is nothing to delete. */
static __always_inline bool unfollow(const void *object)
{
	return is_followed(object) && !bpf_map_delete_elem(&followed, &object);
}

static __always_inline struct qc_latency_event *begin(enum qc_latency_event_kind kind,
						      const struct sk_buff *skb)
{
	struct qc_latency_event *event;

	if (overflowed)
		return NULL;
	event = bpf_ringbuf_reserve(&events, sizeof(*event), 0);
	if (!event) {
		overflowed = true;
		return NULL;
	}
	__builtin_memset(event, 0, sizeof(*event));
	event->time = bpf_ktime_get_ns();
	event->kind = kind;
	event->cpu = bpf_get_smp_processor_id();
	event->skb = (u64)skb;
	if (skb)
		event->head = (u64)skb->head;
	return event;
}

/* The tool looks by itself: a wake-up would delay the packet. */
static __always_inline void submit(struct qc_latency_event *event)
{
	if (event)
		bpf_ringbuf_submit(event, BPF_RB_NO_WAKEUP);
}

static __always_inline void add_thread(struct qc_latency_event *event, const struct thread *thread)
{
	struct task_struct *task = (void *)bpf_get_current_task();

	event->thread = thread->id;
	event->called = fresh(thread->called);
	event->woken = thread->woken;
	event->running = thread->running;
	event->process.pid = bpf_get_current_pid_tgid() >> 32;
	BPF_CORE_READ_INTO(&event->process.name, task, group_leader, comm);
}

/* @ip is where the header of protocol skb->protocol starts. */
static __always_inline void describe(struct qc_packet *packet, const struct sk_buff *skb,
				     const u8 *ip)
{
	const u8 *end = BPF_CORE_READ(skb, head) + skb->tail;
	u16 type = skb->protocol, ports[2];
	u8 header[10];

	packet->length = skb->len;
	if (type == bpf_htons(ETH_P_8021Q)) {
		bpf_probe_read_kernel(&type, sizeof(type), ip + 2);
		ip += 4;
	}
	bpf_probe_read_kernel(header, sizeof(header), ip);
	if (type == bpf_htons(ETH_P_IPV6)) {
		packet->protocol = header[6];
		ip += 40;
	} else if (type == bpf_htons(ETH_P_IP)) {
		packet->protocol = header[9];
		ip += (header[0] & 15) * 4L;
		/* Only the first fragment has the ports. */
		if (header[6] & 0x1f || header[7])
			return;
	}
	if ((packet->protocol != IPPROTO_TCP && packet->protocol != IPPROTO_UDP) ||
	    ip + sizeof(ports) > end)
		return;
	bpf_probe_read_kernel(ports, sizeof(ports), ip);
	packet->source_port = bpf_ntohs(ports[0]);
	packet->destination_port = bpf_ntohs(ports[1]);
}

/* CPUs may race for the last room, which does no harm. */
static __always_inline bool admit(struct qc_packet *packet, const struct sk_buff *skb, const u8 *ip)
{
	describe(packet, skb, ip);
	if (wanted_port && packet->source_port != wanted_port &&
	    packet->destination_port != wanted_port)
		return false;
	room--;
	return follow(skb);
}

#endif /* QC_CMD_LATENCY_BPF_EVENTS_H */
