// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "base/wait.h"
#include "control/netdev.h"
#include "sys/netns.h"

#include <linux/rtnetlink.h>

#define CARRIER_SECONDS 20

static struct ifinfomsg *begin_change(union qc_rtnl_request *request, unsigned int index)
{
	struct ifinfomsg *info = qc_rtnl_begin(request, RTM_SETLINK, 0, sizeof(*info));

	info->ifi_index = (int)index;
	return info;
}

int qc_netdev_check_name(const struct qc_link *link, struct qc_error *err)
{
	if (if_nametoindex(link->name) == link->index)
		return 0;
	return qc_cannot(err, "%s was renamed or removed during the run; run it again", link->name);
}

static bool has_carrier_or_must_stop(void *name)
{
	struct qc_error ignored;
	struct qc_link link;

	return qc_stop_requested() || (!qc_link_get(&link, name, &ignored) && link.carrier);
}

int qc_netdev_bring_up(const struct qc_link *link, struct qc_error *err)
{
	union qc_rtnl_request request;
	struct ifinfomsg *info = begin_change(&request, link->index);
	struct qc_link now;

	info->ifi_flags = IFF_UP;
	info->ifi_change = IFF_UP;
	if (qc_netdev_check_name(link, err) || qc_link_get(&now, link->name, err))
		return -1;
	if (!(now.flags & IFF_UP) && qc_rtnl_talk(&request, NULL, NULL))
		return qc_cannot(err, "cannot set %s up: %m; see dmesg", link->name);
	if (!qc_poll_until(has_carrier_or_must_stop, now.name, CARRIER_SECONDS * QC_SEC))
		return qc_cannot(err,
				 "%s has no carrier after %d s; check its cable and the other end",
				 link->name, CARRIER_SECONDS);
	return qc_stop_requested() ? qc_interrupted(err) : 0;
}

/* IFF_RUNNING follows the carrier, once the rest of the kernel has been told. */
static bool is_running_or_down(void *name)
{
	struct qc_error ignored;
	struct qc_link link;

	return qc_link_get(&link, name, &ignored) || !(link.flags & IFF_UP) ||
	       (link.carrier && link.flags & IFF_RUNNING);
}

bool qc_netdev_await_running(const char *interface)
{
	return qc_poll_until(is_running_or_down, (char *)interface, CARRIER_SECONDS * QC_SEC);
}

static int send_request(void *request)
{
	return qc_netlink_send(NETLINK_ROUTE, request, NULL, NULL);
}

struct passage {
	const char *passing_name;
	const char *name;
	unsigned int index;
	int home;
};

static int go_home(void *data)
{
	const struct passage *passage = data;
	unsigned int now = if_nametoindex(passage->passing_name);
	union qc_rtnl_request request;

	begin_change(&request, now);
	mnl_attr_put_strz(&request.header, IFLA_IFNAME, passage->name);
	if (!now || send_request(&request))
		return -1;
	begin_change(&request, now);
	mnl_attr_put_u32(&request.header, IFLA_NET_NS_FD, passage->home);
	mnl_attr_put_u32(&request.header, IFLA_NEW_IFINDEX, passage->index);
	return send_request(&request);
}

/*
 * An index can be chosen only as an interface enters a namespace. The kernel looks
 * for a new interface's name where the request is sent, where it may be taken.
 */
int qc_netdev_pass_through(struct nlmsghdr *request, u64 from, u64 to, const char *name,
			   unsigned int index)
{
	struct passage passage = { QC_PATH("qcycles%d", getpid()), name, index, qc_netns_open(to) };
	int away = passage.home < 0 ? -1 : qc_netns_make();
	int ret = -1, cause;

	if (request->nlmsg_type != RTM_NEWLINK)
		passage.passing_name = name;
	if (away >= 0) {
		mnl_attr_put_u32(request, IFLA_NET_NS_FD, away);
		mnl_attr_put_strz(request, IFLA_IFNAME, passage.passing_name);
		ret = qc_netns_run(from, send_request, request);
		if (!ret)
			ret = qc_netns_run_in(away, go_home, &passage);
	}
	cause = errno;
	if (away >= 0)
		close(away);
	if (passage.home >= 0)
		close(passage.home);
	errno = cause;
	return ret;
}

int qc_netdev_renumber(const char *interface, unsigned int index, const char *name)
{
	unsigned int now = if_nametoindex(interface), named = if_nametoindex(name);
	union qc_rtnl_request request;
	u64 here = qc_netns_current();

	errno = now ? EEXIST : ENODEV;
	if (!now || (named && named != now))
		return -1;
	begin_change(&request, now);
	return qc_netdev_pass_through(&request.header, here, here, name, index);
}
