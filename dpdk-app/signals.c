// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>

#include "base/stoppable.h"
#include "signals.h"

static int fd = -1;

int signals_catch(struct qc_error *err)
{
	struct sigaction hangup;
	sigset_t signals;

	/* A write that fails must not kill us, and leave the NIC writing to memory. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);

	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	/* A blocked signal is queued even if nohup(1) has it ignored. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&signals, SIGHUP);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	fd = signalfd(-1, &signals, SFD_CLOEXEC);
	if (fd < 0)
		return qc_cannot(err, "cannot catch signals (%s); raise ulimit -n",
				 strerror(errno));
	stderr = qc_stoppable_stream(stderr, signals_pending);
	return 0;
}

int signals_fd(void)
{
	return fd;
}

bool signals_pending(void)
{
	struct pollfd signals = { .fd = fd, .events = POLLIN };

	return poll(&signals, 1, 0) > 0;
}
