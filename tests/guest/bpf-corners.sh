# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# BPF and the patch also agree where BPF has to sample, or to do without fentry.
# lab: --exact
# drivers: ixgbe
# kernels: 6.1
. guest/source-lib.sh

set_level poll
traffic --count 3000
agree "bursts of 2" --source=bpf --count 6000 --burst 2

# After a flood, a CPU times one poll in 64. The queues that share it have three each.
crowd_irqs
watch --source=bpf
for queue in 1 2 3; do
	traffic --count 2000 --burst 1 --queue 0
	traffic --count 3 --burst 1 --queue $queue
done
conclude
expect_json "quiet queues beside a flood" '[.paths[0].queues[].cycles_per_packet > 0]' \
	'[true,true,true,true]'

# GRO holds these until the poll has returned, and so after the tracepoint.
without_fentry
agree "TCP, without fentry" --source=bpf --count 6400 --tcp
expect_match "the source" "$(cat "$tmp/err")" "bpf without fentry"
