// SPDX-License-Identifier: GPL-2.0
/* The options of -w. Their letters are tcpdump's. */
#include <getopt.h>
#include <stdlib.h>

#include "options.h"

#define MIN_FILE_MB 0.001
#define MAX_FILE_MB 1e9

static int parse_file_size(u64 *bytes, struct qc_error *err)
{
	char *end;
	double megabytes = strtod(optarg, &end);

	if (*end || !(megabytes >= MIN_FILE_MB && megabytes <= MAX_FILE_MB))
		return qc_bad_input(err,
				    "bad --file-size '%s'; give millions of bytes, such as 100",
				    optarg);
	*bytes = (u64)(megabytes * 1e6);
	return 0;
}

int options_parse_writer(struct options *o, int option, struct qc_error *err)
{
	struct qc_writer_options *writer = &o->writer;
	u64 snaplen = 0;

	switch (option) {
	case 's':
		if (options_number("snaplen", 0, QC_RING_MAX_SNAPLEN, &snaplen, err))
			return -1;
		writer->snaplen = snaplen ?: QC_RING_MAX_SNAPLEN;
		return 0;
	case 'C':
		return parse_file_size(&writer->rotate_bytes, err);
	case 'G':
		return options_number("file-seconds", 1, INT32_MAX, &writer->rotate_seconds, err);
	case 'W':
		return options_number("files", 1, INT32_MAX, &writer->files, err);
	case 'R':
		return options_number("ring-mb", 1, QC_RING_MAX_MB, &o->ring_mb, err);
	case 'F':
		o->format = optarg;
		return 0;
	default:
		writer->per_queue = true;
		return 0;
	}
}

/* As with tcpdump's -c, the count is then of packets in the file. */
int options_check_writer(struct options *o, struct qc_error *err)
{
	if (!o->writer.path)
		return o->needs_writer ? qc_bad_input(err, "%s is for a capture; add -w FILE",
						      o->needs_writer) :
					 0;
	if (o->compare || o->sweep || o->control)
		return qc_bad_input(
			err,
			"-w adds work, so its row is not one to compare; leave out --compare, --sweep and --control");
	o->writer.count = o->count;
	o->count = 0;
	return qc_writer_choose_format(&o->writer, o->format, err) ?:
								     qc_writer_check(&o->writer, err);
}
