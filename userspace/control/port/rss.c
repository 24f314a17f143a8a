// SPDX-License-Identifier: GPL-2.0
/* Receive side scaling: what is hashed, with which key, and to which queue. */
#include "control/port/kinds.h"
#include "sys/ethtool.h"

#define MAX_TABLE 16384
#define MAX_KEY 256
#define MAX_CONTEXTS 64

/* struct ethtool_rxfh_indir, with its room. */
struct table {
	u32 cmd;
	u32 size;
	u32 queue[MAX_TABLE];
};

/* struct ethtool_rxfh without a table. Older headers lack @input_xfrm. */
struct hash {
	u32 cmd;
	u32 context;
	u32 table_size;
	u32 key_size;
	u8 function;
	u8 input_xfrm;
	u8 reserved[6];
	u8 key[MAX_KEY];
};

/* Returns its size in bytes, or 0 if there is none. */
static size_t get_table(struct table *table, const char *interface)
{
	table->cmd = ETHTOOL_GRXFHINDIR;
	table->size = MAX_TABLE;
	if (qc_ethtool(interface, table) || !table->size)
		return 0;
	table->cmd = ETHTOOL_SRXFHINDIR;
	return offsetof(struct table, queue) + table->size * sizeof(u32);
}

void qc_rss_reset_table(const char *interface)
{
	struct ethtool_rxfh_indir none = { .cmd = ETHTOOL_SRXFHINDIR };

	qc_ethtool(interface, &none);
}

/* igb and igc fill their table when they first open, unless one has been written. */
static bool is_unfilled(const struct table *table, const struct qc_device *device)
{
	u32 i, any = 0;

	for (i = 0; i < table->size; i++)
		any |= table->queue[i];
	return !any && !device->is_up;
}

static int read_table(struct qc_reading *reading)
{
	struct table table;
	size_t size = get_table(&table, reading->device->name);

	if (size && !is_unfilled(&table, reading->device))
		qc_setting_add(reading, (struct qc_port_setting){ .value = &table, .size = size },
			       "the RSS table");
	return 0;
}

/* A table that was written stops "ethtool -L" from shrinking, so that is last. */
static int write_table(const struct qc_device *device, const struct qc_port_setting *setting)
{
	struct table even;

	qc_rss_reset_table(device->name);
	if (get_table(&even, device->name) == setting->size &&
	    !memcmp(&even, setting->value, setting->size))
		return 0;
	return qc_ethtool(device->name, setting->request);
}

const struct qc_setting_kind qc_rss_table = {
	.name = "RSS table",
	.reach = QC_REACH_RESET,
	.flags = QC_OF_NIC | QC_NEEDS_CARRIER | QC_NEEDS_CPUS,
	.read = read_table,
	.write = write_table,
};

/* The kernel first says how long the key is. */
static int get_hash(struct hash *hash, const char *interface)
{
	*hash = (struct hash){ .cmd = ETHTOOL_GRSSH };
	if (qc_ethtool(interface, hash) || hash->key_size > MAX_KEY)
		return -1;
	*hash = (struct hash){ .cmd = ETHTOOL_GRSSH, .key_size = hash->key_size };
	if (qc_ethtool(interface, hash))
		return -1;
	hash->cmd = ETHTOOL_SRSSH;
	hash->table_size = ETH_RXFH_INDIR_NO_CHANGE;
	return 0;
}

static void read_fields(struct qc_reading *reading)
{
	static const char *const flows[] = {
		[TCP_V4_FLOW] = "tcp4",	      [UDP_V4_FLOW] = "udp4",
		[SCTP_V4_FLOW] = "sctp4",     [AH_ESP_V4_FLOW] = "ah-esp4",
		[AH_V4_FLOW] = "ah4",	      [ESP_V4_FLOW] = "esp4",
		[IPV4_FLOW] = "ip4",	      [TCP_V6_FLOW] = "tcp6",
		[UDP_V6_FLOW] = "udp6",	      [SCTP_V6_FLOW] = "sctp6",
		[AH_ESP_V6_FLOW] = "ah-esp6", [AH_V6_FLOW] = "ah6",
		[ESP_V6_FLOW] = "esp6",	      [IPV6_FLOW] = "ip6",
		[ETHER_FLOW] = "ether",
	};
	struct ethtool_rxnfc fields;
	u32 flow;

	for (flow = 0; flow < QC_ARRAY_SIZE(flows); flow++) {
		memset(&fields, 0, sizeof(fields));
		fields.cmd = ETHTOOL_GRXFH;
		fields.flow_type = flow;
		if (!flows[flow] || qc_ethtool(reading->device->name, &fields))
			continue;
		fields.cmd = ETHTOOL_SRXFH;
		qc_setting_add(reading,
			       (struct qc_port_setting){ .value = &fields, .size = sizeof(fields) },
			       "the %s hash fields", flows[flow]);
	}
}

/* A symmetric hash limits the fields, so those come first. */
static int read_hash(struct qc_reading *reading)
{
	struct hash hash;

	read_fields(reading);
	if (!get_hash(&hash, reading->device->name))
		qc_setting_add(reading,
			       (struct qc_port_setting){ .value = &hash, .size = sizeof(hash) },
			       "the RSS key and hash function");
	return 0;
}

/* Some drivers refuse to be told a function, even the one that they have. */
static int write_hash(const struct qc_device *device, const struct qc_port_setting *setting)
{
	struct hash *wanted = setting->request, now;

	if (wanted->cmd == ETHTOOL_SRSSH && !get_hash(&now, device->name) &&
	    now.function == wanted->function)
		wanted->function = 0;
	return qc_ethtool(device->name, wanted);
}

const struct qc_setting_kind qc_rss_hash = {
	.name = "RSS hash",
	.reach = QC_REACH_RESET,
	.flags = QC_OF_NIC | QC_NEEDS_CARRIER,
	.read = read_hash,
	.write = write_hash,
};

unsigned int qc_rss_other_context(const char *interface)
{
	unsigned int context;

	for (context = 1; context <= MAX_CONTEXTS; context++) {
		struct hash hash = { .cmd = ETHTOOL_GRSSH, .context = context };

		if (!qc_ethtool(interface, &hash))
			return context;
	}
	return 0;
}
