// SPDX-License-Identifier: GPL-2.0
/* Telling a second reading of one port from the first of another. */
#include <stdlib.h>

#include "source/text/merge.h"

/* How far back a reading without a name looks for its series. */
#define LOOK_BACK 8

static bool may_follow(const struct qc_text_series *series, const struct qc_text_series *reading,
		       bool latest)
{
	struct qc_likeness like;

	if (series->kind != reading->kind || series->machine != reading->machine)
		return false;
	like = qc_likeness(series, reading);
	if (!like.shared)
		return latest;
	return !like.fell || qc_is_earlier(series, reading, like);
}

static struct qc_text_series *find_unnamed(struct qc_transcript *transcript,
					   const struct qc_text_series *reading)
{
	unsigned int at = transcript->latest[reading->kind], i;
	struct qc_text_series *series = transcript->series;

	if (!at || reading->kind >= QC_TEXT_MPSTAT ||
	    (reading->apart && reading->kind <= QC_TEXT_SETTINGS))
		return NULL;
	if (may_follow(&series[at - 1], reading, true))
		return &series[at - 1];
	for (i = at - 1; i > 0 && at - i < LOOK_BACK; i--)
		if (may_follow(&series[i - 1], reading, false))
			return &series[i - 1];
	if (series[at - 1].machine == reading->machine)
		qc_remark(&transcript->doubts,
			  "A counter falls between two readings of %s, so they are taken to be of two %s. If they are not, give only the later one.",
			  qc_text_series_command(reading),
			  reading->kind < QC_TEXT_INTERRUPTS ? "ports" : "machines");
	return NULL;
}

static void doubt_guess(struct qc_transcript *transcript, const struct qc_text_series *series,
			const struct qc_text_series *reading)
{
	if (reading->kind <= QC_TEXT_LINK && !reading->diffed &&
	    qc_seconds_between(series, reading) < 0 && qc_likeness(series, reading).rose)
		qc_remark(&transcript->doubts,
			  "A reading of %s names no port. No counter falls, so it is taken to be of the same port as the one beside it. If it is not, paste each with its command.",
			  qc_text_series_command(reading));
}

static struct qc_text_series *find_named(const struct qc_transcript *transcript, const char *key)
{
	const json_t *place = json_object_get(transcript->named, key);

	return place ? &transcript->series[json_integer_value(place)] : NULL;
}

/* A paste often starts just after its first command, which had the name. */
static struct qc_text_series *find_headless(struct qc_transcript *transcript,
					    const struct qc_text_series *reading, const char *key)
{
	unsigned int at = transcript->latest[reading->kind];
	struct qc_text_series *series = at ? &transcript->series[at - 1] : NULL;

	if (!series || *series->port || !may_follow(series, reading, false) ||
	    json_object_set_new(transcript->named, key, json_integer(at - 1)))
		return NULL;
	doubt_guess(transcript, series, reading);
	QC_TEXT_SET(series->port, reading->port);
	return series;
}

static struct qc_text_series *append(struct qc_transcript *transcript,
				     struct qc_text_series *reading, const char *key)
{
	struct qc_text_series *series;

	if (!transcript->series)
		transcript->series = calloc(QC_MAX_SERIES, sizeof(*series));
	if (!transcript->series ||
	    (*reading->port &&
	     json_object_set_new(transcript->named, key, json_integer(transcript->count))))
		return NULL;
	series = &transcript->series[transcript->count++];
	*series = *reading;
	*reading = (struct qc_text_series){};
	return series;
}

static int join(struct qc_transcript *transcript, struct qc_text_series *reading,
		struct qc_error *err)
{
	char key[2 * QC_NAME_SIZE];
	struct qc_text_series *series;

	snprintf(key, sizeof(key), "%u %u %s", reading->kind, reading->machine, reading->port);
	transcript->named = transcript->named ?: json_object();
	if (*reading->port)
		series = find_named(transcript, key) ?: find_headless(transcript, reading, key);
	else
		series = find_unnamed(transcript, reading);
	if (series && !*reading->port)
		doubt_guess(transcript, series, reading);
	if (!series && transcript->count == QC_MAX_SERIES)
		return qc_bad_input(
			err,
			"the text has more than the limit of %d ports and tables; give one machine's",
			QC_MAX_SERIES);

	transcript->tallies -= series ? series->count : 0;
	if (series && qc_text_series_extend(transcript, series, reading))
		return qc_no_memory(err);
	series = series ?: append(transcript, reading, key);
	if (!series)
		return qc_no_memory(err);
	transcript->tallies += series->count;
	if (transcript->tallies > QC_MAX_TALLIES)
		return qc_bad_input(
			err,
			"the text has more than the limit of %d counters in all; give one machine's",
			QC_MAX_TALLIES);
	transcript->latest[series->kind] = series - transcript->series + 1;
	return 0;
}

int qc_transcript_join(struct qc_transcript *transcript, struct qc_text_series *reading,
		       struct qc_error *err)
{
	int ret = join(transcript, reading, err);

	qc_text_series_free(reading);
	return ret;
}

void qc_transcript_free(struct qc_transcript *transcript)
{
	unsigned int i;

	for (i = 0; i < transcript->count; i++)
		qc_text_series_free(&transcript->series[i]);
	free(transcript->series);
	json_decref(transcript->named);
	json_decref(transcript->hosts);
	memset(transcript, 0, sizeof(*transcript));
}
