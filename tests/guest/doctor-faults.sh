# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests disable=SC2086 # $gently is several words
# doctor names each planted fault first, and finds nothing in three healthy set-ups.
# lab: --file /usr/bin/perf
# drivers: ixgbe
# kernels: 6.1
. guest/doctor-lib.sh

spread_irqs
remember_machine
offer $gently
examine 0
healthy "the stack alone"
expect_restored doctor

load_capmod handler=flows
offer $gently
examine 0
healthy "capmod, with a table for each CPU"

load_capmod handler=count path=driver
offer $gently --size 1500
examine 0
healthy "the driver path, with long frames"

slow=spin:200000
! is_debug_kernel || slow=spin:1000000
load_capmod handler=$slow
offer
examine 1 --seconds 1 --no-profile
first "a slow handler" slow-handler "$slow takes [0-9]{5,} cycles"
rmmod capmod

insmod plant.ko locked=1 spin=100000
undo "rmmod plant 2>/dev/null"
# Under a flood, the debug kernel leaves perf no time to start.
if is_debug_kernel; then offer --burst 400 --gap 100000; else offer; fi
examine 1 --seconds 1
first "a shared lock" shared-state 'in plant_receive, at _raw_spin_lock'
rmmod plant

offer --flows 1
examine 1 --seconds 1 --no-profile
first "one large flow" queue-imbalance 'took 100% of'

start tcpdump -i eth2 -w /dev/null arp 2>"$tmp/tcpdump"
tap=$pid
wait_for grep -q listening "$tmp/tcpdump"
offer $gently
examine 1
first "an extra tap" extra-tap "tcpdump \(pid $tap\)"
kill $tap
wait $tap

start lab-reader packet >"$tmp/reader"
reader=$pid
wait_for grep -q ready "$tmp/reader"
offer $gently
examine 1 --seconds 1
first "a slow reader" socket-full "lab-reader \(pid $reader\)"
kill $reader
wait $reader

ethtool -C eth2 rx-usecs 0
undo "ethtool -C eth2 rx-usecs 1; wait_for_link"
wait_for_link
spread_irqs
offer --burst 8 --gap 1
examine 1 --no-profile
first "no moderation" small-batches 'moderation is off.*ethtool -C eth2'
ethtool -C eth2 rx-usecs 1

set_ring 64
spread_irqs
offer --rate 6000 --burst 2000 --size 1000
examine 1 --no-profile
first "a small ring" ring-full 'ethtool -G eth2 rx 1024'

crowd_irqs
offer $gently
examine 1
first "all interrupts on one CPU" irq-imbalance '4 of the 4 busy queues run on CPU 0.*echo 1 > /proc/irq'
