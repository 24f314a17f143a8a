// SPDX-License-Identifier: GPL-2.0
/* lab-tsc-khz: prints the rate of the TSC, however busy the machine is. */
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include <qcycles/tsc.h>

#define TRIES 100
#define SPAN_US 50000

struct instant {
	double ticks;
	double ms;
};

/* Both clocks, from the try that was least disturbed. */
static struct instant now(void)
{
	struct instant best = {};
	u64 least = UINT64_MAX;
	int i;

	for (i = 0; i < TRIES; i++) {
		u64 before = qc_tsc_before(), took;
		struct timespec time;

		clock_gettime(CLOCK_MONOTONIC, &time);
		took = qc_tsc_after() - before;
		if (took >= least)
			continue;
		least = took;
		best.ticks = (double)before;
		best.ms = (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
	}
	return best;
}

int main(void)
{
	struct instant start = now(), end;

	usleep(SPAN_US);
	end = now();
	printf("%.0f\n", (end.ticks - start.ticks) / (end.ms - start.ms));
	return 0;
}
