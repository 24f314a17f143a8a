// SPDX-License-Identifier: GPL-2.0
#include <qcycles/handler.h>

#include "test.h"

/* 192.0.2.1:1000 to 192.0.2.2:53, with one word of IP options. */
static const u8 udp4[64] = {
	[12] = 0x08, [14] = 0x46, [23] = 17, [26] = 192,  0,	2, 1,  192,
	0,	     2,		  2,	     [38] = 0x03, 0xe8, 0, 53,
};

/* ::1:80 to ::2:81, after a hop-by-hop header and a first fragment's. */
static const u8 tcp6[96] = {
	[12] = 0x86, 0xdd,     0x60,	 [20] = 0,  [37] = 1,  [53] = 2,
	[54] = 44,   [62] = 6, [65] = 1, [71] = 80, [73] = 81,
};

static u64 digest(const u8 *frame, u32 caplen, u32 wirelen, u32 vlan)
{
	return qc_handle(QC_HANDLER_PARSE, frame, caplen, wirelen, vlan, NULL);
}

TEST(finds_ports_behind_options_and_extensions)
{
	struct qc_headers headers;

	qc_parse(udp4, sizeof(udp4), 0, &headers);
	assert_memory_equal(headers.tuple.dst, "\xc0\0\2\2", 4);
	assert_int_equal(headers.tuple.src_port, 1000);
	assert_int_equal(headers.tuple.dst_port, 53);

	qc_parse(tcp6, sizeof(tcp6), 0, &headers);
	assert_int_equal(headers.tuple.protocol, QC_IP_TCP);
	assert_int_equal(headers.tuple.dst_port, 81);
	assert_int_equal(headers.transport, 70);
}

TEST(a_later_fragment_has_no_ports)
{
	struct qc_headers headers;
	u8 frame[sizeof(tcp6)];

	memcpy(frame, udp4, sizeof(udp4));
	frame[21] = 1;
	qc_parse(frame, sizeof(udp4), 0, &headers);
	assert_int_equal(headers.tuple.protocol, QC_IP_UDP);
	assert_int_equal(headers.tuple.dst_port, 0);

	memcpy(frame, tcp6, sizeof(tcp6));
	frame[65] = 8;
	qc_parse(frame, sizeof(tcp6), 0, &headers);
	assert_int_equal(headers.tuple.protocol, QC_IP_TCP);
	assert_int_equal(headers.tuple.dst_port, 0);
}

/* AddressSanitizer watches the end of each exact-size copy. */
TEST(never_reads_past_a_cut)
{
	struct qc_headers headers;
	u32 len;

	for (len = 1; len <= sizeof(tcp6); len++) {
		u8 *cut = memcpy(malloc(len), tcp6, len);

		qc_parse(cut, len, 0, &headers);
		assert_int_equal(headers.tuple.dst_port, len >= 74 ? 81 : 0);
		free(cut);
	}
}

TEST(a_tag_digests_the_same_stripped_or_not)
{
	u8 tagged[sizeof(udp4) + 4] = { [12] = 0x81, [15] = 7 };
	u32 vlan = QC_VLAN_PRESENT | 7;

	memcpy(tagged + 16, udp4 + 12, sizeof(udp4) - 12);
	assert_int_equal(digest(tagged, 68, 68, 0), digest(udp4, 64, 68, vlan));
	assert_int_equal(digest(tagged, 60, 60, 0), digest(udp4, 60, 64, vlan));
	assert_int_not_equal(digest(udp4, 64, 68, 0), digest(udp4, 64, 68, QC_VLAN_PRESENT));
}

TEST(each_field_of_the_tuple_changes_the_digest)
{
	static const unsigned int fields[] = { 23, 29, 33, 39, 41 };
	u64 original = digest(udp4, 64, 64, 0);
	u8 frame[sizeof(udp4)];
	unsigned int i;

	for (i = 0; i < 5; i++) {
		memcpy(frame, udp4, sizeof(udp4));
		frame[fields[i]] ^= 0x17;
		assert_int_not_equal(digest(frame, 64, 64, 0), original);
	}
	assert_int_not_equal(digest(udp4, 64, 65, 0), original);
	assert_int_not_equal(qc_count(100) + qc_count(300), 2 * qc_count(200));
}

TEST(a_full_flow_table_evicts_and_keeps_its_big_flows)
{
	struct qc_handler_state mine = { .flows = calloc(1, sizeof(*mine.flows)) };
	struct qc_headers headers;
	u8 frame[sizeof(udp4)];
	u32 i;

	qc_flows_init(mine.flows);
	memcpy(frame, udp4, sizeof(udp4));
	for (i = 0; i < 4 * QC_FLOW_SLOTS; i++) {
		assert_int_equal(qc_handle(QC_HANDLER_FLOWS_SHARED, udp4, 64, 64, 0, &mine),
				 digest(udp4, 64, 64, 0));
		memcpy(frame + 26, &i, 4);
		qc_handle(QC_HANDLER_FLOWS, frame, 64, 64, 0, &mine);
	}
	assert_int_equal(mine.flows->packets, 8 * QC_FLOW_SLOTS);
	assert_true(mine.flows->evictions >= 3ULL * QC_FLOW_SLOTS);

	qc_parse(udp4, 64, 0, &headers);
	assert_int_equal(qc_flows_find(mine.flows, qc_tuple_hash(&headers.tuple), &headers.tuple)
				 ->packets,
			 4 * QC_FLOW_SLOTS);
	free(mine.flows);
}

TEST(handler_names_are_read_strictly)
{
	static const char *const bad[] = {
		"",	   "Count",   "spin",	      "spin:",
		"spin:1k", "spin:-1", "spin:1000001", "spin:4294967297",
	};
	struct qc_handler_spec spec;
	size_t i;

	assert_true(qc_handler_lookup("flows-shared", &spec));
	assert_int_equal(spec.id, QC_HANDLER_FLOWS_SHARED);
	assert_true(qc_handler_lookup("spin:1000000", &spec));
	assert_int_equal(spec.id, QC_HANDLER_SPIN);
	assert_int_equal(spec.spin, 1000000);
	for (i = 0; i < 8; i++)
		assert_false(qc_handler_lookup(bad[i], &spec));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(finds_ports_behind_options_and_extensions),
		cmocka_unit_test(a_later_fragment_has_no_ports),
		cmocka_unit_test(never_reads_past_a_cut),
		cmocka_unit_test(a_tag_digests_the_same_stripped_or_not),
		cmocka_unit_test(each_field_of_the_tuple_changes_the_digest),
		cmocka_unit_test(a_full_flow_table_evicts_and_keeps_its_big_flows),
		cmocka_unit_test(handler_names_are_read_strictly),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
