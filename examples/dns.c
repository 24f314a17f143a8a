// SPDX-License-Identifier: GPL-2.0
/* A handler whose digest is the number of DNS queries. */

static u64 qc_user(const u8 *data, u32 caplen, u32 wirelen, u32 vlan,
		   struct qc_handler_state *state)
{
	struct qc_headers headers;

	qc_parse(data, caplen, vlan, &headers);
	if (headers.tuple.protocol != QC_IP_UDP || headers.tuple.dst_port != 53)
		return 0;

	qc_flows_update(state->flows, qc_tuple_hash(&headers.tuple), &headers.tuple, wirelen);
	return 1;
}
