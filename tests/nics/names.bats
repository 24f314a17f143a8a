# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats
# shellcheck disable=SC2154 # common.bash sets root and data
# bats file_tags=slow
# The table of drivers against the drivers' source.
load ../cli/common

# Of Linux 6.1, only the drivers that qcycles patches are unpacked.
not_in_source() {
	"$root/tests/nics/find-names.py" "$data/nics" \
		"$("$root/scripts/kernel-tree" 6.12)/nics" "$("$root/scripts/kernel-tree" 6.1)/source"
}

@test "each name of an entry is in its driver's source, unless it is marked OLD()" {
	"$root/build/tests/nics/list-names" | sort -u >names
	grep -qx $'gve\trx_no_buffers_posted\\[#]' names
	run -0 not_in_source <names
	[ -z "$output" ]
}

@test "a name that is misspelt, or another driver's, is not found" {
	printf '%s\t%s\n' mlx5_core rx_out_of_buffers mlx5_core 'rx#_xdp_drops' \
		ena 'queue_#_rx_drops' ena '*-TxRx-#' iavf rx_missed_errors ice 'rx-#.packets' \
		bnxt_en '[#]: rx_drops' gve 'rx_no_buffers_posted' >names
	run -0 not_in_source <names
	diff names - <<<"$output"
}
