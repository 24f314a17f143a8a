// SPDX-License-Identifier: GPL-2.0
/* Bursts of mbufs that no virtual device makes: shared, foreign or stripped. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <rte_eal.h>
#include <rte_string_fns.h>

#include <qcycles/parse.h>

#include "burst.h"
#include "handlers.h"

#define POOL_SIZE 63
#define COUNT 4
#define TAG 0x2005

static struct rte_mempool *pool, *other_pool;
static struct rte_mbuf *mbufs[COUNT];

static struct rte_mbuf *frame(struct rte_mempool *from, u16 len)
{
	struct rte_mbuf *m = rte_pktmbuf_alloc(from);

	assert_non_null(m);
	memset(rte_pktmbuf_append(m, len), 0, len);
	return m;
}

static int fill(void **state __rte_unused)
{
	for (int i = 0; i < COUNT; i++)
		mbufs[i] = frame(pool, 60);
	return 0;
}

static void scan_and_free(bool plain)
{
	struct burst_summary summary = burst_scan(mbufs, COUNT, pool);

	assert_int_equal(summary.plain, plain);
	burst_free(mbufs, COUNT, &summary, pool);
}

static void assert_all_back(void)
{
	assert_int_equal(rte_mempool_avail_count(pool), POOL_SIZE);
	assert_int_equal(rte_mempool_avail_count(other_pool), POOL_SIZE);
}

static void plain_mbufs_go_back_at_once(void **state __rte_unused)
{
	assert_int_equal(burst_scan(mbufs, COUNT, pool).bytes, COUNT * 60);
	scan_and_free(true);
	assert_all_back();
}

static void chains_are_freed_whole(void **state __rte_unused)
{
	rte_pktmbuf_chain(mbufs[1], frame(pool, 100));
	rte_pktmbuf_chain(mbufs[1], frame(pool, 100));
	scan_and_free(false);
	assert_all_back();
}

static void foreign_mbufs_go_home(void **state __rte_unused)
{
	rte_pktmbuf_free(mbufs[3]);
	mbufs[3] = frame(other_pool, 60);
	scan_and_free(false);
	assert_all_back();
}

static void shared_mbufs_outlive_the_burst(void **state __rte_unused)
{
	struct rte_mbuf *clone = rte_pktmbuf_clone(mbufs[0], pool);

	scan_and_free(false);
	assert_int_equal(rte_mempool_in_use_count(pool), 2);

	fill(NULL);
	rte_pktmbuf_free(mbufs[2]);
	mbufs[2] = clone;
	scan_and_free(false);
	assert_all_back();
}

static void sizes_fall_into_their_classes(void **state __rte_unused)
{
	static const u32 lengths[COUNT] = { 127, 128, 1522, 1523 };
	u64 count[QC_NR_COUNTERS] = {};
	struct burst_summary summary;

	for (int i = 0; i < COUNT; i++)
		rte_pktmbuf_append(mbufs[i], lengths[i] - 60);
	summary = burst_scan(mbufs, COUNT, pool);
	burst_count_sizes(mbufs, COUNT, &summary, count);
	assert_int_equal(count[QC_SIZE_SHORT], 1);
	assert_int_equal(count[QC_SIZE_STANDARD], 2);
	assert_int_equal(count[QC_SIZE_JUMBO], 1);
	scan_and_free(true);
}

static void stripped_tags_digest_as_on_the_wire(void **state __rte_unused)
{
	const u8 tag[] = { QC_ETHERTYPE_VLAN >> 8, 0, TAG >> 8, TAG & 0xff };
	const struct qc_handler_spec spec = { .id = QC_HANDLER_PARSE };
	struct handler handler;

	rte_pktmbuf_append(mbufs[0], sizeof(tag));
	memcpy(rte_pktmbuf_mtod_offset(mbufs[0], u8 *, 12), tag, sizeof(tag));
	mbufs[1]->ol_flags |= RTE_MBUF_F_RX_VLAN_STRIPPED;
	mbufs[1]->vlan_tci = TAG;

	assert_int_equal(handler_init(&handler, &spec, NULL, SOCKET_ID_ANY), 0);
	assert_int_equal(handler.any(&mbufs[1], 1, handler.state),
			 handler.plain(&mbufs[0], 1, handler.state));
	assert_int_not_equal(handler.any(&mbufs[1], 1, handler.state),
			     handler.any(&mbufs[2], 1, handler.state));
	handler_free(&handler);

	assert_int_equal(burst_count_stripped(mbufs, COUNT), 1);
	scan_and_free(false);
}

static struct rte_mempool *create_pool(const char *name)
{
	return rte_pktmbuf_pool_create(name, POOL_SIZE, 0, 0, RTE_MBUF_DEFAULT_BUF_SIZE,
				       SOCKET_ID_ANY);
}

static int start_eal(void **state __rte_unused)
{
	char line[] = "test_burst --no-pci --no-huge --no-shconf --log-level=error";
	char *argv[8] = {};
	int argc = rte_strsplit(line, sizeof(line), argv, RTE_DIM(argv), ' ');

	if (rte_eal_init(argc, argv) < 0)
		return -1;
	pool = create_pool("pool");
	other_pool = create_pool("other");
	return pool && other_pool ? 0 : -1;
}

static int stop_eal(void **state __rte_unused)
{
	return rte_eal_cleanup();
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(plain_mbufs_go_back_at_once, fill),
		cmocka_unit_test_setup(chains_are_freed_whole, fill),
		cmocka_unit_test_setup(foreign_mbufs_go_home, fill),
		cmocka_unit_test_setup(shared_mbufs_outlive_the_burst, fill),
		cmocka_unit_test_setup(sizes_fall_into_their_classes, fill),
		cmocka_unit_test_setup(stripped_tags_digest_as_on_the_wire, fill),
	};

	return cmocka_run_group_tests(tests, start_eal, stop_eal);
}
