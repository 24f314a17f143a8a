/* SPDX-License-Identifier: GPL-2.0 */
/* An Intel 82599 port, as much of it as Linux's and DPDK's drivers rely on. */
#ifndef I82599_H
#define I82599_H

#include "qemu/bitops.h"
#include "qemu/timer.h"

#include "card.h"
#include "i82599_regs.h"
#include "merge.h"

#define I82599_VECTORS 64
#define I82599_RINGS 64

struct i82599_irq {
	/* Queue causes by vector, and EICR's upper half. */
	uint64_t cause;
	uint64_t enabled;
	uint32_t other_cause;
	uint32_t other_enabled;
	bool signalled; /* the line, or with MSI-X the other causes' vector */
	int64_t next_allowed_ns[I82599_VECTORS];
};

struct i82599 {
	struct card card;
	MemoryRegion mmio;
	MemoryRegion msix;
	uint32_t regs[REGS_SIZE / 4];

	struct i82599_irq irq;
	QEMUTimer *irq_timer;

	GQueue fifo; /* the packet buffer: frames that wait for a descriptor */
	size_t fifo_bytes;
	struct merge rsc;
	uint32_t rx_written; /* queues whose interrupt awaits the flush */
	uint32_t rx_used; /* queues written to since the reset */

	size_t tx_len[I82599_RINGS]; /* of a frame whose end is yet to come */
	int64_t tx_delay_ns;
	GQueue doorbells; /* those that wait out the delay, oldest first */
	QEMUTimer *tx_timer;
};

#define REG(nic, addr) ((nic)->regs[(addr) / 4])

static inline struct i82599 *port_to_i82599(struct port *port)
{
	return container_of(port, struct i82599, card.port);
}

/* For tables such as RETA and IVAR, which hold four entries a register. */
static inline uint8_t i82599_byte(struct i82599 *nic, uint32_t table, unsigned int index)
{
	return REG(nic, table + index) >> index % 4 * 8;
}

/* i82599_regs.c */
extern const MemoryRegionOps i82599_mmio_ops;
void i82599_reset(struct i82599 *nic);
void i82599_set_link(struct port *port, bool up);

/* i82599_ring.c: "ring" is RX_RING(q) or TX_RING(q). */
uint32_t i82599_ring_size(struct i82599 *nic, uint32_t ring);
uint32_t i82599_ring_owned(struct i82599 *nic, uint32_t ring);
dma_addr_t i82599_ring_pop(struct i82599 *nic, uint32_t ring);

/* i82599_irq.c */
uint32_t i82599_irq_read(struct i82599 *nic, uint32_t addr);
void i82599_irq_write(struct i82599 *nic, uint32_t addr, uint32_t value);
void i82599_irq_raise_rx(struct i82599 *nic, unsigned int queue);
void i82599_irq_raise_tx(struct i82599 *nic, unsigned int queue);
void i82599_irq_raise_other(struct i82599 *nic, uint32_t cause);
enum port_state i82599_irq_rx_state(struct i82599 *nic, unsigned int queue);
void i82599_irq_update(void *opaque);
void i82599_irq_reset(struct i82599 *nic);

/* i82599_rss.c */
struct i82599_rss {
	uint32_t type; /* RXD_RSS_*, or 0 if the frame is not hashed */
	uint32_t hash;
	unsigned int queue;
};

struct i82599_rss i82599_rss(struct i82599 *nic, const struct frame *frame);

/* i82599_rx.c */
extern const struct port_ops i82599_port_ops;
void i82599_rx_resume(struct i82599 *nic);
void i82599_rx_reset(struct i82599 *nic);

/* i82599_rxdesc.c */
uint32_t i82599_rx_descs(struct i82599 *nic, unsigned int queue, const struct frame *frame);
size_t i82599_rx_buffer_size(struct i82599 *nic, unsigned int queue);
size_t i82599_rx_dma_len(struct i82599 *nic, unsigned int queue, const struct frame *frame);
void i82599_rx_write(struct i82599 *nic, unsigned int queue, const struct frame *frame,
		     unsigned int segments);

/* i82599_rsc.c */
bool i82599_rsc_take(struct i82599 *nic, unsigned int queue, const struct frame *frame);
uint32_t i82599_rsc_reserved(struct i82599 *nic, unsigned int queue);
void i82599_rsc_close(struct i82599 *nic);

/* i82599_tx.c */
void i82599_tx(struct i82599 *nic, unsigned int queue);
void i82599_tx_due(void *opaque);
void i82599_tx_reset(struct i82599 *nic);
void i82599_set_tx_delay(struct port *port, int64_t ns);

/* i82599_stats.c */
bool i82599_is_counter(uint32_t addr);
void i82599_count_arrival(struct i82599 *nic, const struct frame *frame);
void i82599_count_oversize(struct i82599 *nic);
void i82599_count_fifo_drop(struct i82599 *nic);
void i82599_count_ring_drop(struct i82599 *nic, unsigned int queue);
void i82599_count_delivery(struct i82599 *nic, unsigned int queue, size_t len);
void i82599_count_tx(struct i82599 *nic, unsigned int queue, size_t len);

#endif
