# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# Each failed refill is counted, on its own queue.
# lab:
# kernels: one
. guest/lib.sh

# A socket that is not read holds its buffers, so the driver needs new ones.
add_address
start_ready lab-busy-poll
kill -STOP "$pid"
undo "kill -CONT $pid"

case $driver in
virtio_net) insmod fail.ko function=skb_page_frag_refill result=0 times=3 ;;
*) insmod fail.ko function=dma_map_page_attrs result=-1 times=3 ;;
esac
undo "rmmod fail"

mark
traffic --count 2000 --size 1000 --flows 1 --dst-ip "$address"
wait_for grep -qx 0 /sys/module/fail/parameters/times
queue=$(busy_queues)
expect "on all queues" "$(rose refill_failed)" 3
expect "on queue $queue" "$(rose refill_failed "$queue")" 3
