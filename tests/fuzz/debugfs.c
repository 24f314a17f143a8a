// SPDX-License-Identifier: GPL-2.0
#include "fuzz.h"
#include "record/json/codec.h"
#include "source/hooks/debugfs.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	enum qc_module module;
	struct qc_error err;

	for (module = QC_CORE; size && module <= QC_CAPMOD; module++) {
		struct qc_module_text text = { .module = module };
		FILE *file = fmemopen((void *)data, size, "r");

		if (!qc_debugfs_parse(&text, file, "stats", &err))
			json_decref(qc_snapshot_json(&text.part));
		qc_snapshot_free(&text.part);
		fclose(file);
	}
	qc_intern_release(0);
	return 0;
}
