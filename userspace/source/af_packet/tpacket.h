/* SPDX-License-Identifier: GPL-2.0 */
/* One TPACKET_V3 ring, and the thread that runs the handler on its frames. */
#ifndef QC_SOURCE_AF_PACKET_TPACKET_H
#define QC_SOURCE_AF_PACKET_TPACKET_H

#include <pthread.h>
#include <semaphore.h>

#include <qcycles/state.h>

#include "record/parts/readers.h"
#include "sys/own_time.h"

#define QC_TPACKET_BLOCK_SIZE (64 << 10)
#define QC_TPACKET_BLOCKS 128
#define QC_TPACKET_RING_SIZE ((size_t)QC_TPACKET_BLOCK_SIZE * QC_TPACKET_BLOCKS)

/* What the readers of one port share. */
struct qc_tpacket_team {
	enum qc_handler_id handler;
	struct qc_own_time *clocks;
	int stop; /* readable when they are to end */
	bool stopping; /* for one that is too busy to poll */
	sem_t started;
};

/**
 * struct qc_tpacket - one reader
 * @team: all of them
 * @index: its place among them
 * @fd: its socket
 * @ring: mapped from that
 * @state: for the handler
 * @thread: running qc_tpacket_run()
 * @clock: the thread's, once it has started; NULL if it could not
 * @errnum: why not
 * @lock: for @done
 * @done: as of the last whole block. Its QC_READER_NS includes the timestamps
 */
struct qc_tpacket {
	struct qc_tpacket_team *team;
	unsigned int index;
	int fd;
	u8 *ring;
	struct qc_handler_state state;
	pthread_t thread;
	const struct qc_own_clock *clock;
	int errnum;
	pthread_mutex_t lock;
	struct qc_reader done;
} __attribute__((aligned(128)));

extern const bool qc_tpacket_has_user_handler;

/* The thread. It posts to the team's @started. */
void *qc_tpacket_run(void *reader);

#endif /* QC_SOURCE_AF_PACKET_TPACKET_H */
