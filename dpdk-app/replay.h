/* SPDX-License-Identifier: GPL-2.0 */
/* The capture files that a net_pcap device is given. */
#ifndef DPDK_CAP_REPLAY_H
#define DPDK_CAP_REPLAY_H

#include "options.h"

/*
 * net_pcap takes a damaged file for a short one, and any frame for Ethernet, and
 * cannot open a gzipped file. So each is read first. If --vdev's @argument
 * names a gzipped file, it is replaced by one that names a plain copy.
 */
int replay_prepare(char **argument, const struct options *options, struct qc_error *err);

#endif /* DPDK_CAP_REPLAY_H */
