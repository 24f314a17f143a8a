/* SPDX-License-Identifier: GPL-2.0 */
/* A port is its interface and all that stands on it, in any namespace. */
#ifndef QC_SOURCE_DROPS_MEMBERS_H
#define QC_SOURCE_DROPS_MEMBERS_H

#include "source/drops/probes.h"
#include "sys/link.h"

enum qc_role {
	QC_PORT, /* the interface that was named, or one of the lowest beneath it */
	QC_ABOVE, /* all its packets come from those */
	QC_SHARED, /* some may come from other ports, as with a bridge or a bond */
	QC_CONTAINER, /* a veth that a bridge or a route leads to. Its skbs do not tell from where */
};

struct qc_member {
	u64 netns;
	unsigned int ifindex;
	char name[IFNAMSIZ];
	enum qc_role role;
	u64 address; /* the kernel's, if BPF has found it */
	bool counted; /* its namespace's counters have been read */
};

/**
 * struct qc_members - starts zeroed
 * @member: those of our own namespace come first, and the ports before them
 * @count: how many
 * @nr_ports: of the role QC_PORT
 * @napi_id: those of the ports
 * @nr_napis: how many
 * @home: our own namespace
 * @routes: it forwards packets
 * @links: all its interfaces
 */
struct qc_members {
	QC_DECLARE_ARRAY(struct qc_member, member, count);
	unsigned int nr_ports;

	QC_DECLARE_ARRAY(u32, napi_id, nr_napis);
	u64 home;
	bool routes;
	struct qc_links links;
};

#define qc_for_each_member(one, members) \
	for ((one) = (members)->member; (one) != (members)->member + (members)->count; (one)++)

/* Unless drops are @traced with BPF, it finds only those of our own namespace. */
int qc_members_read(struct qc_members *members, const char *interface, bool traced,
		    struct qc_error *err);
void qc_members_free(struct qc_members *members);

/* NULL if it is none. A @netns of 0 is any. */
struct qc_member *qc_members_find(const struct qc_members *members, u64 netns,
				  unsigned int ifindex);
bool qc_members_have(const struct qc_members *members, enum qc_role role);
bool qc_members_reach(const struct qc_members *members, u64 netns);

/* Of a member in our own namespace, or else NULL. */
const struct qc_link *qc_member_link(const struct qc_members *members,
				     const struct qc_member *member);

/* Whether a tap there sees every packet of a port, as on a bond and not on a VLAN. */
bool qc_member_gets_all(const struct qc_members *members, const struct qc_member *member);

/* For a line of the ledger: "" for the only port. */
const char *qc_member_label(const struct qc_members *members, const struct qc_member *member);

#endif /* QC_SOURCE_DROPS_MEMBERS_H */
