// SPDX-License-Identifier: GPL-2.0
/* A device's IP addresses, and the neighbours that it was told of. */
#include <errno.h>

#include "control/port/kinds.h"
#include "control/port/replay.h"

#define FOREVER UINT32_MAX

/* Those that the kernel sets, as the address is tested or grows old. */
#define PASSING_FLAGS (IFA_F_TENTATIVE | IFA_F_OPTIMISTIC | IFA_F_DADFAILED | IFA_F_DEPRECATED)

#define address_attr(message, type) qc_attr_find(message, sizeof(struct ifaddrmsg), type)

/* With IFA_LOCAL, the other is the peer's. */
static const struct nlattr *local_address(const struct nlmsghdr *reply)
{
	return address_attr(reply, IFA_LOCAL) ?: address_attr(reply, IFA_ADDRESS);
}

static bool is_ours(const struct qc_reading *reading, const struct nlmsghdr *reply)
{
	const struct ifaddrmsg *info = mnl_nlmsg_get_payload(reply);

	return info->ifa_index == reading->device->index;
}

static int dump_addresses(struct qc_reading *reading, u8 family, mnl_cb_t callback)
{
	struct ifaddrmsg all = { .ifa_family = family };
	struct qc_reading of_family = { reading->device, reading->settings, &all };

	return qc_dump(RTM_GETADDR, &all, sizeof(all), callback, &of_family);
}

static bool expires(const struct nlmsghdr *message)
{
	const struct nlattr *times = address_attr(message, IFA_CACHEINFO);

	return times && ((struct ifa_cacheinfo *)mnl_attr_get_payload(times))->ifa_valid != FOREVER;
}

/* The kernel makes temporary addresses anew, and a lease is its client's to keep. */
static int parse_address(const struct nlmsghdr *reply, void *data)
{
	struct ifaddrmsg info = *(struct ifaddrmsg *)mnl_nlmsg_get_payload(reply);
	u32 flags = qc_attr_u32(address_attr(reply, IFA_FLAGS)) & ~PASSING_FLAGS;
	struct qc_reading *reading = data;
	const struct ifaddrmsg *wanted = reading->context;
	union qc_message value, request;
	struct qc_port_setting setting;

	if (!is_ours(reading, reply) || info.ifa_family != wanted->ifa_family ||
	    (info.ifa_family == AF_INET6 && flags & IFA_F_TEMPORARY) ||
	    (expires(reply) && reading->device->reach < QC_REACH_ANY))
		return MNL_CB_OK;
	info.ifa_flags = 0;
	qc_message_begin(&value, RTM_NEWADDR, NLM_F_CREATE | NLM_F_EXCL, &info, sizeof(info));
	qc_message_copy(&value, reply, sizeof(info), QC_ATTR(IFA_ADDRESS) | QC_ATTR(IFA_LOCAL));
	request = value;
	qc_message_copy(&request, reply, sizeof(info),
			~(QC_ATTR(IFA_ADDRESS) | QC_ATTR(IFA_LOCAL) | QC_ATTR(IFA_FLAGS)));
	mnl_attr_put_u32(&request.header, IFA_FLAGS, flags);
	setting = qc_message_setting(&value);
	setting.request = &request;
	setting.request_size = request.header.nlmsg_len;
	setting.by_value = true;
	setting.optional = expires(reply);
	qc_setting_add(reading, setting, "the address %s/%u", QC_ADDRESS(local_address(reply)),
		       info.ifa_prefixlen);
	return MNL_CB_OK;
}

static int read_ipv4(struct qc_reading *reading)
{
	return reading->device->survives ? 0 : dump_addresses(reading, AF_INET, parse_address);
}

static int read_ipv6(struct qc_reading *reading)
{
	return reading->device->survives ? 0 : dump_addresses(reading, AF_INET6, parse_address);
}

/* A lease ends when it would have. The kernel refuses one that has ended. */
static int write_address(const struct qc_device *device, const struct qc_port_setting *setting)
{
	struct ifa_cacheinfo *times;

	if (expires(setting->request)) {
		times = mnl_attr_get_payload(address_attr(setting->request, IFA_CACHEINFO));
		times->ifa_valid = qc_sub(times->ifa_valid, device->age);
		times->ifa_prefered = qc_sub(times->ifa_prefered, device->age);
	}
	return qc_replay(device, setting);
}

const struct qc_setting_kind qc_ipv4_addresses = {
	.name = "IPv4 addresses",
	.reach = QC_REACH_DOWN,
	.flags = QC_NEEDS_CARRIER | QC_SHARED,
	.read = read_ipv4,
	.write = write_address,
};

/* The newest is listed first, and is preferred as a source. */
const struct qc_setting_kind qc_ipv6_addresses = {
	.name = "IPv6 addresses",
	.reach = QC_REACH_DOWN,
	.flags = QC_NEEDS_CARRIER | QC_BACKWARDS | QC_SHARED,
	.read = read_ipv6,
	.write = write_address,
};

static int list_address(const struct nlmsghdr *reply, void *data)
{
	const struct ifaddrmsg *info = mnl_nlmsg_get_payload(reply);
	struct qc_reading *reading = data;

	if (is_ours(reading, reply))
		qc_json_put(reading->settings, QC_ADDRESS(local_address(reply)),
			    json_integer(info->ifa_scope));
	return MNL_CB_OK;
}

json_t *qc_addresses_list(const struct qc_device *device)
{
	struct qc_reading reading = { .device = device, .settings = json_object() };

	if (!dump_addresses(&reading, AF_UNSPEC, list_address))
		return reading.settings;
	json_decref(reading.settings);
	return NULL;
}

/* The kernel makes NOARP entries of its own, for groups and for broadcast. */
static bool was_given(const struct nlmsghdr *reply)
{
	const struct ndmsg *info = mnl_nlmsg_get_payload(reply);

	if (info->ndm_family != AF_INET && info->ndm_family != AF_INET6)
		return false;
	if (info->ndm_flags & (NTF_PROXY | NTF_EXT_LEARNED) || info->ndm_state & NUD_PERMANENT)
		return true;
	return info->ndm_state & NUD_NOARP && info->ndm_type == RTN_UNICAST;
}

static int parse_neighbour(const struct nlmsghdr *reply, void *data)
{
	struct ndmsg info = *(struct ndmsg *)mnl_nlmsg_get_payload(reply);
	struct qc_reading *reading = data;
	union qc_message message;
	struct qc_port_setting setting;

	if (info.ndm_ifindex != (int)reading->device->index || !was_given(reply))
		return MNL_CB_OK;
	info.ndm_flags &= ~NTF_OFFLOADED;
	info.ndm_type = 0;
	qc_message_begin(&message, RTM_NEWNEIGH, NLM_F_CREATE | NLM_F_REPLACE, &info, sizeof(info));
	qc_message_copy(&message, reply, sizeof(info),
			QC_ATTR(NDA_DST) | QC_ATTR(NDA_LLADDR) | QC_ATTR(NDA_PROTOCOL));
	setting = qc_message_setting(&message);
	setting.optional = info.ndm_state & ~NUD_PERMANENT;
	qc_setting_add(reading, setting, "the %sneighbour %s",
		       info.ndm_flags & NTF_PROXY ? "proxy " : "",
		       QC_ADDRESS(qc_attr_find(reply, sizeof(info), NDA_DST)));
	return MNL_CB_OK;
}

static int read_neighbours(struct qc_reading *reading)
{
	struct ndmsg all = {}, proxies = { .ndm_flags = NTF_PROXY };

	if (qc_dump(RTM_GETNEIGH, &all, sizeof(all), parse_neighbour, reading))
		return -1;
	return qc_dump(RTM_GETNEIGH, &proxies, sizeof(proxies), parse_neighbour, reading);
}

/* All but the permanent ones go with the carrier. */
const struct qc_setting_kind qc_neighbours = {
	.name = "neighbours",
	.reach = QC_REACH_RESET,
	.flags = QC_NEEDS_CARRIER | QC_SHARED,
	.read = read_neighbours,
	.write = qc_replay,
};
