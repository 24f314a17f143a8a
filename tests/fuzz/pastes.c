// SPDX-License-Identifier: GPL-2.0
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	QCYCLES("doctor", as_file(0, data, size));
	if (size % 4 == 0)
		QCYCLES("diff", as_file(0, data, size / 2), as_file(1, data + size / 2, size / 2));
	return 0;
}
