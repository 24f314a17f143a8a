/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a capture module may use. It takes the table with symbol_get(), so that
 * it also loads where qcycles.ko is absent.
 */
#ifndef _LINUX_QCYCLES_CLIENT_H
#define _LINUX_QCYCLES_CLIENT_H

#include <linux/netdevice.h>
#include <linux/qcycles/poll.h>

/**
 * struct qc_tap - takes a port's frames in the driver
 * @sink: at the start of each poll, gives the argument of the other two.
 *	@sample is where to add the handler's spans, or NULL in most polls
 * @frame: a frame still in its DMA buffer. All taps at one time must have the
 *	same function, since the call is patched into the drivers
 * @skb: a frame that could not go that way; the core frees the skb
 */
struct qc_tap {
	void *(*sink)(const struct qc_tap *tap, unsigned int queue, struct qc_sample *sample);
	qc_tap_fn *frame;
	void (*skb)(struct sk_buff *skb, void *sink);
};

/* Raise it with any change to this file, poll.h or struct qc_sample. */
#define QC_API_VERSION 2

/**
 * struct qc_api - the core's services
 * @version: QC_API_VERSION; always first
 * @cpu: the poll in progress
 * @patched: whether the port's driver has the hooks
 * @measuring: whether it has them, and the level is not off
 * @has_tap: whether it also has the tap, without which there is no driver path
 * @attach: puts the port on the driver path; under RTNL
 * @detach: undoes that, and waits for polls that still use the tap; under RTNL
 */
struct qc_api {
	u32 version;
	struct qc_cpu __percpu *cpu;
	bool (*patched)(const struct net_device *dev);
	bool (*measuring)(const struct net_device *dev);
	bool (*has_tap)(const struct net_device *dev);
	int (*attach)(struct net_device *dev, const struct qc_tap *tap);
	void (*detach)(struct net_device *dev);
};

extern const struct qc_api qcycles_api;

#endif /* _LINUX_QCYCLES_CLIENT_H */
