// SPDX-License-Identifier: GPL-2.0
/* What looks like an address goes, and what only resembles one stays. */
#include <stdlib.h>

#include "fixture.h"
#include "record/files/collection.h"
#include "record/json/codec.h"

static void assert_redacted(const char *key, const char *text, const char *expected)
{
	json_t *json = json_pack("{ss}", key, text);
	struct qc_redactor redactor = {};
	struct qc_error err;
	int pass;

	for (pass = 0; pass < 2; pass++) {
		assert_int_equal(qc_redact(&redactor, json, &err), 0);
		assert_string_equal(qc_json_text(json, key), expected);
	}
	qc_redactor_free(&redactor);
	json_decref(json);
}

static void addresses_go(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "enx020000000001 wlx020000000002 enx020000000001", "enxMAC1 wlxMAC2 enxMAC1" },
		{ "irq/45-wwx02000", "irq/45-wwxMAC1" },
		{ "192.0.2.1-manag,192.0.2.2", "IP1-manag,IP2" },
		{ "[fe80::1]:9 2001:db8:0:1:2:", "[IP1]:9 IP2" },
		{ "to 02:00:00:00:00:01.", "to MAC1." },
		{ "000d3af1-c2d4-000d-3af1-c2d4000d3af1", "GUID1" },
		{ "run /home/alice/perf", "run HOME1/perf" },
	};
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(cases); i++)
		assert_redacted("name", cases[i][0], cases[i][1]);
}

static void other_names_stay(void **state UNUSED)
{
	static const char *const names[] = {
		"2a3b:00:02.0", "core::f64::add", "fn.isra.0.cold.1", "mlx5_core",
		"rx-0.packets", "enX0",		  "12:30:59",	      "rec-2026-12-31-08-00",
	};
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(names); i++)
		assert_redacted("name", names[i], names[i]);
	assert_redacted("module", "libz.so.1.2.13.1", "libz.so.1.2.13.1");
	assert_redacted("bus", "0000:3b:00.1", "0000:3b:00.1");
	assert_redacted("bus", "10000:01:00.0", "10000:01:00.0");
	assert_redacted("bus", "", "");
}

/* hv_netvsc's bus-info is 31 characters of a GUID that holds the MAC address. */
static void a_collection_from_azure_has_no_mac(void **state UNUSED)
{
	struct qc_profile profile = { .samples = qc_no_value("none") };
	struct qc_redactor redactor = {};
	struct qc_snapshot snapshot;
	struct qc_error err;
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);
	json_t *line;

	make_snapshot(&snapshot, 1);
	QC_TEXT_SET(snapshot.machine.host_key, "3af1");
	QC_TEXT_SET(snapshot.machine.kernel, "5.15.153.1-microsoft");
	QC_TEXT_SET(snapshot.port.bus, "000d3af1-c2d4-000d-3af1-c2d4000");
	qc_stats_add(&snapshot.nic, "enx000d3af1c2d4_drops", 1);
	qc_stats_add(&snapshot.nic, "last", 2);
	line = qc_collection_begin(&snapshot);
	qc_collection_add(line, &snapshot);
	assert_int_equal(qc_collection_write(out, line, &profile, &redactor, &err), 0);
	fclose(out);

	assert_null(strstr(text, "3af1"));
	assert_non_null(strstr(text, "\"host\":\"\""));
	assert_non_null(strstr(text, "5.15.153.1-microsoft"));
	assert_non_null(strstr(text, "\"bus\":\"not PCI\""));
	assert_non_null(strstr(text, "\"enxMAC1_drops\":1,\"last\":2"));
	free(text);
	qc_redactor_free(&redactor);
	qc_snapshot_free(&snapshot);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(addresses_go),
		cmocka_unit_test(other_names_stay),
		cmocka_unit_test(a_collection_from_azure_has_no_mac),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
