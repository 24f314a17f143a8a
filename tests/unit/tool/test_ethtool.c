// SPDX-License-Identifier: GPL-2.0
/* Reading a NIC's counters while "ethtool -L" changes how many there are. */
#include <errno.h>
#include <net/if.h>
#include <sys/ioctl.h>

#include "fixture.h"
#include "sys/ethtool.h"

static unsigned int lines, changes;

/* Stands in for the kernel: line N is named "qN", and holds N. */
int ioctl(int fd UNUSED, unsigned long request, ...)
{
	struct ethtool_gstrings *names;
	struct ethtool_stats *values;
	va_list arguments;
	unsigned int i;

	va_start(arguments, request);
	names = (void *)va_arg(arguments, struct ifreq *)->ifr_data;
	va_end(arguments);
	if (names->cmd == ETHTOOL_GSTRINGS) {
		names->len = lines;
		for (i = 0; i < lines; i++)
			snprintf((char *)&names->data[(size_t)i * ETH_GSTRING_LEN], ETH_GSTRING_LEN,
				 "q%u", i);
		return 0;
	}
	if (changes) {
		changes--;
		lines++;
	}
	values = (void *)names;
	values->n_stats = lines;
	for (i = 0; i < lines; i++)
		values->data[i] = i;
	return 0;
}

static void one_change_costs_no_reading(void **state UNUSED)
{
	struct qc_stats stats = {};

	lines = 2;
	changes = 1;
	assert_int_equal(qc_ethtool_stats(&stats, "eth2"), 0);
	assert_int_equal(stats.count, 3);
	assert_int_equal(qc_stats_find(&stats, "q2")->n, 2);
	qc_stats_free(&stats);
}

static void endless_changes_give_no_values(void **state UNUSED)
{
	struct qc_stats stats = {};

	lines = 2;
	changes = 100;
	assert_int_equal(qc_ethtool_stats(&stats, "eth2"), -1);
	assert_int_equal(errno, EAGAIN);
	assert_int_equal(stats.count, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_change_costs_no_reading),
		cmocka_unit_test(endless_changes_give_no_values),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
