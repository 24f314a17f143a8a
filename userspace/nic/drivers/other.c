// SPDX-License-Identifier: GPL-2.0
/* Every driver that has no entry, and the names that many share. */
#include "nic/entry.h"

#define GROUP .flags = QC_OF_GROUPS

#define BAD_FCS "eth-mac-FrameCheckSequenceErrors"
#define MISALIGNED "eth-mac-AlignmentErrors"
#define IN_RANGE "eth-mac-InRangeLengthErrors"
#define OUT_OF_RANGE "eth-mac-OutOfRangeLengthField"
#define TOO_LONG "eth-mac-FrameTooLongErrors"
#define OVERSIZE "rmon-etherStatsOversizePkts"
#define UNDERSIZE "rmon-etherStatsUndersizePkts"

const struct qc_nic_counter qc_standard_counters[] = {
	LOST(BAD_FCS, WIRE, GROUP),
	LOST(MISALIGNED, WIRE, GROUP),
	LOST(IN_RANGE, WIRE, GROUP),
	LOST(OUT_OF_RANGE, WIRE, GROUP),
	LOST(TOO_LONG, WIRE, GROUP),
	/* RMON splits the last by whether the FCS was good. */
	LOST(OVERSIZE, WIRE, GROUP, .unless = TOO_LONG),
	LOST("rmon-etherStatsJabbers", WIRE, GROUP, .unless = TOO_LONG),
	LOST(UNDERSIZE, WIRE, GROUP),
	LOST("rmon-etherStatsFragments", WIRE, GROUP),
	/* if_link.h defines these by the ones above. */
	LOST("rx_crc_errors", WIRE, OF_NETDEV, .unless = BAD_FCS),
	LOST("rx_frame_errors", WIRE, OF_NETDEV, .unless = MISALIGNED),
	LOST("rx_length_errors", WIRE, OF_NETDEV,
	     .unless = IN_RANGE "|" OUT_OF_RANGE "|" TOO_LONG "|" OVERSIZE "|" UNDERSIZE),
	LOST(QC_HW_RATELIMITS, PLATFORM, .flags = QC_OF_QSTATS),
	LOST(QC_HW_OVERRUNS, NIC, .flags = QC_OF_QSTATS | QC_OPTIONAL),
	/* The rest of it is bad frames, and what the filters turned away. */
	FAILURES(QC_HW_DROPS, NIC, .flags = QC_OF_QSTATS,
		 .less = { QC_HW_OVERRUNS, QC_HW_RATELIMITS }),
	FAILURES("rx-alloc-fail|rx-alloc-fail[#]", ALLOCATION, .flags = QC_OF_QSTATS),
	{},
};

NIC(other) = {
	.driver = "",
	.indicators = { [QC_NO_MBUF] = "rx_mbuf_allocation_errors" },
	/* Those with a colon are FreeBSD's. */
	.irqs = { "*-TxRx-#", "*-rxtx-#", "*-rx-#", "*_rx-#", "*rx-#", "*_comp$", "*-comp-$",
		  "*:que #", "*:rxq#", "*:rx#", "*:q#" },
};
