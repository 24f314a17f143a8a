// SPDX-License-Identifier: GPL-2.0
/* A total that only rises, from a ring's count that its owner keeps zeroing. */
#include <bpf/bpf.h>
#include <errno.h>
#include <malloc.h>
#include <rings.skel.h>

#include "source/ledger/parts.h"
#include "sys/bpf.h"

struct qc_ring {
	u64 inode;
	u64 total;
	u32 seen; /* told and untold, at the last reading */
};

static struct rings_bpf *load(bool overhear)
{
	struct rings_bpf *bpf = rings_bpf__open();
	int ret;

	if (!bpf)
		return NULL;
	bpf_program__set_autoload(bpf->progs.overhear, overhear);
	ret = rings_bpf__load(bpf);
	if (ret) {
		rings_bpf__destroy(bpf);
		errno = -ret;
		return NULL;
	}
	if (overhear)
		bpf->links.overhear = bpf_program__attach(bpf->progs.overhear);
	return bpf;
}

/* Not before there is a ring to read, since loading takes time and memory. */
static bool start(struct qc_mapped_rings *rings)
{
	if (rings->bpf || rings->why_not)
		return rings->bpf;
	/* libbpf is about to hold two copies of the kernel's BTF. */
	malloc_trim(0);
	qc_silence_libbpf();
	rings->bpf = load(true) ?: load(false);
	if (!rings->bpf)
		rings->why_not =
			qc_intern("only BPF can read a mapped ring's drops, and that needs %s",
				  errno == EPERM ? "root" : "Linux 5.10 with BTF");
	return rings->bpf;
}

static struct qc_ring *find(const struct qc_mapped_rings *rings, u64 inode)
{
	unsigned int i;

	for (i = 0; i < rings->count; i++)
		if (rings->ring[i].inode == inode)
			return &rings->ring[i];
	return NULL;
}

static struct qc_ring *add(struct qc_mapped_rings *rings, u64 inode)
{
	struct qc_ring *ring = qc_array_add(rings, ring, count);
	u32 none = 0;

	if (!ring)
		return NULL;
	ring->inode = inode;
	bpf_map_update_elem(bpf_map__fd(rings->bpf->maps.told), &inode, &none, BPF_ANY);
	return ring;
}

static bool read_untold(struct rings_bpf *bpf, u64 inode, u32 *untold)
{
	LIBBPF_OPTS(bpf_test_run_opts, run);

	bpf->bss->wanted = inode;
	if (bpf_prog_test_run_opts(bpf_program__fd(bpf->progs.find_ring), &run) || !run.retval)
		return false;
	*untold = bpf->bss->untold;
	return true;
}

/*
 * What was told is read first. Drops that the owner takes between the two
 * readings are then missing for this once, and are never there twice.
 */
static void update(struct rings_bpf *bpf, struct qc_ring *ring, struct qc_loss *loss)
{
	u32 told = 0, untold = 0, rise;
	bool exact = !bpf_map_lookup_elem(bpf_map__fd(bpf->maps.told), &ring->inode, &told) &&
		     bpf->links.overhear && !bpf->bss->unheard;
	bool found = read_untold(bpf, ring->inode, &untold);

	rise = told + untold - ring->seen;
	if (rise <= INT32_MAX) {
		ring->total += rise;
		ring->seen += rise;
	} else if (!exact && found) {
		ring->total += untold;
		ring->seen = told + untold;
	}
	loss->n = qc_value(ring->total);
	loss->at_least = !exact || (!found && told != ring->seen);
}

int qc_mapped_rings_read(struct qc_mapped_rings *rings, struct qc_loss *loss)
{
	struct qc_ring *ring;

	if (!start(rings)) {
		loss->n = qc_no_value(rings->why_not);
		return 0;
	}
	ring = find(rings, loss->inode) ?: add(rings, loss->inode);
	if (!ring)
		return -1;
	update(rings->bpf, ring, loss);
	return 0;
}

void qc_mapped_rings_finish(struct qc_mapped_rings *rings, struct qc_loss *loss)
{
	struct qc_ring *ring = find(rings, loss->inode);

	if (!ring)
		return;
	update(rings->bpf, ring, loss);
	bpf_map_delete_elem(bpf_map__fd(rings->bpf->maps.told), &ring->inode);
	*ring = rings->ring[--rings->count];
}

void qc_mapped_rings_free(struct qc_mapped_rings *rings)
{
	rings_bpf__destroy(rings->bpf);
	free(rings->ring);
}
