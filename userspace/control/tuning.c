// SPDX-License-Identifier: GPL-2.0
#include <limits.h>

#include "control/port.h"
#include "control/port/kinds.h"
#include "control/tuning.h"
#include "sys/ethtool.h"

static const struct knob {
	const char *what;
	char letter; /* of the ethtool option that shows it */
	u32 get;
} knobs[QC_NR_AXES] = {
	[QC_AXIS_QUEUES] = { "number of queues", 'l', ETHTOOL_GCHANNELS },
	[QC_AXIS_RING] = { "ring size", 'g', ETHTOOL_GRINGPARAM },
	[QC_AXIS_RX_USECS] = { "coalescing", 'c', ETHTOOL_GCOALESCE },
};

union request {
	u32 cmd;
	struct ethtool_channels channels;
	struct ethtool_ringparam ring;
	struct ethtool_coalesce coalesce;
};

static int ask(union request *request, const char *interface, enum qc_axis axis,
	       struct qc_error *err)
{
	memset(request, 0, sizeof(*request));
	request->cmd = knobs[axis].get;
	if (qc_ethtool(interface, request))
		return qc_cannot(err,
				 "the driver of %s does not let its %s be set: %m; see ethtool -%c %s",
				 interface, knobs[axis].what, knobs[axis].letter, interface);
	return 0;
}

static struct qc_range range_of(const union request *request, enum qc_axis axis)
{
	const struct ethtool_channels *channels = &request->channels;

	if (axis == QC_AXIS_RING)
		return (struct qc_range){ request->ring.rx_pending, request->ring.rx_max_pending };
	if (axis == QC_AXIS_RX_USECS)
		return (struct qc_range){ request->coalesce.rx_coalesce_usecs, UINT_MAX };
	return (struct qc_range){
		channels->combined_count + channels->rx_count,
		channels->combined_count ? channels->max_combined : channels->max_rx,
	};
}

int qc_tuning_get(struct qc_range *range, const char *interface, enum qc_axis axis,
		  struct qc_error *err)
{
	union request request;

	if (ask(&request, interface, axis, err))
		return -1;
	*range = range_of(&request, axis);
	return 0;
}

static void put_value(union request *request, enum qc_axis axis, u32 value)
{
	if (axis == QC_AXIS_RING) {
		request->ring.rx_pending = value;
	} else if (axis == QC_AXIS_RX_USECS) {
		request->coalesce.rx_coalesce_usecs = value;
		request->coalesce.use_adaptive_rx_coalesce = 0;
	} else if (request->channels.combined_count) {
		request->channels.combined_count = value;
		request->channels.rx_count = 0;
	} else {
		request->channels.rx_count = value;
	}
}

/* What the port reports of its coalescing may be only that of its first queue. */
static int send_value(const char *interface, enum qc_axis axis, const union request *now,
		      union request *wanted)
{
	if (axis == QC_AXIS_RX_USECS)
		return qc_coalescing_set(interface, &wanted->coalesce);
	if (!memcmp(&wanted->coalesce, &now->coalesce, sizeof(now->coalesce)))
		return 0;
	if (axis == QC_AXIS_QUEUES)
		return qc_channels_set(interface, &wanted->channels);
	wanted->cmd = ETHTOOL_SRINGPARAM;
	return qc_ethtool(interface, wanted);
}

int qc_tuning_set(const char *interface, enum qc_axis axis, unsigned int value,
		  struct qc_error *err)
{
	const struct knob *knob = &knobs[axis];
	union request now, wanted;

	if (ask(&now, interface, axis, err))
		return -1;
	if (value > range_of(&now, axis).most)
		return qc_bad_input(err, "%s allows at most %u; see ethtool -%c %s", interface,
				    range_of(&now, axis).most, knob->letter, interface);
	wanted = now;
	put_value(&wanted, axis, value);
	if (send_value(interface, axis, &now, &wanted))
		return qc_cannot(err, "the driver refused %u as the %s of %s: %m; see dmesg", value,
				 knob->what, interface);
	return 0;
}

void qc_tuning_keep_choices(const json_t *port, bool same_queues, bool own_coalescing)
{
	if (own_coalescing) {
		qc_port_reapply(port, &qc_coalescing);
		qc_port_reapply(port, &qc_queue_coalescing);
	}
	qc_port_reapply(port, &qc_rss_hash);
	if (same_queues)
		qc_port_reapply(port, &qc_rss_table);
	qc_port_reapply(port, &qc_ntuple_rules);
	qc_port_reapply(port, &qc_timestamping);
	qc_port_reapply(port, &qc_sysfs_files);
	qc_port_reapply(port, &qc_napi_threads);
}

json_t *qc_tuning_hold_irqs(const json_t *port)
{
	qc_port_reapply(port, &qc_irq_cpus);
	return qc_port_read(port, &qc_irq_masks);
}

bool qc_tuning_irqs_moved(const json_t *port, json_t *held)
{
	json_t *now = qc_port_read(port, &qc_irq_masks);
	bool moved = now && !json_equal(now, held);

	json_decref(now);
	json_decref(held);
	return moved;
}
