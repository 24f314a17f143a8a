// SPDX-License-Identifier: GPL-2.0
/* Reset and register access. A register that is not named here is storage. */
#include "qemu/osdep.h"

#include "i82599.h"

static const struct {
	uint32_t addr;
	uint32_t value;
} reset_values[] = {
	{ ANLP1, ANLP1_AN_STATE },
	{ AUTOC, AUTOC_10G_KX4_NO_AN },
	{ EEC, EEC_PRES | EEC_AUTO_RD },
	{ EEMNGCTL, EEMNGCTL_CFG_DONE },
	{ FWSM, FWSM_VALID },
	{ HLREG0, HLREG0_RXCRCSTRP },
	{ MAXFRS, 1518 << MAXFRS_SHIFT },
	{ MSRWD, MSRWD_NO_PHY },
	{ RDRXCTL, RDRXCTL_DMAIDONE },
	{ RXPBSIZE0, RXPBSIZE_MAX },
	{ SECRXSTAT, SECSTAT_READY },
	{ SECTXSTAT, SECSTAT_READY },
};

void i82599_reset(struct i82599 *nic)
{
	size_t i;

	memset(nic->regs, 0, sizeof(nic->regs));
	for (i = 0; i < ARRAY_SIZE(reset_values); i++)
		REG(nic, reset_values[i].addr) = reset_values[i].value;
	REG(nic, RAL0) = ldl_le_p(nic->card.mac.a);
	REG(nic, RAH0) = lduw_le_p(nic->card.mac.a + 4) | RAH_AV;

	i82599_tx_reset(nic);
	i82599_irq_reset(nic);
	i82599_rx_reset(nic);
}

void i82599_set_link(struct port *port, bool up)
{
	struct i82599 *nic = port_to_i82599(port);

	if (nic->card.link_up == up)
		return;
	nic->card.link_up = up;
	i82599_irq_raise_other(nic, EICR_LSC);
	port_progress(port);
}

static bool within(uint32_t addr, uint32_t start, uint32_t len)
{
	return addr - start < len;
}

static uint32_t resolve_alias(uint32_t addr)
{
	if (within(addr, OLD_SRRCTL, 16 * 4))
		return SRRCTL((addr - OLD_SRRCTL) / 4);
	if (within(addr, OLD_RAL0, 16 * 8))
		return addr - OLD_RAL0 + RAL0;
	if (within(addr, OLD_RETA, RETA_ENTRIES))
		return addr - OLD_RETA + RETA;
	if (within(addr, OLD_RSSRK, FRAME_RSS_KEY_LEN))
		return addr - OLD_RSSRK + RSSRK;
	return addr == OLD_MRQC ? MRQC : addr;
}

static bool is_irq_register(uint32_t addr)
{
	return within(addr, EICR, EIAM_EX + 8 - EICR);
}

static uint64_t mmio_read(void *opaque, hwaddr offset, unsigned int size)
{
	struct i82599 *nic = opaque;
	uint32_t addr = resolve_alias(offset);
	uint32_t value = REG(nic, addr);

	if (is_irq_register(addr))
		return i82599_irq_read(nic, addr);
	if (addr == LINKS)
		return nic->card.link_up ? LINKS_UP_10G : 0;
	/* Reading the semaphore takes it. */
	if (addr == SWSM)
		REG(nic, SWSM) |= SWSM_SMBI;
	if (i82599_is_counter(addr))
		REG(nic, addr) = 0;
	return value;
}

/* An empty EEPROM, but for the word that makes its checksum right. */
static uint32_t read_eeprom(uint32_t command)
{
	uint32_t word = extract32(command, 2, 14);
	uint32_t data = word == EEPROM_CHECKSUM_WORD ? EEPROM_SUM : 0;

	return data << 16 | word << 2 | EERD_DONE;
}

/* What a register holds after a write. Every command completes at once. */
static uint32_t settle(struct i82599 *nic, uint32_t addr, uint32_t value)
{
	switch (addr) {
	case STATUS:
	case ANLP1:
	case EEMNGCTL:
	case FWSM:
	case MSRWD:
	case SECRXSTAT:
	case SECTXSTAT:
		return REG(nic, addr);
	case AUTOC:
		return value & ~AUTOC_RESTART_AN;
	case MSCA:
		return value & ~MSCA_MDICMD;
	case FDIRCMD:
		return value & ~FDIRCMD_CMD;
	case FDIRCTRL: /* NOLINT(bugprone-branch-clone): by chance one bit */
		return value | FDIRCTRL_INIT_DONE;
	case RDRXCTL:
		return value | RDRXCTL_DMAIDONE;
	case EERD:
		return read_eeprom(value);
	case EEC:
		value = value & EEC_REQ ? value | EEC_GNT : value & ~EEC_GNT;
		return value | EEC_PRES | EEC_AUTO_RD;
	default:
		return value;
	}
}

static bool moves_ring(uint32_t addr, uint32_t first_ring)
{
	uint32_t field = addr % RING_STRIDE;

	return within(addr, first_ring, I82599_RINGS * RING_STRIDE) &&
	       (field == RING_TAIL || field == RING_DCTL);
}

static void mmio_write(void *opaque, hwaddr offset, uint64_t value, unsigned int size)
{
	struct i82599 *nic = opaque;
	uint32_t addr = resolve_alias(offset);

	REG(nic, addr) = settle(nic, addr, value);
	if (addr == CTRL && value & (CTRL_RST | CTRL_LRST))
		i82599_reset(nic);
	else if (is_irq_register(addr))
		i82599_irq_write(nic, addr, value);
	else if (addr == RXCTRL || moves_ring(addr, RX_RING(0)))
		i82599_rx_resume(nic);
	else if (moves_ring(addr, TX_RING(0)))
		i82599_tx(nic, (addr - TX_RING(0)) / RING_STRIDE);
}

const MemoryRegionOps i82599_mmio_ops = {
	.read = mmio_read,
	.write = mmio_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
	.valid = { .min_access_size = 4, .max_access_size = 8 },
	.impl = { .min_access_size = 4, .max_access_size = 4 },
};
