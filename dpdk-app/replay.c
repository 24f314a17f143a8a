// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "replay.h"
#include "sys/pcap_file.h"

#define KEY "rx_pcap="
#define MAX_SNAPLEN 262144

static int read_file(struct qc_pcap_file *file, const char *path, struct qc_error *err)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return qc_bad_input(err, "cannot read '%s': %m", path);
	if (qc_pcap_read(file, fd))
		return qc_bad_input(err, "cannot replay '%s': %s", path, file->error);
	return 0;
}

/* The copy has no name, and lasts as long as the process. */
static const char *plain_copy(const char *path, struct qc_error *err)
{
	const char *directory = getenv("TMPDIR") ?: "/tmp", *copy;
	int fd = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600), ret;
	pcap_t *ethernet = pcap_open_dead(DLT_EN10MB, MAX_SNAPLEN);
	struct qc_pcap_file file = { .frame = pcap_dump };

	copy = qc_intern("/proc/self/fd/%d", fd);
	if (fd >= 0 && ethernet)
		file.user = pcap_dump_open(ethernet, copy);
	ret = file.user ? read_file(&file, path, err) : 0;
	if (!file.user || pcap_dump_flush(file.user) || ferror(pcap_dump_file(file.user)))
		ret = qc_cannot(err, "cannot unpack '%s' into %s: %m; gunzip it, or set TMPDIR",
				path, directory);
	if (file.user)
		pcap_dump_close(file.user);
	if (ethernet)
		pcap_close(ethernet);
	return ret ? NULL : copy;
}

/* A pipe can be read only once, and DPDK explains a file that is not there. */
static const char *prepare_file(const char *path, struct qc_error *err)
{
	struct qc_pcap_file file = {};
	struct stat status;

	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return path;
	if (read_file(&file, path, err))
		return NULL;
	return file.gzipped ? plain_copy(path, err) : path;
}

static int check_output(const char *input, const char *option, const char *output,
			struct qc_error *err)
{
	if (!output || !qc_same_file(input, output))
		return 0;
	return qc_bad_input(
		err,
		"%s '%s' would overwrite the capture that is being replayed; give it another file",
		option, output);
}

static int write_words(FILE *out, char *words, const struct options *options, struct qc_error *err)
{
	const char *word, *previous = "", *file = "";

	while ((word = strsep(&words, ","))) {
		if (strncmp(word, KEY, strlen(KEY)) != 0) {
			fputs(word, out);
		} else {
			const char *input = word + strlen(KEY);

			if (check_output(input, "-o", options->output, err) ||
			    check_output(input, "-w", options->writer.path, err))
				return -1;
			/* One file is often given once for each queue. */
			if (strcmp(word, previous) != 0)
				file = prepare_file(input, err);
			if (!file)
				return -1;
			previous = word;
			fprintf(out, KEY "%s", file);
		}
		fputs(words ? "," : "", out);
	}
	return 0;
}

int replay_prepare(char **argument, const struct options *options, struct qc_error *err)
{
	char *prepared = NULL;
	size_t size;
	FILE *out = open_memstream(&prepared, &size);
	int ret;

	if (!out)
		return qc_no_memory(err);
	ret = write_words(out, strdupa(*argument), options, err);
	if (fclose(out) && !ret)
		ret = qc_no_memory(err);
	if (!ret && strcmp(prepared, *argument) != 0)
		*argument = prepared;
	else
		free(prepared);
	return ret;
}
