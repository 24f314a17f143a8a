// SPDX-License-Identifier: GPL-2.0
#include <qcycles/stages.h>

#include "record/parts/histogram.h"

#define GROUP "histograms"

u64 qc_hist_total(const struct qc_hist *hist)
{
	unsigned int i;
	u64 total = 0;

	for (i = 0; i < QC_HIST_BUCKETS; i++)
		total += hist->bucket[i];
	return total;
}

double qc_hist_middle(unsigned int bucket)
{
	return (double)(qc_hist_floor(bucket) + qc_hist_floor(bucket + 1) - 1) / 2;
}

struct qc_figure qc_hist_percentile(const struct qc_hist *hist, unsigned int percent)
{
	u64 total = qc_hist_total(hist), seen = 0;
	u64 rank = total - qc_share(total, 100 - percent, 100);
	unsigned int i;

	for (i = 0; i < QC_HIST_BUCKETS; i++) {
		seen += hist->bucket[i];
		if (seen && seen >= rank)
			return qc_figure(qc_hist_middle(i));
	}
	return qc_no_figure("the histogram is empty");
}

static void put_hist(json_t *object, const struct qc_field *field, const void *member)
{
	const struct qc_hist *hist = member;
	json_t *pairs = json_array();
	unsigned int i;

	for (i = 0; i < QC_HIST_BUCKETS; i++)
		if (hist->bucket[i])
			qc_json_append(pairs, json_pack("[oo]", qc_json_u64(qc_hist_floor(i)),
							qc_json_u64(hist->bucket[i])));
	if (json_array_size(pairs))
		qc_json_put(qc_json_child(object, GROUP), field->key, pairs);
	else
		json_decref(pairs);
}

static void get_hist(void *member, const struct qc_field *field, const json_t *object,
		     const char **bad)
{
	json_t *pairs = json_object_get(json_object_get(object, GROUP), field->key), *pair;
	size_t i;

	json_array_foreach(pairs, i, pair)
		qc_hist_add(member, qc_json_as_u64(json_array_get(pair, 0), field->key, bad),
			    qc_json_as_u64(json_array_get(pair, 1), field->key, bad));
}

static void add_hist(void *member, const struct qc_field *field, const void *first,
		     const void *last)
{
	static const struct qc_hist empty;
	const struct qc_hist *then = first ?: &empty, *now = last;
	struct qc_hist *sum = member;
	unsigned int i;

	(void)field;
	for (i = 0; i < QC_HIST_BUCKETS; i++)
		sum->bucket[i] += now->bucket[i] - then->bucket[i];
}

static bool hist_fell(const struct qc_field *field, const void *first, const void *last)
{
	const struct qc_hist *then = first, *now = last;
	unsigned int i;

	(void)field;
	for (i = 0; i < QC_HIST_BUCKETS; i++)
		if (now->bucket[i] < then->bucket[i])
			return true;
	return false;
}

const struct qc_type qc_hist_type = { put_hist, get_hist, .add = add_hist, .fell = hist_fell };
