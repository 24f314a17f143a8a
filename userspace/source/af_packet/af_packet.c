// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/if_packet.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#include "source/af_packet/af_packet.h"
#include "source/af_packet/tpacket.h"
#include "source/counters/counters.h"
#include "source/source.h"
#include "sys/ethtool.h"

#define FRAME_SIZE 2048

/* The kernel clears a socket's counts as it gives them. */
struct socket_totals {
	u64 queued;
	u64 drops;
};

struct qc_af_packet {
	struct qc_tpacket reader[QC_OWN_CLOCKS];
	struct socket_totals totals[QC_OWN_CLOCKS];
	struct qc_tpacket_team team;
	unsigned int count;
	unsigned int running;
	unsigned int first; /* the reader of queue 0 */
	struct qc_link link;
	bool promiscuous;
	char handler[QC_NAME_SIZE];
	struct qc_source *kernel;
};

int qc_af_packet_check(const char *handler, struct qc_error *err)
{
	if (!strcmp(handler, "user") && !qc_tpacket_has_user_handler)
		return qc_bad_input(
			err, "the handler 'user' is not built into qcycles; run make HANDLER=my.c");
	return 0;
}

#define SET_OPTION(fd, level, name, value) setsockopt(fd, level, name, &(value), sizeof(value))

/* Before Linux 6.2, a fanout group cannot ask to be spared outgoing frames. */
static int ignore_outgoing(int fd)
{
	static struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, SKF_AD_OFF + SKF_AD_PKTTYPE),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PACKET_OUTGOING, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, 0),
		BPF_STMT(BPF_RET | BPF_K, UINT32_MAX),
	};
	struct sock_fprog program = { QC_ARRAY_SIZE(code), code };

	return SET_OPTION(fd, SOL_SOCKET, SO_ATTACH_FILTER, program);
}

static int map_ring(struct qc_tpacket *reader)
{
	struct tpacket_req3 request = {
		.tp_block_size = QC_TPACKET_BLOCK_SIZE,
		.tp_block_nr = QC_TPACKET_BLOCKS,
		.tp_frame_size = FRAME_SIZE,
		.tp_frame_nr = QC_TPACKET_RING_SIZE / FRAME_SIZE,
		.tp_retire_blk_tov = QC_AF_PACKET_TIMEOUT_MS,
	};
	int version = TPACKET_V3;
	void *ring;

	if (SET_OPTION(reader->fd, SOL_PACKET, PACKET_VERSION, version) ||
	    SET_OPTION(reader->fd, SOL_PACKET, PACKET_RX_RING, request))
		return -1;
	ring = mmap(NULL, QC_TPACKET_RING_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, reader->fd, 0);
	reader->ring = ring == MAP_FAILED ? NULL : ring;
	return reader->ring ? 0 : -1;
}

/* The first socket has the kernel choose a @group that no other program has. */
static int join(int fd, const struct qc_af_packet *capture, int *group)
{
	const struct qc_link *link = &capture->link;
	struct sockaddr_ll address = { .sll_family = AF_PACKET,
				       .sll_protocol = htons(ETH_P_ALL),
				       .sll_ifindex = (int)link->index };
	struct packet_mreq promiscuous = { .mr_ifindex = (int)link->index,
					   .mr_type = PACKET_MR_PROMISC };
	socklen_t size = sizeof(*group);

	if (bind(fd, (struct sockaddr *)&address, sizeof(address)) ||
	    (capture->promiscuous &&
	     SET_OPTION(fd, SOL_PACKET, PACKET_ADD_MEMBERSHIP, promiscuous)) ||
	    SET_OPTION(fd, SOL_PACKET, PACKET_FANOUT, *group) ||
	    getsockopt(fd, SOL_PACKET, PACKET_FANOUT, group, &size))
		return -1;
	*group = (*group & UINT16_MAX) | PACKET_FANOUT_QM << 16;
	return 0;
}

/* Touched now, so that no packet pays for a page fault. */
static void *allocate(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	return memory == MAP_FAILED ? NULL : memory;
}

static bool owns_flows(const struct qc_tpacket *reader)
{
	enum qc_handler_id id = reader->team->handler;

	return qc_needs_own_flows(id) || (id == QC_HANDLER_FLOWS_SHARED && !reader->index);
}

static int add_state(struct qc_tpacket *reader, const struct qc_tpacket *first)
{
	struct qc_handler_state *state = &reader->state;

	state->flows = first->state.flows;
	if (owns_flows(reader)) {
		state->flows = allocate(sizeof(*state->flows));
		if (!state->flows)
			return -1;
		qc_flows_init(state->flows);
	}
	if (reader->team->handler != QC_HANDLER_USER)
		return 0;
	state->scratch = allocate(QC_SCRATCH_SIZE);
	return state->scratch ? 0 : -1;
}

static int add_reader(struct qc_af_packet *capture, u32 spin, int *group)
{
	struct qc_tpacket *reader = &capture->reader[capture->count];

	reader->team = &capture->team;
	reader->index = capture->count;
	reader->state.spin = spin;
	reader->fd = socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, 0);
	if (reader->fd < 0)
		return -1;
	capture->count++;
	pthread_mutex_init(&reader->lock, NULL);
	if (add_state(reader, capture->reader) || ignore_outgoing(reader->fd) || map_ring(reader) ||
	    join(reader->fd, capture, group))
		return -1;
	errno = pthread_create(&reader->thread, NULL, qc_tpacket_run, reader);
	if (errno)
		return -1;
	capture->running++;
	while (sem_wait(&capture->team.started))
		;
	errno = reader->errnum;
	return reader->clock ? 0 : -1;
}

static int start(struct qc_af_packet *capture, unsigned int queues, struct qc_error *err)
{
	int group = (PACKET_FANOUT_QM | PACKET_FANOUT_FLAG_UNIQUEID) << 16;
	const struct qc_source_options options = {};
	struct qc_handler_spec spec;

	qc_handler_lookup(capture->handler, &spec);
	capture->team.handler = spec.id;
	capture->team.stop = eventfd(0, EFD_CLOEXEC);
	sem_init(&capture->team.started, 0, 0);
	capture->team.clocks = qc_own_time_open(err);
	if (!capture->team.clocks)
		return -1;
	while (capture->count < queues && capture->count < QC_OWN_CLOCKS)
		if (capture->team.stop < 0 || add_reader(capture, spec.spin, &group))
			return qc_cannot(
				err,
				"cannot set up a packet socket on %s: %m; each queue needs %zu MiB",
				capture->link.name, QC_TPACKET_RING_SIZE >> 20);
	capture->kernel = qc_source_open(capture->link.name, &options, err);
	return capture->kernel ? 0 : -1;
}

/*
 * Fanout goes by the number in the skb. A driver records queue N as N + 1, but
 * veth leaves the number of its peer's queue, which is N.
 */
static unsigned int first_reader(const struct qc_link *link)
{
	struct qc_port port = {};

	qc_ethtool_port(&port, link->name);
	return qc_port_is_veth(&port) ? 0 : 1;
}

struct qc_af_packet *qc_af_packet_open(const struct qc_link *link, unsigned int queues,
				       const char *handler, bool promiscuous, struct qc_error *err)
{
	struct qc_af_packet *capture = allocate(sizeof(*capture));

	if (!capture) {
		(void)qc_no_memory(err);
		return NULL;
	}
	capture->link = *link;
	capture->promiscuous = promiscuous;
	capture->first = first_reader(link);
	QC_TEXT_SET(capture->handler, handler);
	if (!start(capture, queues ?: 1, err))
		return capture;
	qc_af_packet_close(capture);
	return NULL;
}

static void read_reader(struct qc_reader *to, struct qc_tpacket *reader,
			struct socket_totals *totals)
{
	struct tpacket_stats_v3 stats = {};
	socklen_t size = sizeof(stats);

	pthread_mutex_lock(&reader->lock);
	*to = reader->done;
	pthread_mutex_unlock(&reader->lock);
	getsockopt(reader->fd, SOL_PACKET, PACKET_STATISTICS, &stats, &size);
	totals->queued += stats.tp_packets - stats.tp_drops;
	totals->drops += stats.tp_drops;
	to->count[QC_READER_QUEUED] = totals->queued;
	to->count[QC_READER_DROPS] = totals->drops;
	to->count[QC_READER_NS] = qc_sub(to->count[QC_READER_NS], to->count[QC_READER_PROBE_NS]);
}

static int read_readers(struct qc_af_packet *capture, struct qc_readers *readers)
{
	unsigned int queue;

	readers->reader = calloc(capture->count, sizeof(*readers->reader));
	if (!readers->reader)
		return -1;
	readers->count = capture->count;
	for (queue = 0; queue < capture->count; queue++) {
		unsigned int i = (capture->first + queue) % capture->count;

		read_reader(&readers->reader[queue], &capture->reader[i], &capture->totals[i]);
	}
	return 0;
}

static u64 seen(const struct qc_readers *readers)
{
	return qc_readers_total(readers, QC_READER_QUEUED) +
	       qc_readers_total(readers, QC_READER_DROPS);
}

/* The sockets are read on both sides of the kernel's counts, to know the skew. */
int qc_af_packet_read(struct qc_af_packet *capture, struct qc_snapshot *snapshot,
		      struct qc_error *err)
{
	struct qc_readers before;
	int ret;

	memset(snapshot, 0, sizeof(*snapshot));
	if (read_readers(capture, &before))
		return qc_no_memory(err);
	ret = qc_source_read(capture->kernel, snapshot, err);
	if (!ret && read_readers(capture, &snapshot->readers)) {
		qc_snapshot_free(snapshot);
		ret = qc_no_memory(err);
	}
	if (!ret) {
		snapshot->skew += seen(&snapshot->readers) - seen(&before);
		snapshot->path = QC_PATH_AF_PACKET;
		QC_TEXT_SET(snapshot->handler.name, capture->handler);
	}
	free(before.reader);
	return ret;
}

static void free_reader(struct qc_tpacket *reader)
{
	if (reader->ring)
		munmap(reader->ring, QC_TPACKET_RING_SIZE);
	close(reader->fd);
	if (reader->state.scratch)
		munmap(reader->state.scratch, QC_SCRATCH_SIZE);
	if (reader->state.flows && owns_flows(reader))
		munmap(reader->state.flows, sizeof(*reader->state.flows));
}

void qc_af_packet_close(struct qc_af_packet *capture)
{
	if (!capture)
		return;
	qc_source_close(capture->kernel);
	__atomic_store_n(&capture->team.stopping, true, __ATOMIC_RELAXED);
	eventfd_write(capture->team.stop, 1);
	while (capture->running)
		pthread_join(capture->reader[--capture->running].thread, NULL);
	while (capture->count)
		free_reader(&capture->reader[--capture->count]);
	qc_own_time_close(capture->team.clocks);
	close(capture->team.stop);
	munmap(capture, sizeof(*capture));
}
