# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests disable=SC2086 # $gently is several words
# doctor gives each planted fault one finding, and healthy set-ups none.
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

start tcpdump -i eth2 -w /dev/null arp 2>"$tmp/tcpdump"
tap=$pid
wait_for grep -q listening "$tmp/tcpdump"
offer $lightly --flows 1
examine 0
healthy "a sensor that keeps up with one flow"
kill $tap
wait $tap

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
only "a slow handler" slow-handler "$slow takes [0-9]{5,} cycles"
rmmod capmod

insmod plant.ko locked=1 spin=100000
undo "rmmod plant 2>/dev/null"
# Under a flood, the debug kernel leaves perf no time to start. It may pass only 400
# packets a second through the lock, and doctor needs 1,000.
if is_debug_kernel; then
	offer --burst 400 --gap 100000
	examine 1 --seconds 8
else
	offer
	examine 1
fi
only "a shared lock" shared-state 'in plant_receive, at _raw_spin_lock'
expect_json "no advice gives it more CPUs" '[.findings[].advice[].undo | values]' '[]'
rmmod plant

offer --flows 1
examine 1 --seconds 1 --no-profile
only "one large flow" queue-imbalance 'took 100% of'

start_ready lab-reader packet
reader=$pid
offer $gently
examine 1 --seconds 1
first "a slow reader" socket-full "lab-reader \(pid $reader\)"
kill $reader
wait $reader
