// SPDX-License-Identifier: GPL-2.0
/* The ethtool ioctl. What the file does not offer is refused, as by a driver without it. */
#include <errno.h>
#include <linux/ethtool.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "mock.h"

#define SETTING(command, type, field)                                             \
	{                                                                         \
		ETHTOOL_##command, #field, offsetof(struct ethtool_##type, field) \
	}

static const struct {
	uint32_t command;
	const char *name;
	size_t offset;
} settings[] = {
	SETTING(GCHANNELS, channels, max_rx),
	SETTING(GCHANNELS, channels, rx_count),
	SETTING(GCHANNELS, channels, max_combined),
	SETTING(GCHANNELS, channels, combined_count),
	SETTING(GRINGPARAM, ringparam, rx_max_pending),
	SETTING(GRINGPARAM, ringparam, rx_pending),
	SETTING(GCOALESCE, coalesce, rx_coalesce_usecs),
	SETTING(GCOALESCE, coalesce, use_adaptive_rx_coalesce),
	SETTING(GPAUSEPARAM, pauseparam, tx_pause),
};

static bool answer_settings(const struct mock_line *lines, uint32_t *request)
{
	const struct mock_line *line;
	bool offered = false;

	for (line = mock_find(lines, "setting"); line; line = mock_next(line)) {
		for (size_t i = 0; i < sizeof(settings) / sizeof(*settings); i++) {
			if (settings[i].command != *request || strcmp(settings[i].name, line->name))
				continue;
			request[settings[i].offset / sizeof(*request)] = line->value;
			offered = true;
		}
	}
	return offered;
}

static bool answer_driver(const struct mock_line *lines, struct ethtool_drvinfo *info)
{
	snprintf(info->driver, sizeof(info->driver), "%.31s", mock_find(lines, "driver")->name);
	snprintf(info->bus_info, sizeof(info->bus_info), "0000:3b:00.0");
	return true;
}

static bool answer_names(const struct mock_line *lines, struct ethtool_gstrings *names)
{
	const struct mock_line *line;

	names->len = 0;
	if (names->string_set != ETH_SS_STATS)
		return false;
	for (line = mock_find(lines, "stat"); line; line = mock_next(line))
		memcpy(&names->data[(size_t)names->len++ * ETH_GSTRING_LEN], line->name,
		       ETH_GSTRING_LEN);
	return names->len;
}

static bool answer_values(const struct mock_line *lines, struct ethtool_stats *values)
{
	const struct mock_line *line;

	values->n_stats = 0;
	for (line = mock_find(lines, "stat"); line; line = mock_next(line))
		values->data[values->n_stats++] = line->value;
	return true;
}

static bool answer(const struct mock_line *lines, void *request)
{
	switch (*(uint32_t *)request) {
	case ETHTOOL_GDRVINFO:
		return answer_driver(lines, request);
	case ETHTOOL_GSTRINGS:
		return answer_names(lines, request);
	case ETHTOOL_GSTATS:
		return answer_values(lines, request);
	default:
		return answer_settings(lines, request);
	}
}

/* The kernel answers these for any driver. */
static bool is_kernels(const void *request)
{
	uint32_t command = *(const uint32_t *)request;

	return command == ETHTOOL_GGRO || command == ETHTOOL_GFLAGS || command == ETHTOOL_GLINK;
}

int ioctl(int fd, unsigned long request, ...)
{
	struct ifreq *ifr;
	va_list arguments;

	va_start(arguments, request);
	ifr = va_arg(arguments, struct ifreq *);
	va_end(arguments);
	if (request != SIOCETHTOOL || strcmp(ifr->ifr_name, MOCK_PORT) || is_kernels(ifr->ifr_data))
		return (int)syscall(SYS_ioctl, fd, request, ifr);
	if (answer(mock_read(), ifr->ifr_data))
		return 0;
	errno = EOPNOTSUPP;
	return -1;
}
