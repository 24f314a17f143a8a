// SPDX-License-Identifier: GPL-2.0
/* Settings that an ioctl takes back in the structure in which it gave them. */
#include <errno.h>
#include <linux/net_tstamp.h>
#include <linux/sockios.h>

#include "control/port/kinds.h"
#include "sys/ethtool.h"

#define MAX_MODE_WORDS 127

/* Each starts with its command. */
union request {
	u32 cmd;
	struct ethtool_value value;
	struct ethtool_wolinfo wol;
	struct ethtool_eee eee;
	struct ethtool_fecparam fec;
	struct ethtool_channels channels;
	struct ethtool_ringparam ring;
	struct ethtool_pauseparam pause;
	struct ethtool_tunable tunable;
	struct ethtool_link_settings link;
	u32 room[sizeof(struct ethtool_link_settings) / sizeof(u32) + 3 * MAX_MODE_WORDS];
};

static bool ask(const struct qc_reading *reading, union request *request, u32 command)
{
	memset(request, 0, sizeof(*request));
	request->cmd = command;
	return !qc_ethtool(reading->device->name, request);
}

/* The caller has cleared what the driver only reports. */
static void add(struct qc_reading *reading, union request *request, u32 command, size_t size,
		const char *name)
{
	request->cmd = command;
	qc_setting_add(reading, (struct qc_port_setting){ .value = request, .size = size }, "%s",
		       name);
}

static int write_request(const struct qc_device *device, const struct qc_port_setting *setting)
{
	return qc_ethtool(device->name, setting->request);
}

/*
 * The kernel first says how long the three masks are. What was negotiated is
 * left out of the value, but drivers want the rest of the request as they gave it.
 */
static void read_link_modes(struct qc_reading *reading)
{
	struct qc_port_setting setting;
	union request all, chosen = {};
	int words;

	if (!ask(reading, &all, ETHTOOL_GLINKSETTINGS))
		return;
	words = -all.link.link_mode_masks_nwords;
	all.cmd = ETHTOOL_GLINKSETTINGS;
	all.link.link_mode_masks_nwords = (int8_t)words;
	if (words <= 0 || qc_ethtool(reading->device->name, &all))
		return;
	chosen.link.autoneg = all.link.autoneg;
	chosen.link.eth_tp_mdix_ctrl = all.link.eth_tp_mdix_ctrl;
	if (all.link.autoneg) {
		memcpy(chosen.link.link_mode_masks, all.link.link_mode_masks + words,
		       words * sizeof(u32));
		/* These follow the pause settings. */
		chosen.link.link_mode_masks[0] &= ~(ADVERTISED_Pause | ADVERTISED_Asym_Pause);
	} else if (all.link.speed != (u32)SPEED_UNKNOWN) {
		chosen.link.speed = all.link.speed;
		chosen.link.duplex = all.link.duplex;
	} else {
		return;
	}
	all.cmd = ETHTOOL_SLINKSETTINGS;
	all.link.master_slave_cfg = 0;
	all.link.master_slave_state = 0;
	setting = (struct qc_port_setting){
		.value = &chosen,
		.size = sizeof(chosen.link) + words * sizeof(u32),
		.request = &all,
		.request_size = sizeof(all.link) + 3 * sizeof(u32) * words,
	};
	qc_setting_add(reading, setting, "the link modes");
}

static void read_tunables(struct qc_reading *reading)
{
	static const struct {
		u32 id;
		u32 type;
		u32 size;
		const char *name;
	} tunables[] = {
		{ ETHTOOL_RX_COPYBREAK, ETHTOOL_TUNABLE_U32, 4, "rx-copybreak" },
		{ ETHTOOL_TX_COPYBREAK, ETHTOOL_TUNABLE_U32, 4, "tx-copybreak" },
		{ ETHTOOL_TX_COPYBREAK_BUF_SIZE, ETHTOOL_TUNABLE_U32, 4, "tx-buf-size" },
		{ ETHTOOL_PFC_PREVENTION_TOUT, ETHTOOL_TUNABLE_U16, 2, "pfc-prevention-tout" },
	};
	union request request;
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(tunables); i++) {
		memset(&request, 0, sizeof(request));
		request.cmd = ETHTOOL_GTUNABLE;
		request.tunable.id = tunables[i].id;
		request.tunable.type_id = tunables[i].type;
		request.tunable.len = tunables[i].size;
		if (!qc_ethtool(reading->device->name, &request))
			add(reading, &request, ETHTOOL_STUNABLE,
			    sizeof(request.tunable) + tunables[i].size, tunables[i].name);
	}
}

static int read_options(struct qc_reading *reading)
{
	union request r;

	if (ask(reading, &r, ETHTOOL_GMSGLVL))
		add(reading, &r, ETHTOOL_SMSGLVL, sizeof(r.value), "the message level");
	if (ask(reading, &r, ETHTOOL_GPFLAGS))
		add(reading, &r, ETHTOOL_SPFLAGS, sizeof(r.value), "the private flags");
	if (ask(reading, &r, ETHTOOL_GWOL))
		add(reading, &r, ETHTOOL_SWOL, sizeof(r.wol), "wake-on-LAN");
	if (ask(reading, &r, ETHTOOL_GFECPARAM)) {
		r.fec.active_fec = 0;
		add(reading, &r, ETHTOOL_SFECPARAM, sizeof(r.fec), "the FEC mode");
	}
	if (ask(reading, &r, ETHTOOL_GEEE)) {
		r.eee.lp_advertised = 0;
		r.eee.eee_active = 0;
		add(reading, &r, ETHTOOL_SEEE, sizeof(r.eee), "the EEE settings");
	}
	read_link_modes(reading);
	read_tunables(reading);
	return 0;
}

const struct qc_setting_kind qc_nic_options = {
	.name = "NIC options",
	.reach = QC_REACH_ANY,
	.flags = QC_OF_NIC,
	.read = read_options,
	.write = write_request,
};

static int read_channels(struct qc_reading *reading)
{
	union request r;

	if (ask(reading, &r, ETHTOOL_GCHANNELS)) {
		r.channels.max_rx = 0;
		r.channels.max_tx = 0;
		r.channels.max_other = 0;
		r.channels.max_combined = 0;
		add(reading, &r, ETHTOOL_SCHANNELS, sizeof(r.channels), "the number of queues");
	}
	return 0;
}

int qc_channels_set(const char *interface, struct ethtool_channels *wanted)
{
	qc_rss_reset_table(interface);
	qc_ntuple_delete_from(interface, wanted->combined_count + wanted->rx_count);
	wanted->cmd = ETHTOOL_SCHANNELS;
	if (!qc_ethtool(interface, wanted))
		return 0;
	/* ice refuses while it has any rule at all. */
	if (errno != EOPNOTSUPP)
		return -1;
	qc_ntuple_delete_from(interface, 0);
	return qc_ethtool(interface, wanted);
}

/* Many drivers allow a queue for each CPU that is online, and no more. */
static int write_channels(const struct qc_device *device, const struct qc_port_setting *setting)
{
	struct ethtool_channels now = { .cmd = ETHTOOL_GCHANNELS };
	struct ethtool_channels *wanted = setting->request;

	if (qc_ethtool(device->name, &now))
		return -1;
	wanted->rx_count = qc_clamp(wanted->rx_count, now.max_rx);
	wanted->tx_count = qc_clamp(wanted->tx_count, now.max_tx);
	wanted->combined_count = qc_clamp(wanted->combined_count, now.max_combined);
	if (!memcmp(&wanted->rx_count, &now.rx_count, 4 * sizeof(u32)))
		return 0;
	return qc_channels_set(device->name, wanted);
}

const struct qc_setting_kind qc_channels = {
	.name = "channels",
	.reach = QC_REACH_RESET,
	.flags = QC_OF_NIC | QC_NEEDS_CPUS,
	.read = read_channels,
	.write = write_channels,
};

static int read_rings(struct qc_reading *reading)
{
	union request r;

	if (ask(reading, &r, ETHTOOL_GRINGPARAM))
		add(reading, &r, ETHTOOL_SRINGPARAM, sizeof(r.ring), "the ring sizes");
	return 0;
}

const struct qc_setting_kind qc_rings = {
	.name = "rings",
	.reach = QC_REACH_RESET,
	.flags = QC_OF_NIC,
	.read = read_rings,
	.write = write_request,
};

static int read_pause(struct qc_reading *reading)
{
	union request r;

	if (ask(reading, &r, ETHTOOL_GPAUSEPARAM))
		add(reading, &r, ETHTOOL_SPAUSEPARAM, sizeof(r.pause), "the pause settings");
	return 0;
}

/* Intel's drivers report what was negotiated, not what was asked for. */
const struct qc_setting_kind qc_pause = {
	.name = "pause",
	.reach = QC_REACH_RESET,
	.flags = QC_OF_NIC | QC_NEEDS_CARRIER,
	.read = read_pause,
	.write = write_request,
};

static int read_timestamping(struct qc_reading *reading)
{
	struct hwtstamp_config config = {};

	if (!qc_interface_ioctl(reading->device->name, SIOCGHWTSTAMP, &config))
		qc_setting_add(reading,
			       (struct qc_port_setting){ .value = &config, .size = sizeof(config) },
			       "the hardware time stamping");
	return 0;
}

static int write_timestamping(const struct qc_device *device, const struct qc_port_setting *setting)
{
	return qc_interface_ioctl(device->name, SIOCSHWTSTAMP, setting->request);
}

const struct qc_setting_kind qc_timestamping = {
	.name = "time stamping",
	.reach = QC_REACH_RESET,
	.flags = QC_OF_NIC,
	.read = read_timestamping,
	.write = write_timestamping,
};
