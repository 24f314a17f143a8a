// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "source/text/transcript.h"

const char *qc_text_series_command(const struct qc_text_series *series)
{
	static const char *const commands[QC_NR_TEXT_KINDS] = {
		[QC_TEXT_NIC] = "ethtool -S",
		[QC_TEXT_LINK] = "interface statistics",
		[QC_TEXT_SETTINGS] = "settings",
		[QC_TEXT_INTERRUPTS] = "/proc/interrupts",
		[QC_TEXT_VMSTAT] = "vmstat -i",
		[QC_TEXT_SOFTIRQS] = "/proc/softirqs",
		[QC_TEXT_SOFTNET] = "/proc/net/softnet_stat",
		[QC_TEXT_MBUFS] = "netstat -m",
		[QC_TEXT_SOCKETS] = "socket statistics",
		[QC_TEXT_MPSTAT] = "mpstat",
		[QC_TEXT_PERF] = "perf stat",
	};

	if (series->kind == QC_TEXT_NIC && !strcmp(series->driver, "bce"))
		return "sysctl dev.bce";
	return commands[series->kind];
}

struct qc_text_tally *qc_text_series_find(const struct qc_text_series *series, const char *name)
{
	const json_t *place = json_object_get(series->index, name);

	return place ? &series->tally[json_integer_value(place)] : NULL;
}

struct qc_text_tally *qc_text_series_add(struct qc_text_series *series, const char *name,
					 const u64 *values, unsigned int width)
{
	unsigned int count = series->count;
	struct qc_text_tally *tally = series->tally;

	/* The capacity doubles at each power of two. */
	if (!(count & (count - 1))) {
		tally = reallocarray(tally, count ? 2 * count : 1, sizeof(*tally));
		if (!tally)
			return NULL;
		series->tally = tally;
	}
	tally += count;
	*tally = (struct qc_text_tally){ .width = width, .last = calloc(width, 2 * sizeof(u64)) };
	if (!tally->last)
		return NULL;
	series->count++;
	tally->rise = tally->last + width;
	memcpy(tally->last, values, width * sizeof(u64));
	QC_TEXT_SET(tally->name, name);
	series->index = series->index ?: json_object();
	if (json_object_set_new(series->index, tally->name, json_integer(count)))
		return NULL;
	return tally;
}

/* These may fall at any time. */
static bool is_gauge(const struct qc_text_series *series, const struct qc_text_tally *tally,
		     unsigned int column)
{
	static const char *const words[] = {
		"_per_pkt",   "available", "_max",   "_peak",	    "ring_size", "_tsc",
		"cycles.cpu", "_hold",	   "in_use", "pci_stalled", "_inflight", "watermark",
	};
	size_t i;

	if (series->kind == QC_TEXT_SETTINGS)
		return true;
	if (series->kind == QC_TEXT_VMSTAT)
		return column > 0;
	for (i = 0; i < QC_ARRAY_SIZE(words); i++)
		if (strstr(tally->name, words[i]))
			return true;
	return false;
}

/* From the top of 32 bits to the bottom, and not by much of the way round. */
static bool has_wrapped(u64 first, u64 last)
{
	return first <= UINT32_MAX && (u32)(last - first) < 1U << 30;
}

bool qc_tally_follows(const struct qc_text_series *series, const struct qc_text_tally *tally,
		      const u64 *values, unsigned int width)
{
	unsigned int i;

	for (i = 0; i < width && i < tally->width; i++)
		if (values[i] < tally->last[i] && !has_wrapped(tally->last[i], values[i]) &&
		    !is_gauge(series, tally, i))
			return false;
	return true;
}

void qc_tally_advance(struct qc_text_series *series, struct qc_text_tally *tally, const u64 *values,
		      unsigned int width)
{
	unsigned int i;

	for (i = 0; i < width && i < tally->width; i++) {
		u64 first = tally->last[i], last = values[i];

		tally->last[i] = last;
		if (last >= first) {
			tally->rise[i] += last - first;
		} else if (is_gauge(series, tally, i)) {
			continue;
		} else if (has_wrapped(first, last)) {
			tally->rise[i] += (u32)(last - first);
			series->wrapped = true;
		} else {
			tally->rise[i] += last;
			series->reset = true;
		}
	}
	tally->twice = true;
	tally->before = false;
}

void qc_text_series_free(struct qc_text_series *series)
{
	unsigned int i;

	for (i = 0; i < series->count; i++)
		free(series->tally[i].last);
	free(series->tally);
	json_decref(series->index);
	*series = (struct qc_text_series){};
}
