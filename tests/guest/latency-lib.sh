# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# What the scenarios of qcycles latency share.
. guest/tool-lib.sh

add_address
peer=198.19.7.8
ip neighbour add $peer lladdr 02:00:00:00:00:01 dev eth2

# start_reader KIND N [US]: on port 9.
start_reader() {
	kind=$1
	shift
	start_ready lab-socket read "$kind" 9 "$@"
}
