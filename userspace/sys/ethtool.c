// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"
#include "sys/ethtool.h"

int qc_interface_ioctl(const char *interface, unsigned long command, void *request)
{
	int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0), ret, cause;
	struct ifreq ifr = { .ifr_data = request };

	if (fd < 0)
		return -1;
	memcpy(ifr.ifr_name, interface, strnlen(interface, IFNAMSIZ - 1));
	ret = ioctl(fd, command, &ifr);
	cause = errno;
	close(fd);
	errno = cause;
	return ret < 0 ? -1 : 0;
}

int qc_ethtool(const char *interface, void *request)
{
	return qc_interface_ioctl(interface, SIOCETHTOOL, request);
}

/* @field is within @request, which is sent first. */
static struct qc_value ask(const char *interface, void *request, const u32 *field)
{
	if (qc_ethtool(interface, request))
		return qc_no_value("the driver does not report it");
	return qc_value(*field);
}

static void read_settings(struct qc_value *setting, const char *name)
{
	struct ethtool_coalesce coalesce = { .cmd = ETHTOOL_GCOALESCE };
	struct ethtool_pauseparam pause = { .cmd = ETHTOOL_GPAUSEPARAM };
	struct ethtool_channels channels = { .cmd = ETHTOOL_GCHANNELS };
	struct ethtool_ringparam ring = { .cmd = ETHTOOL_GRINGPARAM };
	struct ethtool_value flags = { .cmd = ETHTOOL_GFLAGS };
	struct ethtool_value gro = { .cmd = ETHTOOL_GGRO };

	setting[QC_SET_RX_QUEUES] = ask(name, &channels, &channels.rx_count);
	setting[QC_SET_RX_QUEUES].n += channels.combined_count;
	setting[QC_SET_RX_RING] = ask(name, &ring, &ring.rx_pending);
	setting[QC_SET_GRO] = ask(name, &gro, &gro.data);
	setting[QC_SET_LRO] = ask(name, &flags, &flags.data);
	setting[QC_SET_LRO].n = !!(flags.data & ETH_FLAG_LRO);
	setting[QC_SET_RX_PAUSE] = ask(name, &pause, &pause.rx_pause);
	setting[QC_SET_TX_PAUSE] = ask(name, &pause, &pause.tx_pause);
	setting[QC_SET_RX_USECS] = ask(name, &coalesce, &coalesce.rx_coalesce_usecs);
	setting[QC_SET_RX_FRAMES] = ask(name, &coalesce, &coalesce.rx_max_coalesced_frames);
	setting[QC_SET_ADAPTIVE_RX] = ask(name, &coalesce, &coalesce.use_adaptive_rx_coalesce);
}

void qc_ethtool_port(struct qc_port *port, const char *interface)
{
	struct ethtool_drvinfo info = { .cmd = ETHTOOL_GDRVINFO };

	QC_TEXT_SET(port->name, interface);
	QC_TEXT_SET(port->driver, qc_ethtool(interface, &info) ? "unknown" : info.driver);
	QC_TEXT_SET(port->bus, info.bus_info);
	read_settings(port->setting, interface);
}

/*
 * The kernel writes as many entries as there are at that moment, whatever the
 * buffer holds, and "ethtool -L" can add some after they were counted. Untouched
 * pages cost nothing, so the buffers are of the largest size that is read.
 */
struct ethtool_gstrings *qc_ethtool_strings(const char *interface, enum ethtool_stringset set)
{
	struct ethtool_gstrings *strings =
		calloc(1, sizeof(*strings) + (size_t)QC_MAX_STATS * ETH_GSTRING_LEN);

	if (!strings)
		return NULL;
	strings->cmd = ETHTOOL_GSTRINGS;
	strings->string_set = set;
	if (qc_ethtool(interface, strings)) {
		free(strings);
		return NULL;
	}
	return strings;
}

static int add_stats(struct qc_stats *stats, const struct ethtool_gstrings *names,
		     const struct ethtool_stats *values)
{
	char name[ETH_GSTRING_LEN + 1] = "";
	size_t i;

	if (names->len != values->n_stats) {
		errno = EAGAIN;
		return -1;
	}
	for (i = 0; i < names->len; i++) {
		memcpy(name, &names->data[i * ETH_GSTRING_LEN], ETH_GSTRING_LEN);
		if (!qc_stats_add(stats, name + strspn(name, " "), values->data[i]))
			return -1;
	}
	return 0;
}

static int read_stats(struct qc_stats *stats, const char *interface)
{
	struct ethtool_gstrings *names = qc_ethtool_strings(interface, ETH_SS_STATS);
	struct ethtool_stats *values;
	int ret = -1;

	if (!names)
		return errno == EOPNOTSUPP ? 0 : -1;
	values = calloc(1, sizeof(*values) + QC_MAX_STATS * sizeof(u64));
	if (values) {
		values->cmd = ETHTOOL_GSTATS;
		if (!qc_ethtool(interface, values))
			ret = add_stats(stats, names, values);
	}
	free(values);
	free(names);
	return ret;
}

/* "ethtool -L" may come between the names and the values. */
int qc_ethtool_stats(struct qc_stats *stats, const char *interface)
{
	int ret, tries = 3;

	do {
		ret = read_stats(stats, interface);
	} while (ret && errno == EAGAIN && --tries);
	return ret;
}
