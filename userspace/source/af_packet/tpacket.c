// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/if_packet.h>
#include <poll.h>
#include <sys/socket.h>

#include <qcycles/handler.h>

#include "source/af_packet/tpacket.h"

/* The handler is timed over so many frames at once, as in dpdk-cap. */
#define BATCH 64
#define CALIBRATIONS 64

const bool qc_tpacket_has_user_handler = QC_HAVE_USER_HANDLER;

struct frame {
	const u8 *data;
	u32 caplen;
	u32 wirelen;
	u32 vlan;
};

static __always_inline u64 handle_as(enum qc_handler_id id, const struct frame *frame,
				     const struct frame *end, struct qc_handler_state *state)
{
	u64 digest = 0;

	for (; frame < end; frame++)
		digest += qc_handle(id, frame->data, frame->caplen, frame->wirelen, frame->vlan,
				    state);
	return digest;
}

static __attribute__((noinline)) u64 handle(struct qc_tpacket *reader, const struct frame *frame,
					    const struct frame *end)
{
	struct qc_handler_state *state = &reader->state;

	switch (reader->team->handler) {
	case QC_HANDLER_PARSE:
		return handle_as(QC_HANDLER_PARSE, frame, end, state);
	case QC_HANDLER_FLOWS:
		return handle_as(QC_HANDLER_FLOWS, frame, end, state);
	case QC_HANDLER_FLOWS_SHARED:
		return handle_as(QC_HANDLER_FLOWS_SHARED, frame, end, state);
	case QC_HANDLER_USER:
		return handle_as(QC_HANDLER_USER, frame, end, state);
	case QC_HANDLER_SPIN:
		return handle_as(QC_HANDLER_SPIN, frame, end, state);
	default:
		return handle_as(QC_HANDLER_COUNT, frame, end, state);
	}
}

/* The stack always takes the outer VLAN tag out, if the NIC did not. */
static struct frame frame_at(const struct tpacket3_hdr *header)
{
	struct frame frame = { (const u8 *)header + header->tp_mac, header->tp_snaplen,
			       header->tp_len, 0 };

	if (header->tp_status & TP_STATUS_VLAN_VALID) {
		frame.vlan = QC_VLAN_PRESENT | header->hv1.tp_vlan_tci;
		frame.wirelen += QC_VLAN_LEN;
	}
	return frame;
}

static void read_block(struct qc_tpacket *reader, u64 *count, u64 stamp_ns,
		       const struct tpacket_block_desc *block)
{
	const u8 *at = (const u8 *)block + block->hdr.bh1.offset_to_first_pkt;
	u32 left = block->hdr.bh1.num_pkts;

	count[QC_READER_PACKETS] += left;
	while (left) {
		struct frame batch[BATCH], *end = batch;
		u64 begin;

		for (; left && end < batch + BATCH; left--) {
			const struct tpacket3_hdr *header = (const void *)at;

			*end = frame_at(header);
			count[QC_READER_BYTES] += end++->wirelen;
			at += header->tp_next_offset;
		}
		begin = qc_own_ns(reader->clock);
		count[QC_READER_DIGEST] += handle(reader, batch, end);
		count[QC_READER_HANDLER_NS] += qc_sub(qc_own_ns(reader->clock), begin + stamp_ns);
		count[QC_READER_PROBE_NS] += 2 * stamp_ns;
	}
}

static bool is_ours(const struct tpacket_block_desc *block)
{
	return __atomic_load_n(&block->hdr.bh1.block_status, __ATOMIC_ACQUIRE) & TP_STATUS_USER;
}

/* A link that went down leaves an error, and poll() would spin until it is read. */
static void await_block(const struct qc_tpacket *reader)
{
	struct pollfd fds[] = { { .fd = reader->fd, .events = POLLIN },
				{ .fd = reader->team->stop, .events = POLLIN } };
	socklen_t size = sizeof(int);
	int error;

	if (poll(fds, 2, -1) > 0 && fds[0].revents & POLLERR)
		getsockopt(reader->fd, SOL_SOCKET, SO_ERROR, &error, &size);
}

static u64 measure_timestamp(const struct qc_own_clock *clock)
{
	u64 least = UINT64_MAX;
	int i;

	for (i = 0; i < CALIBRATIONS; i++) {
		u64 begin = qc_own_ns(clock), ns = qc_own_ns(clock) - begin;

		least = ns < least ? ns : least;
	}
	return least;
}

static void read_blocks(struct qc_tpacket *reader, u64 stamp_ns)
{
	struct qc_reader done = {};
	size_t next = 0;

	while (!__atomic_load_n(&reader->team->stopping, __ATOMIC_RELAXED)) {
		struct tpacket_block_desc *block = (void *)(reader->ring + next);

		if (!is_ours(block)) {
			await_block(reader);
			continue;
		}
		read_block(reader, done.count, stamp_ns, block);
		__atomic_store_n(&block->hdr.bh1.block_status, TP_STATUS_KERNEL, __ATOMIC_RELEASE);
		next = (next + QC_TPACKET_BLOCK_SIZE) % QC_TPACKET_RING_SIZE;

		done.count[QC_READER_NS] = qc_own_ns(reader->clock);
		done.count[QC_READER_PROBE_NS] += stamp_ns;
		pthread_mutex_lock(&reader->lock);
		reader->done = done;
		pthread_mutex_unlock(&reader->lock);
	}
}

void *qc_tpacket_run(void *data)
{
	struct qc_tpacket *reader = data;
	u64 stamp_ns = 0;

	reader->clock = qc_own_time_enrol(reader->team->clocks, reader->index);
	reader->errnum = errno;
	if (reader->clock)
		stamp_ns = measure_timestamp(reader->clock);
	sem_post(&reader->team->started);
	if (reader->clock)
		read_blocks(reader, stamp_ns);
	return NULL;
}
