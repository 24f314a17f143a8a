// SPDX-License-Identifier: GPL-2.0
#include "source/drops/drops.h"

/* Interfaces come and go, and lines do not. Past this many, a new one names none. */
#define MAX_NAMED_LINES 256

enum whose {
	OTHERS,
	OURS,
	PERHAPS_OURS,
};

/* One rise on its way to a line. */
struct drop {
	struct qc_drop_key key;
	u64 n;
	const struct qc_member *member;
	enum whose whose;
	struct qc_loss line;
};

/* Each queue has the same few kinds of drops, and a meaning takes many patterns to find. */
#define KNOWN_MEANINGS 16

struct known_meaning {
	bool filled;
	struct qc_drop_key key;
	struct qc_drop_meaning meaning;
};

struct filling {
	struct qc_kernel_drops *drops;
	const struct qc_drops_reading *reading;
	struct qc_snapshot *snapshot;
	struct known_meaning *known;
};

static bool has_napi(const struct qc_members *members, u32 id)
{
	unsigned int i;

	for (i = 0; id && i < members->nr_napis; i++)
		if (members->napi_id[i] == id)
			return true;
	return false;
}

static enum whose whose(const struct qc_drops_reading *reading, const struct qc_member *member,
			const struct qc_drop_key *key)
{
	const struct qc_members *members = reading->members;
	const struct qc_member *first = qc_members_find(members, members->home, key->came_in);

	/* An skb keeps its NAPI's number until it is sent on, even out of a tunnel. */
	if (has_napi(members, key->napi_id) || has_napi(reading->before, key->napi_id))
		return OURS;
	if (!member)
		return OTHERS;
	if (member->role == QC_CONTAINER)
		return PERHAPS_OURS;
	if ((member->role < QC_SHARED && key->netns) || (first && first->role == QC_PORT))
		return OURS;
	return key->napi_id || (key->came_in && !first) ? OTHERS : PERHAPS_OURS;
}

static const char *name_at_home(const struct qc_members *members, const struct qc_drop_key *key)
{
	const struct qc_link *link = qc_links_find(&members->links, key->ifindex);

	return link && key->netns == members->home ? link->name : "";
}

static bool is_at(const struct drop *drop, enum qc_role role)
{
	return drop->member && drop->member->role == role;
}

static struct drop place_drop(const struct qc_drops_reading *reading,
			      const struct qc_drop_rise *rise)
{
	struct drop drop = { .key = rise->key, .n = rise->n, .line.from_zero = true };
	const struct qc_drop_key *key = &drop.key;

	/* Only a socket's reader is in its namespace. A softirq interrupts any task. */
	if (key->of_task && !qc_is_reading(qc_drop_function(key->location) ?: ""))
		drop.key.netns = 0;
	drop.member = qc_members_find(reading->members, key->netns, key->ifindex) ?:
			      qc_members_find(reading->before, key->netns, key->ifindex);
	drop.whose = whose(reading, drop.member, key);
	drop.line.machine_wide = drop.whose == PERHAPS_OURS;
	if (drop.member)
		QC_TEXT_SET(drop.line.port, qc_member_label(reading->members, drop.member));
	else if (drop.whose == OURS)
		QC_TEXT_SET(drop.line.port, name_at_home(reading->members, key));
	return drop;
}

static int add(struct qc_ledger *lines, struct qc_loss line, u64 n, bool estimated)
{
	struct qc_loss *sum;

	if (!n)
		return 0;
	if (lines->count >= MAX_NAMED_LINES && !qc_ledger_find(lines, &line))
		*line.port = '\0';
	sum = qc_ledger_raise(lines, &line, n);
	if (!sum)
		return -1;
	sum->estimated |= estimated;
	return 0;
}

static bool is_hook(const struct qc_ledger *ledger, const char *function)
{
	const struct qc_loss *loss;

	qc_for_each_loss(loss, ledger)
		if (loss->place == QC_AT_HOOK && !strcmp(loss->name, function))
			return true;
	return false;
}

static struct qc_drop_meaning meaning_of(const struct filling *f, const struct qc_drop_key *key,
					 const char *reason, const char *function)
{
	struct known_meaning *known = &f->known[(key->reason + key->pkt_type) % KNOWN_MEANINGS];

	if (!known->filled || known->key.reason != key->reason ||
	    known->key.location != key->location || known->key.pkt_type != key->pkt_type)
		*known = (struct known_meaning){ true, *key,
						 qc_drop_meaning(reason, function, key->pkt_type) };
	return known->meaning;
}

static int interpret(const struct filling *f, struct drop *drop, struct qc_drop_meaning *meaning)
{
	const char *function = qc_drop_function(drop->key.location);
	const char *reason = qc_drop_reason(drop->key.reason);
	struct qc_loss *line = &drop->line;

	if (!function)
		return -1;
	if (reason)
		QC_TEXT_SET(line->name, reason);
	else
		snprintf(line->name, sizeof(line->name), "reason %#x", drop->key.reason);
	*meaning = meaning_of(f, &drop->key, line->name, function);
	meaning->ignored |= meaning->vague && is_hook(&f->snapshot->ledger, function);
	line->place = meaning->place;
	line->kind = meaning->kind;
	if (line->place == QC_AT_XDP)
		QC_TEXT_SET(line->name, "XDP_DROP");
	else if (meaning->vague)
		QC_TEXT_SET(line->function, function);
	/* Counters count skbs. */
	if (drop->key.event == QC_SKB_MERGED && meaning->holder != QC_MAYBE_CONNTRACK)
		meaning->holder = QC_NO_HOLDER;
	return 0;
}

static void note_held(const struct filling *f, struct drop *drop, enum qc_holder holder)
{
	struct qc_held *held = &f->drops->held[holder];
	bool counted = holder == QC_IN_BACKLOG || !drop->key.netns ||
		       drop->key.netns == f->reading->members->home;

	held->mixed |= counted != (drop->whose == OURS);
	if (drop->whose != OURS)
		return;
	held->own += drop->n;
	drop->n = 0;
}

/* For a drop whose kind only a counter can tell. */
static bool is_counted(const struct filling *f, struct drop *drop, enum qc_holder holder)
{
	const char *why_not = f->reading->rise[holder].why;

	if (drop->member && !drop->member->counted)
		why_not = "the counters of a network namespace that the port reaches were not read";
	else if (f->reading->rise[holder].measured)
		return true;
	f->snapshot->ledger.unseen[QC_AT_STACK] = why_not;
	drop->line.kind = QC_UNEXPLAINED;
	return false;
}

/* As many as the counter has were lost in @function, though the reason does not say so. */
static int take_claimed(const struct filling *f, struct drop *drop, enum qc_holder holder,
			const char *function, bool sampled)
{
	u64 n = qc_held_claim(&f->drops->held[holder], drop->n);
	struct qc_loss full = drop->line;

	drop->n -= n;
	full.kind = QC_LOST;
	QC_TEXT_SET(full.function, function);
	return add(&f->drops->lines, full, n, sampled);
}

/* Leaves in @drop what no other line has. */
static int take_held(const struct filling *f, struct drop *drop, enum qc_holder holder,
		     bool sampled)
{
	bool at_port = drop->whose == OURS && is_at(drop, QC_PORT);

	if (holder >= QC_IN_BACKLOG && holder <= QC_IN_MEM_ERRORS)
		note_held(f, drop, holder);
	if (drop->whose == OTHERS || (holder == QC_MAYBE_CONNTRACK && drop->key.tracked))
		return 0;
	if (holder >= QC_MAYBE_CONNTRACK && !is_counted(f, drop, holder))
		return 0;
	if (holder == QC_MAYBE_CONNTRACK)
		return take_claimed(f, drop, holder, "nf_conntrack_in", sampled);
	if (holder == QC_MAYBE_RAW)
		return take_claimed(f, drop, holder, "raw_local_deliver", sampled);
	if (holder == QC_IN_OTHERHOST && at_port)
		drop->n = 0;
	if (holder == QC_MAYBE_LISTEN || (holder == QC_IN_RX_DROPPED && at_port))
		drop->n -= qc_held_claim(&f->drops->held[holder], drop->n);
	drop->line.in_dropped = holder == QC_IN_RX_DROPPED && at_port;
	return 0;
}

static int add_skbs(const struct filling *f, const struct qc_drop_rise *rise, bool sampled)
{
	struct drop drop = place_drop(f->reading, rise);
	struct qc_drop_meaning meaning;

	if (drop.whose == OURS && drop.member && drop.key.event == QC_SKB_FREED &&
	    qc_drop_cost_add(&f->drops->cost, drop.key.queue, rise->probed))
		return -1;
	if (interpret(f, &drop, &meaning))
		return -1;
	if (meaning.ignored)
		return 0;
	if (take_held(f, &drop, meaning.holder, sampled))
		return -1;
	/* A bridge sends every container a copy of what is for none of them. */
	if (drop.whose == OTHERS || (is_at(&drop, QC_CONTAINER) && meaning.kind == QC_HARMLESS))
		return 0;
	return add(&f->drops->lines, drop.line, drop.n, sampled);
}

static bool has_xdp(const struct qc_members *members)
{
	unsigned int i;

	for (i = 0; i < members->nr_ports; i++)
		if (qc_member_link(members, &members->member[i])->has_xdp)
			return true;
	return false;
}

static int add_xdp(const struct filling *f, const struct qc_drop_rise *rise, bool sampled)
{
	struct drop drop = place_drop(f->reading, rise);

	if (rise->key.event == QC_XDP_TO_CPU && has_xdp(f->reading->members))
		drop.line.machine_wide = true;
	else if (drop.whose == OTHERS)
		return 0;
	if (!qc_xdp_line(&drop.line, &rise->key))
		return 0;
	if (is_at(&drop, QC_PORT))
		qc_xdp_overlap_add(&f->drops->overlap, rise, &drop.line);
	return add(&f->drops->lines, drop.line, drop.n, sampled);
}

static int add_group(const struct filling *f, enum qc_probe_group group, enum qc_place place,
		     int (*add_rise)(const struct filling *, const struct qc_drop_rise *, bool))
{
	struct qc_drop_rises *rises = &f->drops->feed.rises[group];
	unsigned int i;

	if (rises->why)
		f->snapshot->ledger.unseen[place] = rises->why;
	rises->why = NULL;
	for (i = 0; i < rises->count; i++)
		if (add_rise(f, &rises->rise[i], rises->sampled))
			return -1;
	rises->count = 0;
	rises->sampled = false;
	return 0;
}

static int put_held(const struct filling *f, enum qc_holder holder, bool sampled)
{
	struct qc_held *held = &f->drops->held[holder];
	struct qc_loss line = qc_held_lines[holder], rest = line;

	line.estimated = qc_held_settle(held, f->reading->rise[holder], sampled);
	line.n = qc_value(held->total);
	rest.machine_wide = true;
	rest.from_zero = true;
	if (!qc_ledger_insert(&f->snapshot->ledger, &line))
		return -1;
	return add(&f->drops->lines, rest, held->unclaimed, false);
}

static int put_lines(const struct filling *f, bool sampled)
{
	struct qc_ledger *ledger = &f->snapshot->ledger;
	struct qc_loss *line;
	unsigned int id;

	for (id = QC_IN_BACKLOG; id <= QC_IN_MEM_ERRORS; id++)
		if (put_held(f, id, sampled))
			return -1;
	if (qc_ledger_append(ledger, &f->drops->lines))
		return -1;
	qc_for_each_loss(line, &f->drops->lines)
		line->estimated = false;
	return 0;
}

/* rx_dropped was read after the probes, and may have what they have counted since. */
static int add_skew(const struct filling *f)
{
	const struct qc_drop_rises *rises = &f->drops->feed.rises[QC_STACK_PROBES];
	struct qc_drop_meaning meaning;
	unsigned int i;

	if (qc_drop_probes_take())
		return -1;
	for (i = 0; i < rises->count; i++) {
		struct drop drop = place_drop(f->reading, &rises->rise[i]);

		if (interpret(f, &drop, &meaning))
			return -1;
		if (drop.whose == OURS &&
		    (meaning.holder == QC_IN_BACKLOG || meaning.holder == QC_IN_RX_DROPPED))
			f->snapshot->ledger.skew += drop.n;
	}
	return 0;
}

int qc_kernel_drops_fill(struct qc_kernel_drops *drops, const struct qc_drops_reading *reading,
			 struct qc_snapshot *snapshot)
{
	bool sampled = drops->feed.rises[QC_STACK_PROBES].sampled;
	bool xdp_sampled = drops->feed.rises[QC_XDP_PROBES].sampled;
	struct known_meaning known[KNOWN_MEANINGS] = {};
	const struct filling f = { drops, reading, snapshot, known };
	unsigned int id;

	for (id = QC_IN_RX_DROPPED; id < QC_NR_HOLDERS; id++)
		qc_held_offer(&drops->held[id], reading->rise[id].n);
	if (add_group(&f, QC_STACK_PROBES, QC_AT_STACK, add_skbs) ||
	    add_group(&f, QC_XDP_PROBES, QC_AT_XDP, add_xdp) ||
	    qc_xdp_overlap_take_off(&drops->overlap, &snapshot->ledger, xdp_sampled) ||
	    put_lines(&f, sampled) || add_skew(&f))
		return -1;
	return qc_drop_cost_take_off(&drops->cost, snapshot,
				     (u64)(drops->feed.cost * (double)snapshot->tsc_khz.n / 1e6));
}

void qc_kernel_drops_close(struct qc_kernel_drops *drops)
{
	qc_drop_feed_close(&drops->feed);
	qc_ledger_free(&drops->lines);
	qc_xdp_overlap_free(&drops->overlap);
	qc_drop_cost_free(&drops->cost);
}
