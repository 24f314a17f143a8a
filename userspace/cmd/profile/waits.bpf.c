// SPDX-License-Identifier: GPL-2.0
/*
 * Follows the tool's children and all their threads through the scheduler.
 * Other threads cost a look-up, and leave no record.
 */
#include <linux/bpf.h>
#include <linux/types.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

#include "cmd/profile/waits_timeslice.h"

#define TASK_DEAD 0x80
#define PF_WQ_WORKER 0x20

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct task_struct {
	unsigned int __state;
	unsigned int flags;
	int pid;
	char comm[QC_COMM_SIZE];
};

/* Before Linux 5.14. */
struct task_struct___old {
	long state;
};
#pragma clang attribute pop

/* By task, since a number means nothing outside its PID namespace. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, QC_WAIT_THREADS);
	__type(key, __u64);
	__type(value, struct qc_timeslice);
} threads SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 16 << 20);
} switches SEC(".maps");

__u64 tool;
__u64 lost_switches;
__u64 lost_threads;
struct qc_timeslice no_slice;

/* The tool runs this itself, so that its children can be told from others. */
SEC("raw_tp")
int introduce(void *ctx)
{
	tool = bpf_get_current_task();
	return 0;
}

SEC("raw_tp/sched_process_fork")
int BPF_PROG(on_fork, struct task_struct *parent, struct task_struct *child)
{
	__u64 from = (__u64)parent, key = (__u64)child;

	if (from != tool && !bpf_map_lookup_elem(&threads, &from))
		return 0;
	if (bpf_map_update_elem(&threads, &key, &no_slice, BPF_ANY))
		__sync_fetch_and_add(&lost_threads, 1);
	return 0;
}

/*
 * This runs in the waker. It may come before the sleeper has left its CPU, or
 * for one that then never sleeps, so only the latest one counts.
 */
SEC("raw_tp/sched_waking")
int BPF_PROG(on_waking, struct task_struct *task)
{
	struct task_struct *waker = (void *)bpf_get_current_task();
	__u64 key = (__u64)task;
	struct qc_timeslice *slice = bpf_map_lookup_elem(&threads, &key);

	if (!slice)
		return 0;
	slice->woken_ns = bpf_ktime_get_ns();
	slice->waker_flags = BPF_CORE_READ(waker, flags) & PF_WQ_WORKER ? QC_WAKER_WORKER : 0;
	bpf_get_current_comm(slice->waker, sizeof(slice->waker));
	bpf_get_stack(ctx, slice->waker_frame, sizeof(slice->waker_frame), 0);
	return 0;
}

static long state_of(struct task_struct *task)
{
	if (bpf_core_field_exists(task->__state))
		return BPF_CORE_READ(task, __state);
	return BPF_CORE_READ((struct task_struct___old *)task, state);
}

/* The tool polls. Waking it from here would disturb what is measured. */
static void tell(struct qc_timeslice *slice)
{
	if (bpf_ringbuf_output(&switches, slice, sizeof(*slice), BPF_RB_NO_WAKEUP))
		__sync_fetch_and_add(&lost_switches, 1);
}

static void leave(void *ctx, struct task_struct *task, __u8 preempted)
{
	__u64 key = (__u64)task;
	struct qc_timeslice *slice = bpf_map_lookup_elem(&threads, &key);
	long state;

	if (!slice)
		return;
	state = preempted ? 0 : state_of(task);
	slice->left_ns = bpf_ktime_get_ns();
	slice->asleep = state != 0;
	bpf_get_current_comm(slice->thread, sizeof(slice->thread));
	if (state == TASK_DEAD) {
		slice->back_ns = slice->left_ns;
		tell(slice);
		bpf_map_delete_elem(&threads, &key);
	} else if (state) {
		bpf_get_stack(ctx, slice->frame, sizeof(slice->frame), 0);
	}
}

static void come_back(struct task_struct *task, struct task_struct *rival)
{
	__u64 key = (__u64)task, now;
	struct qc_timeslice *slice = bpf_map_lookup_elem(&threads, &key);

	if (!slice)
		return;
	now = bpf_ktime_get_ns();
	if (slice->left_ns) {
		slice->back_ns = now;
		slice->after_idle = !BPF_CORE_READ(rival, pid);
		tell(slice);
	}
	BPF_CORE_READ_STR_INTO(&slice->thread, task, comm);
	slice->began_ns = now;
	slice->left_ns = 0;
	slice->woken_ns = 0;
	slice->back_ns = 0;
}

SEC("raw_tp/sched_switch")
int BPF_PROG(on_switch, __u8 preempted, struct task_struct *prev, struct task_struct *next)
{
	leave(ctx, prev, preempted);
	come_back(next, prev);
	return 0;
}

char LICENSE[] SEC("license") = "GPL";
