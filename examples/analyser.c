// SPDX-License-Identifier: GPL-2.0
/* cc analyser.c $(pkg-config --cflags --libs qcycles-ring) */
#include <qcycles/reader.h>
#include <stdio.h>

static int print(const struct qc_record *record, void *out)
{
	const __u8 *frame = qc_record_data(record); /* in the ring: no copy */

	if (record->caplen >= 14)
		fprintf(out, "%llu ns, queue %u: %u bytes of type %02x%02x\n", record->time_ns,
			record->queue, record->len, frame[12], frame[13]);
	return 0;
}

int main(void)
{
	char error[QC_READER_ERROR_SIZE] = "cannot start the capture";
	struct qc_reader *reader = qc_reader_open(NULL, error);

	if (!reader || qc_reader_start(reader)) {
		fprintf(stderr, "%s\n", error);
		return 1;
	}
	while (qc_reader_wait(reader, -1) > 0 && qc_reader_dispatch(reader, print, stdout) >= 0)
		fflush(stdout);
	qc_reader_close(reader);
	return 0;
}
