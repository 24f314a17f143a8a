// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/stoppable.h"

#define LOOK_MS 100
#define PATIENCE (2 * QC_SEC)

/* By default it is ignored, so catching it changes nothing for a sender. */
#define WAKE_SIGNAL SIGURG

struct cookie {
	int fd;
	bool (*stopping)(void);
	bool given_up;
};

static void wake(int number)
{
	(void)number;
}

/*
 * O_NONBLOCK would also change the descriptor for the others who share it, and
 * a write may block after poll() has found room. So a timer interrupts it.
 */
static int start_waking(timer_t *timer)
{
	const struct timespec look = { .tv_nsec = LOOK_MS * QC_MSEC };
	const struct sigaction action = { .sa_handler = wake };
	struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
				  .sigev_signo = WAKE_SIGNAL,
				  ._sigev_un._tid = gettid() };
	sigset_t signals;

	sigaction(WAKE_SIGNAL, &action, NULL);
	sigemptyset(&signals);
	sigaddset(&signals, WAKE_SIGNAL);
	pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
	if (timer_create(CLOCK_MONOTONIC, &event, timer))
		return -1;
	timer_settime(*timer, 0, &(struct itimerspec){ look, look }, NULL);
	return 0;
}

static size_t write_all(int fd, const char *bytes, size_t length, bool (*stopping)(void))
{
	struct pollfd room = { .fd = fd, .events = POLLOUT };
	u64 since = qc_now();
	size_t taken = 0;

	while (taken < length) {
		ssize_t more = write(fd, bytes + taken, length - taken);

		if (!more || (more < 0 && errno != EINTR && errno != EAGAIN))
			break;
		if (more > 0) {
			taken += more;
			since = qc_now();
		}
		if (taken == length)
			break;
		if (stopping && stopping() && qc_now() - since > PATIENCE) {
			errno = EAGAIN;
			break;
		}
		poll(&room, 1, LOOK_MS);
	}
	return taken;
}

size_t qc_stoppable_write(int fd, const void *bytes, size_t length, bool (*stopping)(void))
{
	timer_t timer;
	bool waking = stopping && !start_waking(&timer);
	size_t taken = write_all(fd, bytes, length, stopping);
	int cause = errno;

	if (waking)
		timer_delete(timer);
	errno = cause;
	return taken;
}

/* Or each of a summary's lines would wait its own two seconds. */
static ssize_t write_stream(void *data, const char *bytes, size_t length)
{
	struct cookie *cookie = data;
	size_t taken;

	if (cookie->given_up) {
		errno = EAGAIN;
		return 0;
	}
	taken = qc_stoppable_write(cookie->fd, bytes, length, cookie->stopping);
	cookie->given_up = taken < length && errno == EAGAIN;
	return (ssize_t)taken;
}

static int close_stream(void *cookie)
{
	free(cookie);
	return 0;
}

FILE *qc_stoppable_stream(FILE *stream, bool (*stopping)(void))
{
	const cookie_io_functions_t functions = { .write = write_stream, .close = close_stream };
	int fd = fileno(stream);
	struct cookie *cookie;
	struct stat file;
	FILE *stoppable;

	if (fd < 0 || fstat(fd, &file) || S_ISREG(file.st_mode))
		return stream;
	cookie = malloc(sizeof(*cookie));
	stoppable = cookie ? fopencookie(cookie, "w", functions) : NULL;
	if (!stoppable) {
		free(cookie);
		return stream;
	}
	*cookie = (struct cookie){ .fd = fd, .stopping = stopping };
	fflush(stream);
	if (fd == STDERR_FILENO)
		setvbuf(stoppable, NULL, _IONBF, 0);
	else if (isatty(fd))
		setvbuf(stoppable, NULL, _IOLBF, 0);
	return stoppable;
}
