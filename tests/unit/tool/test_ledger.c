// SPDX-License-Identifier: GPL-2.0
/* The ledger's sums, its differences and each driver's counters. */
#include "base/clock.h"
#include "fixture.h"
#include "nic/nic.h"
#include "record/figures/cost.h"
#include "record/json/codec.h"
#include "record/ledger/drops.h"
#include "source/ledger/nic.h"

static struct qc_snapshot a, b;
static struct qc_ledger sum;

static int set_up(void **state UNUSED)
{
	make_snapshot(&a, 1);
	make_snapshot(&b, 2);
	qc_ledger_free(&a.ledger);
	qc_ledger_free(&b.ledger);
	a.ledger.measured = true;
	b.ledger.measured = true;
	return 0;
}

static int tear_down(void **state UNUSED)
{
	qc_snapshot_free(&a);
	qc_snapshot_free(&b);
	qc_ledger_free(&sum);
	return 0;
}

#define ADD(snapshot, at, count, ...)                                                 \
	qc_ledger_insert(&(snapshot).ledger, &(struct qc_loss){ .place = QC_AT_##at,  \
								.n = qc_value(count), \
								__VA_ARGS__ })

static struct qc_loss_totals step(void)
{
	assert_int_equal(qc_ledger_add(&sum, &a, &b), 0);
	return qc_ledger_totals(&sum);
}

static void readers_are_not_added_up(void **state UNUSED)
{
	struct qc_loss_totals totals;

	ADD(b, PACKET_SOCKET, 300, .inode = 1);
	ADD(b, RING, 7);
	totals = qc_ledger_totals(&b.ledger);
	assert_int_equal(totals.lost, 307);
	assert_false(totals.at_least);

	ADD(b, CAPMOD, 200);
	ADD(b, PACKET_SOCKET, 250, .inode = 2, .fanout = qc_value(0));
	ADD(b, PACKET_SOCKET, 150, .inode = 3, .fanout = qc_value(0));
	totals = qc_ledger_totals(&b.ledger);
	assert_int_equal(totals.lost, 407);
	assert_int_equal(totals.unreceived, 7);
	assert_true(totals.at_least);
}

static void only_losses_are_lost(void **state UNUSED)
{
	struct qc_loss_totals totals;

	ADD(b, RING, 1);
	ADD(b, RING, 1, .kind = QC_PART, .queue = qc_value(3));
	ADD(b, FILTER, 10, .kind = QC_HARMLESS);
	ADD(b, ALLOCATION, 100, .kind = QC_FAILURES);
	ADD(b, BACKLOG, 1000, .machine_wide = true, .in_dropped = true);
	b.ledger.dropped = qc_value(1020);
	totals = qc_ledger_totals(&b.ledger);
	assert_int_equal(totals.lost, 1001);
	assert_int_equal(totals.lost_here, 1);
	assert_int_equal(totals.harmless, 10);
	assert_int_equal(totals.unexplained.n, 20);
}

static void a_wrap_counts_and_a_reset_does_not(void **state UNUSED)
{
	ADD(a, RING, UINT32_MAX - 4, .wraps32 = true);
	ADD(b, RING, 5, .wraps32 = true);
	ADD(a, WIRE, 900, .wraps32 = true);
	ADD(b, WIRE, 3, .wraps32 = true);
	assert_int_equal(step().lost, 10);
	assert_true(sum.line[0].at_least);
	assert_false(sum.line[1].at_least);
}

static void a_wrap_counts_up_to_the_line_rate_of_bnx2(void **state UNUSED)
{
	b.clock_ns = a.clock_ns + 10 * QC_SEC;
	ADD(a, RING, UINT32_MAX, .wraps32 = true);
	ADD(b, RING, 37200000 - 1, .wraps32 = true);
	ADD(a, NIC, UINT32_MAX, .wraps32 = true);
	ADD(b, NIC, 50000000, .wraps32 = true);
	assert_int_equal(step().lost, 37200000);
	assert_false(sum.line[0].at_least);
	assert_true(sum.line[1].at_least);
}

static void only_a_new_socket_starts_at_zero(void **state UNUSED)
{
	ADD(b, PACKET_SOCKET, 5, .inode = 1);
	ADD(b, RING, 70);
	assert_int_equal(step().lost, 5);

	qc_ledger_free(&sum);
	a.ledger.unseen[QC_AT_PACKET_SOCKET] = "not listed";
	assert_int_equal(step().lost, 0);
}

static void closed_sockets_stay_only_if_they_lost(void **state UNUSED)
{
	ADD(b, PACKET_SOCKET, 5, .inode = 1);
	ADD(b, PACKET_SOCKET, 0, .inode = 2, .tap = true);
	step();
	assert_int_equal(sum.count, 2);
	b.ledger.count = 0;
	assert_int_equal(step().lost, 5);
	assert_int_equal(sum.count, 1);
}

static void it_survives_json(void **state UNUSED)
{
	json_t *json = json_object(), *again = json_object();
	const char *bad = NULL;

	ADD(b, PACKET_SOCKET, UINT64_MAX, .name = "all protocols", .inode = 9, .pid = 4,
	    .process = "a\"b", .tap = true, .fanout = qc_value(0));
	ADD(b, HOOK, 0)->n = qc_no_value("it does not say");
	b.ledger.unseen[QC_AT_RING] = "it is the host's";
	qc_ledger_put(json, &b.ledger);
	qc_ledger_get(&sum, json, &bad);
	qc_ledger_put(again, &sum);
	assert_null(bad);
	assert_true(json_equal(json, again));
	assert_true(sum.line[1].tap && sum.line[1].fanout.measured);
	assert_mentions(sum.line[0].n.why, "does not say");
	json_decref(json);
	json_decref(again);
}

/* Counter i of a dump stands at 2^i, so a sum tells which were taken. */
static const struct dump {
	const char *driver;
	const char *names[8];
	u64 buffer, ring, lost;
} dumps[] = {
	{ "ixgbe",
	  { "rx_missed_errors", "rx_no_dma_resources", "fdir_miss", "alloc_rx_page",
	    "alloc_rx_page_failed" },
	  1,
	  2,
	  3 },
	{ "igb",
	  { "rx_missed_errors", "rx_queue_0_drops", "rx_queue_1_drops", "rx_fifo_errors",
	    "rx_queue_0_csum_err" },
	  1,
	  6,
	  7 },
	{ "i40e", { "port.rx_dropped", "rx_dropped" }, 1, 2, 3 },
	{ "i40e", { "port.rx_discards", "rx_dropped", "rx_missed_errors" }, 1, 4, 7 },
	{ "ice", { "rx_dropped.nic", "rx_dropped", "rx_crc_errors.nic" }, 1, 2, 7 },
	{ "bnx2", { "rx_discards", "rx_fw_discards", "rx_filtered_packets" }, 1, 2, 3 },
	{ "bnx2x", { "rx_brb_discard", "[0]: rx_discards", "rx_discards" }, 1, 4, 5 },
	{ "bnxt_en",
	  { "rx_stat_discard", "[0]: rx_discards", "[10]: rx_discards", "rx_discard_packets_cos0" },
	  1,
	  6,
	  7 },
	{ "mlx4_en", { "rx_fifo_errors", "rx_over_errors", "rx0_dropped" }, 0, 0, 5 },
	{ "mlx5_core",
	  { "rx_discards_phy", "rx_out_of_buffer", "rx0_xdp_drop", "rx0_cache_full" },
	  1,
	  2,
	  3 },
	/* Its drops hold XDP's. */
	{ "virtio_net", { "rx0_xdp_drops", "rx0_kicks", "rx0_drops", "rx_drops" }, 0, 0, 3 },
	{ "ena",
	  { "pps_allowance_exceeded", "conntrack_allowance_exceeded",
	    "conntrack_allowance_available" },
	  0,
	  0,
	  2 },
	{ "vmxnet3", { "pkts rx OOB", "ring full", "pkts rx OOB" }, 0, 5, 5 },
	{ "sfc",
	  { "port_rx_overflow", "port_rx_nodesc_drops", "port_rx_dp_di_dropped_packets" },
	  1,
	  2,
	  3 },
};

static void load(const struct dump *dump)
{
	unsigned int i;

	qc_snapshot_free(&b);
	for (i = 0; dump->names[i]; i++)
		qc_stats_add(&b.nic, dump->names[i], 1U << i);
	QC_TEXT_SET(b.port.driver, qc_nic_recognise(&b.nic));
	assert_string_equal(b.port.driver, dump->driver);
	assert_int_equal(qc_nic_fill_ledger(&b), 0);
}

static void each_drivers_counters_are_placed(void **state UNUSED)
{
	const struct dump *dump;

	for (dump = dumps; dump < dumps + QC_ARRAY_SIZE(dumps); dump++) {
		load(dump);
		assert_int_equal(qc_ledger_at(&b.ledger, QC_AT_NIC_BUFFER, QC_LOST).n,
				 dump->buffer);
		assert_int_equal(qc_ledger_at(&b.ledger, QC_AT_RING, QC_LOST).n, dump->ring);
		assert_int_equal(qc_ledger_totals(&b.ledger).lost, dump->lost);
	}
}

static void drops_by_queue_only_where_counted(void **state UNUSED)
{
	load(&dumps[0]);
	assert_false(qc_ledger_queue(&b.ledger, 0).measured);
	load(&dumps[1]);
	assert_int_equal(qc_ledger_queue(&b.ledger, 1).n, 4);
	assert_true(qc_ledger_queue(&b.ledger, 2).measured);
}

static void mlx5s_port_discards_explain_rx_dropped(void **state UNUSED)
{
	QC_TEXT_SET(b.port.driver, "mlx5_core");
	qc_stats_add(&b.nic, "rx_discards_phy", 700);
	qc_stats_add(&b.nic, "rx_out_of_buffer", 0);
	qc_stats_add(&b.netdev, "rx_dropped", 700);
	assert_int_equal(qc_nic_fill_ledger(&b), 0);
	assert_int_equal(qc_ledger_totals(&b.ledger).lost, 700);
	assert_int_equal(qc_ledger_totals(&b.ledger).unexplained.n, 0);
}

static void fill_virtio(struct qc_snapshot *snapshot, u64 drops, u64 xdp_drops)
{
	QC_TEXT_SET(snapshot->port.driver, "virtio_net");
	qc_stats_add(&snapshot->nic, "rx0_drops", drops);
	qc_stats_add(&snapshot->nic, "rx0_xdp_drops", xdp_drops);
	assert_int_equal(qc_nic_fill_ledger(snapshot), 0);
}

static void virtios_drops_are_reset_with_those_of_xdp(void **state UNUSED)
{
	fill_virtio(&a, 500, 500);
	fill_virtio(&b, 20, 20);
	step();
	assert_unmeasured(qc_figure_of(qc_drops(&sum)), "rx_queue_drops was reset");
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(readers_are_not_added_up),
		CASE(only_losses_are_lost),
		CASE(a_wrap_counts_and_a_reset_does_not),
		CASE(a_wrap_counts_up_to_the_line_rate_of_bnx2),
		CASE(only_a_new_socket_starts_at_zero),
		CASE(closed_sockets_stay_only_if_they_lost),
		CASE(it_survives_json),
		CASE(each_drivers_counters_are_placed),
		CASE(drops_by_queue_only_where_counted),
		CASE(mlx5s_port_discards_explain_rx_dropped),
		CASE(virtios_drops_are_reset_with_those_of_xdp),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
