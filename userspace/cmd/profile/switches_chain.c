// SPDX-License-Identifier: GPL-2.0
/* Why a thread slept and what woke it, from the kernel functions on the way. */
#include "cmd/profile/switches.h"

/* The kinds of wait are signs too, and come first. */
enum sign {
	PROBE = QC_NR_WAIT_KINDS,
	SCHEDULER,
	CALL,
	TICK,
	HRTIMER,
	RECEIVE,
	INTERRUPT,
	SOCKET_READY,
	KNOWN,
	NR_SIGNS,
};

#define SIGN(sign) (1U << (sign))
#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

static const char *const *const patterns[NR_SIGNS] = {
	[QC_WAIT_SOCKET] = NAMES("sock_*", "__sock_*", "sk_*wait*", "inet*_*msg", "inet_*accept",
				 "inet_*connect", "unix_*", "__skb_wait_*", "tcp_*msg*",
				 "packet_*msg", "__sys_send*", "__sys_recv*"),
	[QC_WAIT_WORKQUEUE] = NAMES("*flush_work*", "*flush_delayed_work", "*cancel_*work*",
				    "drain_workqueue", "work_on_cpu*"),
	[QC_WAIT_TIMER] = NAMES("*nanosleep*", "common_nsleep*", "msleep*", "usleep_range*",
				"timerfd_read*"),
	[QC_WAIT_POLL] = NAMES("do_sys_poll", "do_select", "core_sys_select", "ep_poll",
			       "do_epoll_wait", "io_cqring_wait"),
	[QC_WAIT_LOCK] = NAMES("*futex*", "*mutex_lock*", "rwsem_down_*"),
	[QC_WAIT_PIPE] = NAMES("*pipe_read", "*pipe_write", "fifo_open"),
	[QC_WAIT_DISK] = NAMES("io_schedule*", "jbd2_log_wait_commit"),
	[QC_WAIT_CHILD] = NAMES("do_wait", "kernel_wait*", "kernel_clone"),
	[PROBE] = NAMES("bpf_prog_*", "bpf_trace_run*", "bpf_get_stack*", "__bpf_trace_*",
			"__traceiter_*"),
	[SCHEDULER] = NAMES("__schedule", "schedule", "schedule_*timeout*",
			    "schedule_preempt_disabled", "io_schedule*", "wait_woken",
			    "*wait_for_co*", "poll_schedule_timeout"),
	[CALL] = NAMES("__x64_sys_*", "__ia32_*sys_*", "__do_sys_*", "__se_sys_*", "__sys_*",
		       "ksys_*"),
	[TICK] = NAMES("call_timer_fn", "*run_timers", "run_timer_softirq", "process_timeout"),
	[HRTIMER] = NAMES("hrtimer_wakeup", "__hrtimer_run_queues"),
	[RECEIVE] = NAMES("net_rx_action", "__napi_poll", "*netif_receive_skb*"),
	[INTERRUPT] = NAMES("asm_*interrupt*", "asm_sysvec_*"),
	[SOCKET_READY] = NAMES("sock_def_*", "*_write_space", "tcp_data_ready"),
};

/* Matching is slow, so a symbol keeps its signs. */
static unsigned int signs_of(struct qc_kallsym *symbol)
{
	unsigned int sign;

	if (symbol->tag)
		return symbol->tag;
	symbol->tag = SIGN(KNOWN);
	for (sign = 0; sign < NR_SIGNS; sign++)
		if (patterns[sign] && qc_name_matches(patterns[sign], symbol->name))
			symbol->tag |= SIGN(sign);
	return symbol->tag;
}

/*
 * It starts after the probe's own frames, and ends at an interrupt's entry.
 * An address is one to return to, and so may be just past its function.
 */
void qc_chain_read(struct qc_chain *chain, const struct qc_kallsyms *symbols,
		   const __u64 *addresses)
{
	unsigned int i;

	*chain = (struct qc_chain){};
	for (i = 0; i < QC_WAIT_FRAMES && addresses[i]; i++) {
		struct qc_kallsym *symbol = qc_kallsyms_find(symbols, addresses[i] - 1);

		if (!symbol)
			continue;
		if (signs_of(symbol) & SIGN(PROBE)) {
			*chain = (struct qc_chain){};
			continue;
		}
		chain->frame[chain->depth++] = symbol;
		chain->signs |= symbol->tag;
		if (symbol->tag & SIGN(INTERRUPT))
			break;
	}
}

/* The innermost function that names a kind decides. */
static enum qc_wait_kind kind_of(const struct qc_chain *sleeper)
{
	unsigned int i;

	for (i = 0; i < sleeper->depth; i++) {
		unsigned int kinds = sleeper->frame[i]->tag & (SIGN(QC_NR_WAIT_KINDS) - 1);

		if (kinds)
			return __builtin_ctz(kinds);
	}
	return QC_WAIT_OTHER;
}

static void name_functions(struct qc_wait_place *place, const struct qc_chain *sleeper)
{
	unsigned int i;

	for (i = 0; i < sleeper->depth; i++) {
		const struct qc_kallsym *symbol = sleeper->frame[i];
		const char *call = strstr(symbol->name, "sys_");

		if (!*place->function && !(symbol->tag & SIGN(SCHEDULER)))
			QC_TEXT_SET(place->function, symbol->name);
		if (symbol->tag & SIGN(CALL))
			QC_TEXT_SET(place->call, call + strlen("sys_"));
	}
}

/* Without a chain that says otherwise, the thread that was running did it. */
static const char *cause_of(const struct qc_turn *turn, const struct qc_chain *waker)
{
	if (waker->signs & SIGN(TICK))
		return QC_BY_TICK;
	if (waker->signs & SIGN(HRTIMER))
		return QC_BY_HRTIMER;
	if (waker->signs & SIGN(RECEIVE))
		return "packet";
	if (waker->signs & SIGN(INTERRUPT))
		return "interrupt";
	return turn->waker_flags & QC_WAKER_WORKER ? "workqueue" : NULL;
}

void qc_chain_place(struct qc_wait_place *place, const struct qc_turn *turn,
		    const struct qc_chain *sleeper, const struct qc_chain *waker)
{
	const char *cause = waker ? cause_of(turn, waker) : "";

	place->kind = kind_of(sleeper);
	name_functions(place, sleeper);
	QC_TEXT_SET(place->ended_by, cause ?: turn->waker);
	if (!waker)
		return;
	if (place->kind == QC_WAIT_POLL && (waker->signs & SIGN(SOCKET_READY)))
		place->kind = QC_WAIT_SOCKET;
	if (place->kind == QC_WAIT_OTHER && cause && !strcmp(cause, "workqueue"))
		place->kind = QC_WAIT_WORKQUEUE;
}
