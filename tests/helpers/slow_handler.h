/* SPDX-License-Identifier: GPL-2.0 */
/* dpdk-cap-slow's handler: a million instructions on one packet in 1,000. */

static u64 qc_user(const u8 *data, u32 caplen, u32 wirelen, u32 vlan,
		   struct qc_handler_state *state)
{
	u32 *seen = state->scratch;

	if (++*seen == 1000) {
		*seen = 0;
		qc_spin(1000000);
	}
	return qc_count(wirelen);
}
