// SPDX-License-Identifier: GPL-2.0
/* Each driver's entry against its sample: see tests/data/nics/README. */
#include <glob.h>
#include <stdlib.h>

#include "base/file.h"
#include "fixture.h"
#include "nic/nic.h"
#include "source/ledger/nic.h"

#define SAMPLES "tests/data/nics/"

static const struct qc_nic *nic;
static struct qc_snapshot sample;
static struct qc_stats expected;
static unsigned int interrupts;

static void require(bool holds, const char *what)
{
	if (!holds)
		fail_msg("%s: the entry and its sample disagree on %s", nic->driver, what);
}

/* @text is "3 of eth2". */
static void check_interrupt(const char *text, const char *name)
{
	struct qc_nic_irq irq;

	require(qc_nic_irq(&irq, name), name);
	assert_string_equal(QC_PATH("%ju of %s", (uintmax_t)irq.number, irq.port), text);
	interrupts++;
}

static void take_line(char *line)
{
	static const char interrupt[] = "= interrupt ";
	bool is_interrupt = !strncmp(line, interrupt, strlen(interrupt));
	char *colon = is_interrupt ? strchr(line, ':') : strrchr(line, ':');
	u64 n;

	if (!strncmp(line, "= source: ", 10))
		return;
	assert_non_null(colon);
	*colon = '\0';
	if (is_interrupt) {
		check_interrupt(line + strlen(interrupt), colon + 2);
		return;
	}
	assert_true(qc_parse_u64(colon + 2, 10, &n));
	if (!strncmp(line, "link ", 5))
		qc_stats_add(&sample.netdev, line + 5, n);
	else
		qc_stats_add(*line == '=' ? &expected : &sample.nic, line + strspn(line, "= "), n);
}

static void load_sample(void)
{
	FILE *file = fopen(QC_PATH(SAMPLES "%s.txt", nic->driver), "re");
	char line[256];

	if (!file)
		fail_msg("%s has no sample in " SAMPLES, nic->driver);
	interrupts = 0;
	while (fgets(line, sizeof(line), file)) {
		line[strcspn(line, "\n")] = '\0';
		take_line(line);
	}
	fclose(file);
	QC_TEXT_SET(sample.port.driver, nic->driver);
}

/* Takes the line out, so that a misspelt one is left over. */
static void expect_sum(const char *what, u64 n)
{
	struct qc_stat *stat = qc_stats_find(&expected, what);

	require(n == (stat ? stat->n : 0), QC_PATH("%s, which is %ju", what, (uintmax_t)n));
	if (stat)
		*stat = expected.stat[--expected.count];
}

static u64 sum_of(const char *pattern)
{
	char name[QC_NAME_SIZE];
	struct qc_value sum = qc_nic_sum(&sample.nic, pattern, name);

	require(sum.measured, pattern);
	return sum.n;
}

static void check_packets(void)
{
	u64 received = 0, in_queues = 0;
	unsigned int i;

	for (i = 0; nic->packets[i]; i++)
		received += sum_of(nic->packets[i]);
	expect_sum("received", received);
	for (i = 0; i < sample.nic.count; i++)
		if (qc_nic_match(nic->queue_packets, sample.nic.stat[i].name, NULL))
			in_queues += sample.nic.stat[i].n;
	require(in_queues || !nic->queue_packets, "the queues' packets");
	expect_sum("in queues", in_queues);
}

static void check_losses(void)
{
	const struct qc_nic_counter *counter;

	for (counter = nic->counters; counter && counter->pattern; counter++)
		if (!(counter->flags & QC_OF_NETDEV))
			sum_of(counter->pattern);
	assert_int_equal(qc_nic_fill_ledger(&sample), 0);
	for (int place = 0; place < QC_NR_PLACES; place++)
		for (int kind = 0; kind < QC_PART; kind++)
			expect_sum(QC_PATH("%s at %s", qc_loss_kind_names[kind],
					   qc_place_names[place]),
				   qc_ledger_at(&sample.ledger, place, kind).n);
	for (int place = 0; nic->counters && place < QC_NR_PLACES; place++)
		expect_sum(QC_PATH("unseen at %s", qc_place_names[place]),
			   !!sample.ledger.unseen[place]);
}

static void check_indicators(void)
{
	for (int which = 0; which < QC_NR_INDICATORS; which++) {
		const char *name = nic->indicators[which];

		if (!name)
			continue;
		require(qc_nic_is_indicator(name), name);
		require(sum_of(name) == qc_nic_indicator(&sample.nic, which)->n, name);
	}
}

static void each_entry_reads_its_sample(void **state UNUSED)
{
	for (unsigned int i = 0; (nic = qc_nic_at(i)); i++) {
		assert_ptr_equal(qc_nic_find(nic->driver), nic);
		if (!*nic->driver || (!nic->counters && !nic->irqs[0]))
			continue;
		load_sample();
		assert_string_equal(qc_nic_recognise(&sample.nic), nic->marker ? nic->driver : "");
		check_packets();
		check_losses();
		check_indicators();
		require(!interrupts == !nic->irqs[0], "whether interrupts have names");
		require(!expected.count, expected.count ? expected.stat[0].name : "");
		qc_snapshot_free(&sample);
	}
	qc_stats_free(&expected);
}

static void each_sample_has_its_entry(void **state UNUSED)
{
	glob_t found;

	assert_int_equal(glob(SAMPLES "*.txt", 0, NULL, &found), 0);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		char *driver = basename(found.gl_pathv[i]);

		*strrchr(driver, '.') = '\0';
		assert_string_equal(qc_nic_find(driver)->driver, driver);
	}
	globfree(&found);
}

static void an_interrupts_form_may_not_suffice(void **state UNUSED)
{
	struct qc_nic_irq irq;

	assert_true(qc_nic_irq(&irq, "ahci-3") && irq.vague);
	assert_true(qc_nic_irq(&irq, "ix0:rxq3") && !irq.vague && !irq.bus);
	assert_true(qc_nic_irq(&irq, "mlx4-3@0000:04:00.0") && !irq.vague);
	assert_true(irq.of_vector);
	assert_string_equal(irq.bus, "0000:04:00.0");
	assert_true(qc_nic_irq(&irq, "mlx5_comp3@pci:0000:3b:00.1") && irq.nic->irqs_name_device);
	assert_string_equal(irq.bus, "0000:3b:00.1");
	assert_false(qc_nic_irq(&irq, "ice-0000:18:00.0:ctrl-TxRx-0"));
	assert_false(qc_nic_irq(&irq, "eth2-TxRx-3x"));
	assert_false(qc_nic_irq(&irq, "3"));
}

static void a_driver_without_an_entry_has_interrupts(void **state UNUSED)
{
	check_interrupt("3 of eth0", "eth0_rx-3");
	check_interrupt("3 of foo", "foo_comp3");
	check_interrupt("3 of foo", "foo-comp-3");
}

static void the_entries_names_are_known(void **state UNUSED)
{
	assert_true(qc_nic_is_known_name("lsc_int"));
	assert_true(qc_nic_is_known_name("xdp drops"));
	assert_true(qc_nic_is_known_name("Rx Queue#"));
	assert_true(qc_nic_is_known_name("rx_queue_12_drops"));
	assert_false(qc_nic_is_known_name("rx_queue__drops"));
	assert_false(qc_nic_is_known_name("lsc_int|x"));
	assert_false(qc_nic_is_known_name("com_no_buffers"));
}

static void a_partial_count_of_dpdks_is_not_believed(void **state UNUSED)
{
	assert_true(qc_nic_find_dpdk("net_ixgbe")->dpdk.counts_missed);
	assert_false(qc_nic_find_dpdk("net_ixgbe_vf")->dpdk.counts_missed);
	assert_false(qc_nic_find_dpdk("net_af_xdp")->dpdk.counts_missed);
}

static void dpdks_early_drops_are_counted_or_avoided(void **state UNUSED)
{
	assert_true(qc_nic_find_dpdk("net_ixgbe")->dpdk.drops_in_q_errors);
	assert_false(qc_nic_find_dpdk("net_ixgbe")->dpdk.hides_early_drops);
	assert_true(qc_nic_find_dpdk("net_e1000_igb")->dpdk.hides_early_drops);
	assert_true(qc_nic_find_dpdk("net_igc")->dpdk.hides_early_drops);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_entry_reads_its_sample),
		cmocka_unit_test(each_sample_has_its_entry),
		cmocka_unit_test(an_interrupts_form_may_not_suffice),
		cmocka_unit_test(a_driver_without_an_entry_has_interrupts),
		cmocka_unit_test(the_entries_names_are_known),
		cmocka_unit_test(a_partial_count_of_dpdks_is_not_believed),
		cmocka_unit_test(dpdks_early_drops_are_counted_or_avoided),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
