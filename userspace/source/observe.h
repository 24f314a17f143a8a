/* SPDX-License-Identifier: GPL-2.0 */
/* Watching ports for a few seconds, as doctor and collect both do. */
#ifndef QC_SOURCE_OBSERVE_H
#define QC_SOURCE_OBSERVE_H

#include "record/interval.h"
#include "record/profile.h"
#include "source/options.h"

#define MAX_VISITED 64

enum {
	OPT_SECONDS = NR_WATCH_OPTIONS,
	OPT_NO_PROFILE,
	NR_VISIT_OPTIONS,
};

#define VISIT_OPTIONS                                                                      \
	[OPT_SECONDS] = { "seconds", 0, "S", "how long to watch (default 3)", 0.1, 3600 }, \
	[OPT_NO_PROFILE] = { "no-profile", 0, NULL, "do not run perf on a busy machine" }

struct visited {
	const char *name;
	struct qc_source *source;
	struct qc_snapshot last;
	struct qc_interval interval;
	json_t *saved; /* a collection's line, if the visit keeps them */
};

/**
 * struct visit - starts zeroed, but for the first two
 * @args: the command's
 * @keep: fill each port's @saved
 * @port: those watched
 * @count: how many
 * @profile: of all ports' polls
 */
struct visit {
	const struct arguments *args;
	bool keep;
	struct visited port[MAX_VISITED];
	unsigned int count;
	struct qc_profile profile;
};

/* @name must outlive the visit. A port that is there already is not added. */
int visit_add(struct visit *visit, const char *name, struct qc_error *err);

/* Watches them all at once. Ctrl-C ends that early, and is no failure. */
int visit_run(struct visit *visit, struct qc_error *err);
void visit_free(struct visit *visit);

#endif /* QC_SOURCE_OBSERVE_H */
