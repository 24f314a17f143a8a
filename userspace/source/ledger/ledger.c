// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "source/ledger/ledger.h"
#include "source/ledger/modules.h"
#include "source/ledger/namespaces.h"
#include "source/ledger/shares.h"
#include "source/readers/readers.h"
#include "sys/softnet.h"
#include "sys/stacking.h"

/**
 * struct qc_ledger_source - all is as of the last reading
 * @drops: by the kernel's reasons
 * @members: the port's
 * @namespaces: that they are in
 * @counted: the totals of the protocols' counters
 * @shares: of those
 * @backlog: softnet_stat's drops
 * @readers: of the sockets
 */
struct qc_ledger_source {
	struct qc_kernel_drops drops;
	struct qc_members members;
	struct qc_namespaces namespaces;
	struct qc_ledger counted;
	struct qc_shares shares;
	struct qc_value backlog;
	struct qc_readers_source *readers;
};

struct reading {
	struct qc_ledger_source *source;
	struct qc_snapshot *snapshot;
	struct qc_members members;
	struct qc_drops_reading drops;
	struct qc_links early;
};

int qc_ledger_open(struct qc_ledger_source **source, const char *interface,
		   const struct qc_source_options *options, struct qc_error *err)
{
	*source = NULL;
	if (!options->ledger)
		return 0;
	*source = calloc(1, sizeof(**source));
	if (!*source)
		return qc_no_memory(err);
	(*source)->shares.together = options->together;
	(*source)->shares.port = interface;
	if (options->seldom)
		qc_mapped_rings_listen(&(*source)->namespaces.home.packet.rings);
	/* Only the probe's cycles in a whole poll can be taken off. */
	if (options->events || options->function)
		(*source)->drops.feed.why_not =
			"the kernel's reasons are not read beside --events or --function, whose figures would hold the probe's work";
	else
		qc_drop_feed_open(&(*source)->drops.feed);
	(*source)->readers = qc_readers_open();
	return (*source)->readers ? 0 : qc_no_memory(err);
}

static int add(struct qc_ledger *ledger, struct qc_loss loss)
{
	return qc_ledger_insert(ledger, &loss) ? 0 : -1;
}

/* The hooks count them for a driver that does not. */
static int add_refills(struct qc_snapshot *snapshot)
{
	struct qc_ledger *ledger = &snapshot->ledger;
	struct qc_loss loss = {
		.place = QC_AT_ALLOCATION,
		.kind = QC_FAILURES,
		.name = "refill_failed",
		.n = qc_queues_total(&snapshot->rx, QC_REFILL_FAILED),
	};

	if (!snapshot->rx.count || !loss.n.measured ||
	    qc_ledger_at(ledger, QC_AT_ALLOCATION, QC_FAILURES).measured)
		return 0;
	return add(ledger, loss);
}

static int add_harmless(struct qc_ledger *ledger, const char *name, u64 n)
{
	struct qc_loss loss = { .place = QC_AT_STACK, .kind = QC_HARMLESS };

	QC_TEXT_SET(loss.name, name);
	return qc_ledger_raise(ledger, &loss, n) ? 0 : -1;
}

/* What the stack counts for an interface. */
static int add_link(struct qc_ledger *ledger, const struct qc_link *link)
{
	if (qc_is_tunnel(link))
		ledger->unseen[QC_AT_NIC] = qc_intern(
			"%s is a tunnel, whose packets may be lost at the port that carries it; watch that port too",
			link->name);
	ledger->dropped = qc_value(ledger->dropped.n + link->stats.rx_dropped);
	return add_harmless(ledger, "rx_nohandler", link->stats.rx_nohandler) ?:
		       add_harmless(ledger, "rx_otherhost_dropped",
				    link->stats.rx_otherhost_dropped);
}

/* rx_dropped holds the backlog's drops, and has been read since they were @drops. */
static int add_backlog(struct qc_ledger *ledger, struct qc_value drops)
{
	struct qc_loss line = qc_held_lines[QC_IN_BACKLOG];

	line.n = drops;
	line.machine_wide = true;
	line.wraps32 = true;
	ledger->skew = (u32)(qc_softnet_sum(QC_SOFTNET_DROPPED).n - drops.n);
	return add(ledger, line);
}

static int begin(struct qc_snapshot *snapshot)
{
	snapshot->ledger.measured = true;
	snapshot->ledger.dropped = qc_value(0);
	return add_refills(snapshot);
}

int qc_ledger_read_port(struct qc_snapshot *snapshot, struct qc_link *link, struct qc_error *err)
{
	struct qc_value backlog = qc_softnet_sum(QC_SOFTNET_DROPPED);

	if (qc_link_get(link, snapshot->port.name, err))
		return -1;
	if (begin(snapshot) || add_backlog(&snapshot->ledger, backlog) ||
	    add_link(&snapshot->ledger, link))
		return qc_no_memory(err);
	return 0;
}

static bool is_traced(const struct reading *r)
{
	return !r->source->drops.feed.why_not;
}

/* Fails only for memory. */
static bool list_links(struct qc_links *links)
{
	return qc_links_list(links) && errno == ENOMEM;
}

/*
 * @early is from before the namespace's counters were read. Others' packets count from there to
 * the next reading's later list, so a burst between the two cannot leave its drops to this port.
 */
static void keep_early(struct qc_namespace *one, struct qc_links *early)
{
	qc_links_free(&one->links);
	one->links = *early;
	*early = (struct qc_links){};
}

/* These come before the probes, which then have seen every drop that they hold. */
static int read_held_counters(struct reading *r)
{
	struct qc_ledger_source *source = r->source;
	struct qc_value backlog = qc_softnet_sum(QC_SOFTNET_DROPPED);
	struct qc_value *rise = r->drops.rise;

	if (list_links(&r->early) ||
	    qc_protocols_read(&source->namespaces.home.protocols, &r->drops, &source->counted,
			      is_traced(r), true))
		return -1;
	if (backlog.measured && source->backlog.measured)
		rise[QC_IN_BACKLOG] = qc_value((u32)(backlog.n - source->backlog.n));
	source->backlog = backlog;
	rise[QC_MAYBE_CONNTRACK] = qc_value(0);
	rise[QC_MAYBE_RAW] = qc_value(0);
	if (!rise[QC_MAYBE_LISTEN].measured)
		r->snapshot->ledger.unseen[QC_AT_UDP_SOCKET] = rise[QC_MAYBE_LISTEN].why;
	return 0;
}

/* Such a frame is in no statistic, and has no tracepoint. */
static int add_uncounted_xdp(struct qc_ledger *ledger)
{
	const struct qc_loss line = { .place = QC_AT_XDP,
				      .kind = QC_HARMLESS,
				      .name = "XDP_DROP",
				      .n = qc_no_value("the driver does not count it") };

	return qc_ledger_at(ledger, QC_AT_XDP, QC_HARMLESS).measured ? 0 : add(ledger, line);
}

static int read_ports(struct reading *r)
{
	struct qc_ledger *ledger = &r->snapshot->ledger;
	unsigned int i;

	if (!is_traced(r) && add_backlog(ledger, r->source->backlog))
		return -1;
	for (i = 0; i < r->members.nr_ports; i++) {
		const struct qc_link *link = qc_member_link(&r->members, &r->members.member[i]);
		const struct qc_link *then = qc_links_find(&r->source->members.links, link->index);

		if (then)
			r->drops.rise[QC_IN_RX_DROPPED].n += qc_sub(link->stats.rx_nohandler,
								    then->stats.rx_nohandler);
		if (link->has_xdp && !is_traced(r))
			ledger->unseen[QC_AT_XDP] = r->source->drops.feed.why_not;
		if (add_link(ledger, link) || (link->has_native_xdp && add_uncounted_xdp(ledger)))
			return -1;
	}
	return 0;
}

static int note_home(struct reading *r)
{
	struct qc_ledger_source *source = r->source;

	if (qc_shares_note(&source->shares, &r->members, r->members.home,
			   &source->namespaces.home.links, &r->members.links))
		return -1;
	keep_early(&source->namespaces.home, &r->early);
	qc_shares_note_containers(&source->shares, &r->members,
				  source->namespaces.home.protocols.sent);
	return 0;
}

static int read_counters(struct qc_namespace *one, void *data)
{
	struct reading *r = data;
	struct qc_ledger_source *source = r->source;
	struct qc_links early = {}, links = {};
	struct qc_member *member;
	int ret;

	qc_for_each_member(member, &r->members)
		member->counted |= member->netns == one->netns;
	if (is_traced(r))
		qc_protocols_read_late(&one->protocols, &r->drops);
	if (one == &source->namespaces.home)
		return note_home(r);
	ret = list_links(&early) ||
	      qc_protocols_read(&one->protocols, &r->drops, &source->counted, true, false) ||
	      list_links(&links) ||
	      qc_shares_note(&source->shares, &r->members, one->netns, &one->links, &links);
	keep_early(one, &early);
	qc_links_free(&links);
	return ret;
}

static int read_sockets(struct qc_namespace *one, void *data)
{
	struct reading *r = data;
	struct qc_ledger *ledger = &r->snapshot->ledger;

	return qc_packet_sockets_read(&one->packet, ledger, &r->members, one->netns) ||
	       qc_udp_sockets_read(&one->udp, ledger) ||
	       qc_readers_list(r->source->readers, one, &r->members);
}

/* Fails only for memory. */
static int fill(struct reading *r)
{
	struct qc_ledger_source *source = r->source;
	struct qc_ledger *ledger = &r->snapshot->ledger;

	ledger->has_stack = true;
	ledger->unseen[QC_AT_STACK] = source->drops.feed.why_not;
	return begin(r->snapshot) || read_ports(r) || qc_hooks_read(ledger, &r->members) ||
	       qc_namespaces_follow(&source->namespaces, &r->members) ||
	       qc_namespaces_each(&source->namespaces, ledger, read_counters, r) ||
	       (is_traced(r) && qc_kernel_drops_fill(&source->drops, &r->drops, r->snapshot)) ||
	       qc_ledger_append(ledger, &source->counted) ||
	       qc_capmod_losses_read(ledger, &r->members) ||
	       qc_namespaces_each(&source->namespaces, ledger, read_sockets, r) ||
	       qc_readers_fill(source->readers, r->snapshot, &r->members) ||
	       qc_shares_fill(&source->shares, ledger);
}

int qc_ledger_read(struct qc_ledger_source *source, struct qc_snapshot *snapshot,
		   struct qc_error *err)
{
	struct reading r = { .source = source, .snapshot = snapshot };
	int ret;

	if (!source)
		return 0;
	r.drops.members = &r.members;
	r.drops.before = &source->members;
	if (read_held_counters(&r) || (is_traced(&r) && qc_drop_probes_take()))
		ret = qc_no_memory(err);
	else
		ret = qc_members_read(&r.members, snapshot->port.name, is_traced(&r), err);
	if (!ret && fill(&r))
		ret = qc_no_memory(err);
	qc_links_free(&r.early);
	qc_members_free(ret ? &r.members : &source->members);
	if (!ret)
		source->members = r.members;
	return ret;
}

void qc_ledger_close(struct qc_ledger_source *source)
{
	if (!source)
		return;
	qc_readers_close(source->readers);
	qc_kernel_drops_close(&source->drops);
	qc_members_free(&source->members);
	qc_namespaces_free(&source->namespaces);
	qc_ledger_free(&source->counted);
	qc_shares_free(&source->shares);
	free(source);
}
