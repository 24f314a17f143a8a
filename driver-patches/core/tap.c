// SPDX-License-Identifier: GPL-2.0
/* The table for capture modules, and putting a port on the driver path. */
#include <linux/rtnetlink.h>

#include "core.h"

struct static_key_false qc_tap_key = STATIC_KEY_FALSE_INIT;
EXPORT_SYMBOL_GPL(qc_tap_key);

DEFINE_STATIC_CALL_NULL(qc_tap_call, qc_tap_fn);
EXPORT_STATIC_CALL_GPL(qc_tap_call);

/* Both under RTNL. */
static qc_tap_fn *qc_tap_frame;
static unsigned int qc_taps;

static bool qc_patched(const struct net_device *dev)
{
	return qc_port_find(dev);
}

static bool qc_measuring(const struct net_device *dev)
{
	return READ_ONCE(qc_level_mode) && qc_patched(dev);
}

static bool qc_has_tap(const struct net_device *dev)
{
	struct qc_port *port = qc_port_find(dev);

	return port && port->has_tap;
}

/* The keys and the tap are a grace period apart: see qc_level_switch(). */
static int qc_attach(struct net_device *dev, const struct qc_tap *tap)
{
	struct qc_port *port = qc_port_find(dev);

	if (!port || !port->has_tap)
		return -EOPNOTSUPP;
	if (rtnl_dereference(port->tap))
		return -EBUSY;
	if (qc_taps && qc_tap_frame != tap->frame)
		return -EBUSY;

	if (!qc_taps++) {
		qc_tap_frame = tap->frame;
		static_call_update(qc_tap_call, tap->frame);
		static_branch_inc(&qc_hooks_key);
		static_branch_enable(&qc_tap_key);
		synchronize_net();
	}
	rcu_assign_pointer(port->tap, tap);
	return 0;
}

static void qc_detach(struct net_device *dev)
{
	struct qc_port *port = qc_port_find(dev);

	ASSERT_RTNL();
	if (WARN_ON_ONCE(!port))
		return;

	RCU_INIT_POINTER(port->tap, NULL);
	synchronize_net();
	if (!--qc_taps) {
		static_branch_disable(&qc_tap_key);
		static_branch_dec(&qc_hooks_key);
		static_call_update(qc_tap_call, NULL);
	}
}

const struct qc_api qcycles_api = {
	.version = QC_API_VERSION,
	.cpu = &qc_cpu,
	.patched = qc_patched,
	.measuring = qc_measuring,
	.has_tap = qc_has_tap,
	.attach = qc_attach,
	.detach = qc_detach,
};
EXPORT_SYMBOL_GPL(qcycles_api);
