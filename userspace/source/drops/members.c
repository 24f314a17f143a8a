// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/file.h"
#include "source/drops/members.h"
#include "sys/netns.h"
#include "sys/stacking.h"

/* The kernel's lists are read without its locks, so one that changes may not end. */
#define MAX_STEPS 65536

struct qc_member *qc_members_find(const struct qc_members *members, u64 netns, unsigned int ifindex)
{
	struct qc_member *member;

	qc_for_each_member(member, members)
		if (member->ifindex == ifindex && (!netns || member->netns == netns))
			return member;
	return NULL;
}

bool qc_members_have(const struct qc_members *members, enum qc_role role)
{
	const struct qc_member *member;

	qc_for_each_member(member, members)
		if (member->role == role)
			return true;
	return false;
}

bool qc_members_reach(const struct qc_members *members, u64 netns)
{
	const struct qc_member *member;

	qc_for_each_member(member, members)
		if (member->netns == netns)
			return true;
	return false;
}

const struct qc_link *qc_member_link(const struct qc_members *members,
				     const struct qc_member *member)
{
	return member->netns == members->home ? qc_links_find(&members->links, member->ifindex) :
						NULL;
}

bool qc_member_gets_all(const struct qc_members *members, const struct qc_member *member)
{
	const struct qc_link *link = qc_member_link(members, member);

	return member->role == QC_PORT || (link && !link->link);
}

const char *qc_member_label(const struct qc_members *members, const struct qc_member *member)
{
	return member->role == QC_PORT && members->nr_ports == 1 ? "" : member->name;
}

static int add(struct qc_members *members, const struct qc_kernel_device *device, enum qc_role role)
{
	struct qc_member *member;

	if (qc_members_find(members, device->netns, device->ifindex))
		return 0;
	member = qc_array_add(members, member, count);
	if (!member)
		return -1;
	*member = (struct qc_member){ .netns = device->netns,
				      .ifindex = device->ifindex,
				      .role = role,
				      .address = device->address };
	QC_TEXT_SET(member->name, device->name);
	return 0;
}

static bool is_fed_by_others(const struct qc_members *members, const struct qc_link *upper)
{
	const struct qc_link *lower;

	qc_for_each_link(lower, &members->links) {
		const struct qc_member *member;

		if (!qc_stands_on(upper, lower))
			continue;
		member = qc_members_find(members, members->home, lower->index);
		if (!member || member->role == QC_SHARED)
			return true;
	}
	return false;
}

static void mark_shared(struct qc_members *members)
{
	struct qc_member *member;
	bool changed = true;

	while (changed) {
		changed = false;
		qc_for_each_member(member, members) {
			if (member->role != QC_ABOVE ||
			    !is_fed_by_others(members, qc_member_link(members, member)))
				continue;
			member->role = QC_SHARED;
			changed = true;
		}
	}
}

static int find_at_home(struct qc_members *members, const struct qc_link *named)
{
	struct qc_links found = {};
	int ret = qc_ports_beneath(&found, &members->links, named);
	unsigned int i;

	members->nr_ports = found.count;
	ret = ret ?: qc_add_uppers(&found, &members->links);
	for (i = 0; !ret && i < found.count; i++) {
		struct qc_kernel_device device = { .netns = members->home,
						   .ifindex = found.link[i].index };

		memcpy(device.name, found.link[i].name, sizeof(device.name));
		ret = add(members, &device, i < members->nr_ports ? QC_PORT : QC_ABOVE);
	}
	qc_links_free(&found);
	if (!ret)
		mark_shared(members);
	return ret;
}

#define for_each_step(walk) \
	for (int steps = 0; steps < MAX_STEPS && qc_drop_probes_walk(walk); steps++)

static bool is_on(const char *sysctl)
{
	char text[8];

	return !qc_file_read(QC_PATH("/proc/sys/net/%s", sysctl), text, sizeof(text)) &&
	       strcmp(text, "0");
}

/* Whether a router or its bridge can send the veth @ifindex a packet from a port. */
static bool is_fed(const struct qc_members *members, unsigned int ifindex)
{
	const struct qc_link *link = qc_links_find(&members->links, ifindex);

	if (qc_members_find(members, members->home, ifindex))
		return members->nr_ports > 1;
	return members->routes || (link && qc_members_find(members, members->home, link->master));
}

static int locate(struct qc_members *members)
{
	struct qc_walk walk = { .list = QC_ALL_DEVICES };

	for_each_step(&walk) {
		struct qc_member *member = qc_members_find(members, members->home,
							   walk.device.ifindex);

		if (member)
			member->address = walk.device.address;
		if (walk.peer.netns && walk.peer.netns != members->home &&
		    is_fed(members, walk.device.ifindex) && add(members, &walk.peer, QC_CONTAINER))
			return -1;
	}
	return 0;
}

static int add_uppers(struct qc_members *members, struct qc_member lower)
{
	struct qc_walk walk = { .list = QC_UPPER_DEVICES, .owner = lower.address };

	for_each_step(&walk)
		if (walk.device.netns &&
		    add(members, &walk.device, lower.role == QC_PORT ? QC_ABOVE : lower.role))
			return -1;
	return 0;
}

static int add_napis(struct qc_members *members, u64 port)
{
	struct qc_walk walk = { .list = QC_NAPIS, .owner = port };

	for_each_step(&walk)
		if (!qc_array_append(members, napi_id, nr_napis, &walk.napi_id))
			return -1;
	return 0;
}

static int find_elsewhere(struct qc_members *members)
{
	unsigned int i;

	members->routes = is_on("ipv4/ip_forward") || is_on("ipv6/conf/all/forwarding");
	if (locate(members))
		return -1;
	for (i = 0; i < members->count && i < MAX_STEPS; i++)
		if (add_uppers(members, members->member[i]))
			return -1;
	for (i = 0; i < members->nr_ports; i++) {
		if (add_napis(members, members->member[i].address))
			return -1;
		/* A device of the kernel's own making may do without NAPI. */
		if (*qc_member_link(members, &members->member[i])->kind &&
		    qc_members_have(members, QC_SHARED))
			qc_drop_probes_follow();
	}
	return 0;
}

int qc_members_read(struct qc_members *members, const char *interface, bool traced,
		    struct qc_error *err)
{
	const struct qc_link *link;

	*members = (struct qc_members){ .home = qc_netns_current() };
	if (qc_links_list(&members->links))
		return qc_cannot(err,
				 "cannot list the interfaces: %m; check that netlink is allowed here");
	qc_for_each_link(link, &members->links) {
		if (strcmp(link->name, interface))
			continue;
		if (find_at_home(members, link) || (traced && find_elsewhere(members)))
			return qc_no_memory(err);
		return 0;
	}
	return qc_bad_input(err, "there is no interface '%s'; 'ip link' lists them", interface);
}

void qc_members_free(struct qc_members *members)
{
	free(members->member);
	free(members->napi_id);
	qc_links_free(&members->links);
	*members = (struct qc_members){};
}
