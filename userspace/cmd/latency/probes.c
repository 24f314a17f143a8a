// SPDX-License-Identifier: GPL-2.0
#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <errno.h>
#include <unistd.h>

#include "base/clock.h"
#include "cmd/latency/probes.h"
#include "source/counters/counters.h"
#include "sys/bpf.h"

#include <latency.skel.h>

/* What a probe and a mark take, as instructions in the lab's exact mode. */
#define HIT_NS 150
#define MARK_NS 600

#define MAX_PROBES 40

struct probe {
	struct bpf_program *program;
	struct bpf_link *link;
	int function; /* or -1 for a tracepoint */
	u64 calls; /* at @shed_at */
};

struct qc_marker {
	struct latency_bpf *bpf;
	struct ring_buffer *ring;
	struct qc_matcher *matcher;
	struct probe probe[MAX_PROBES];
	unsigned int count;
	struct qc_marks_cpu *cpus;
	struct qc_marks_cpu sum;
	u64 marks;
	u64 shed_at;
};

static const char *const functions[QC_NR_FUNCTIONS] = {
	[QC_FN_SCHEDULE] = "napi_schedule_prep", [QC_FN_POLL] = "__napi_poll",
	[QC_FN_READABLE] = "sock_def_readable",	 [QC_FN_CONSUME_UDP] = "skb_consume_udp",
	[QC_FN_IP_OUTPUT] = "ip_output",	 [QC_FN_IP6_OUTPUT] = "ip6_output",
};

static int function_of(const struct bpf_program *program)
{
	return qc_name_index(functions, QC_NR_FUNCTIONS,
			     strchr(bpf_program__section_name(program), '/') + 1);
}

static void lack(struct qc_marker *marker, int function)
{
	marker->matcher->missing[function] =
		qc_intern("this kernel lets BPF put no fentry probe on %s()", functions[function]);
}

static bool is_needed(const struct bpf_program *program, const bool *watched)
{
	const char *name = bpf_program__name(program);

	if (!strncmp(name, "in_", 3))
		return watched[QC_IN];
	return strncmp(name, "out_", 4) || watched[QC_OUT];
}

static bool suits_kernel(const struct latency_bpf *bpf, const struct bpf_program *program,
			 const struct btf *btf)
{
	if (program == bpf->progs.in_consume_udp)
		return btf__find_by_name_kind(btf, "udp_prod_queue", BTF_KIND_STRUCT) > 0;
	if (program != bpf->progs.in_data_ready && program != bpf->progs.in_readable)
		return true;
	return (program == bpf->progs.in_data_ready) ==
	       (btf__find_by_name_kind(btf, "btf_trace_sk_data_ready", BTF_KIND_TYPEDEF) > 0);
}

static void choose(struct qc_marker *marker, const struct btf *btf, const bool *watched,
		   bool fentry)
{
	struct bpf_program *program;

	marker->count = 0;
	bpf_object__for_each_program(program, marker->bpf->obj) {
		int function = function_of(program);
		bool load = is_needed(program, watched) && suits_kernel(marker->bpf, program, btf);

		if (load && function >= 0 &&
		    (!fentry ||
		     btf__find_by_name_kind(btf, functions[function], BTF_KIND_FUNC) < 0)) {
			lack(marker, function);
			load = false;
		}
		bpf_program__set_autoload(program, load);
		if (load && marker->count < MAX_PROBES)
			marker->probe[marker->count++] = (struct probe){ .program = program,
									 .function = function };
	}
}

static int try_load(struct qc_marker *marker, const struct qc_link *link,
		    const struct qc_latency_options *options, const struct btf *btf, bool fentry)
{
	u32 netns = qc_own_netns();

	if (!netns)
		return -1;
	latency_bpf__destroy(marker->bpf);
	marker->bpf = latency_bpf__open();
	if (!marker->bpf)
		return -1;
	marker->bpf->rodata->ifindex = link->index;
	marker->bpf->rodata->netns = netns;
	marker->bpf->rodata->wanted_port = options->port;
	marker->bpf->rodata->outgoing = options->watched[QC_OUT];
	marker->bpf->rodata->is_veth = qc_port_is_veth(&marker->matcher->totals.latency->port);
	choose(marker, btf, options->watched, fentry);
	return latency_bpf__load(marker->bpf);
}

static int on_mark(void *data, void *mark, size_t size)
{
	struct qc_marker *marker = data;

	marker->marks++;
	if (size >= sizeof(struct qc_mark))
		qc_match(marker->matcher, mark);
	return 0;
}

static int load(struct qc_marker *marker, const struct qc_link *link,
		const struct qc_latency_options *options, struct qc_error *err)
{
	struct btf *btf = btf__load_vmlinux_btf();
	int ret;

	if (!btf)
		return qc_cannot(
			err,
			"latency needs BPF, and this kernel has no BTF; use one with CONFIG_DEBUG_INFO_BTF");
	ret = try_load(marker, link, options, btf, true) &&
	      try_load(marker, link, options, btf, false);
	if (ret)
		qc_error_set(err, QC_CANNOT_MEASURE, "the kernel refused the BPF probes: %m; %s",
			     geteuid() ? "run it with sudo" : "QCYCLES_BPF_LOG=1 shows why");
	btf__free(btf);
	if (ret)
		return -1;
	marker->ring = ring_buffer__new(bpf_map__fd(marker->bpf->maps.marks), on_mark, marker,
					NULL);
	marker->cpus = calloc(libbpf_num_possible_cpus(), sizeof(*marker->cpus));
	return marker->ring && marker->cpus ? 0 : qc_no_memory(err);
}

struct qc_marker *qc_marker_load(const struct qc_link *link,
				 const struct qc_latency_options *options,
				 struct qc_matcher *matcher, struct qc_error *err)
{
	struct qc_marker *marker = calloc(1, sizeof(*marker));

	if (!marker) {
		(void)qc_no_memory(err);
		return NULL;
	}
	marker->matcher = matcher;
	qc_silence_libbpf();
	if (!load(marker, link, options, err))
		return marker;
	qc_marker_free(marker);
	return NULL;
}

int qc_marker_attach(struct qc_marker *marker, struct qc_error *err)
{
	struct probe *probe;

	for (probe = marker->probe; probe < marker->probe + marker->count; probe++) {
		if (probe->function >= 0)
			probe->calls = marker->sum.calls[probe->function];
		if (probe->link || !probe->program)
			continue;
		probe->link = bpf_program__attach(probe->program);
		if (probe->link)
			continue;
		if (probe->function < 0)
			return qc_cannot(
				err,
				"cannot attach to %s: %m; check that the kernel is not locked down",
				bpf_program__section_name(probe->program));
		lack(marker, probe->function);
		probe->program = NULL;
	}
	marker->bpf->bss->overflowed = false;
	marker->bpf->bss->opened = qc_now();
	marker->shed_at = qc_now();
	return 0;
}

void qc_marker_admit(struct qc_marker *marker, s64 packets)
{
	marker->bpf->data->room = packets;
}

bool qc_marker_is_full(const struct qc_marker *marker)
{
	return marker->bpf->data->room <= 0;
}

bool qc_marker_read(struct qc_marker *marker)
{
	bool whole = !marker->bpf->bss->overflowed;

	ring_buffer__consume(marker->ring);
	return whole;
}

static void detach(struct probe *probe)
{
	bpf_link__destroy(probe->link);
	probe->link = NULL;
}

static void forget_followed(int map)
{
	bool more;
	u64 key, next = 0;

	/* Deleting first would send each search back to the first bucket. */
	for (more = !bpf_map_get_next_key(map, NULL, &key); more; key = next) {
		more = !bpf_map_get_next_key(map, &key, &next);
		bpf_map_delete_elem(map, &key);
	}
}

void qc_marker_rest(struct qc_marker *marker)
{
	unsigned int i;

	/* With only some of the probes in, marks would mislead. */
	marker->bpf->bss->overflowed = true;
	marker->bpf->bss->opened = 0;
	for (i = 0; i < marker->count; i++)
		if (marker->probe[i].function < 0)
			detach(&marker->probe[i]);
	ring_buffer__consume(marker->ring);
	qc_match_flush(marker->matcher);
	forget_followed(bpf_map__fd(marker->bpf->maps.followed));
}

u64 qc_marker_cost(struct qc_marker *marker)
{
	int cpu, cpus = libbpf_num_possible_cpus();
	unsigned int i, only = 0;
	u64 hits = 0;

	bpf_map_lookup_elem(bpf_map__fd(marker->bpf->maps.cpus), &only, marker->cpus);
	marker->sum = (struct qc_marks_cpu){};
	for (cpu = 0; cpu < cpus; cpu++) {
		hits += marker->cpus[cpu].hits;
		for (i = 0; i < QC_NR_FUNCTIONS; i++) {
			marker->sum.calls[i] += marker->cpus[cpu].calls[i];
			hits += marker->cpus[cpu].calls[i];
		}
	}
	return hits * HIT_NS + marker->marks * MARK_NS;
}

bool qc_marker_shed(struct qc_marker *marker, double share)
{
	double limit = share * (double)(qc_now() - marker->shed_at) / HIT_NS;
	struct probe *probe;
	bool any = false;

	marker->shed_at = qc_now();
	for (probe = marker->probe; probe < marker->probe + marker->count; probe++) {
		u64 calls;

		if (probe->function < 0)
			continue;
		calls = marker->sum.calls[probe->function];
		if (probe->link && (double)(calls - probe->calls) > limit) {
			detach(probe);
			any = true;
		}
		probe->calls = calls;
	}
	return any;
}

void qc_marker_free(struct qc_marker *marker)
{
	if (!marker)
		return;
	while (marker->count)
		detach(&marker->probe[--marker->count]);
	ring_buffer__free(marker->ring);
	latency_bpf__destroy(marker->bpf);
	free(marker->cpus);
	free(marker);
}
