# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# Without fentry too, a ring's drops are exact, though its owner asks and is then killed.
# lab:
# drivers: ixgbe
. guest/source-lib.sh

send() {
	mark
	traffic --count "$1"
	wait_for has_risen packets "$1"
}

# The ring has room for 4 frames.
start_ready lab-mapped 2
ring=$pid
without_fentry
start qcycles record --source counters --interval 600 -o "$tmp/recording" eth2 >/dev/null 2>"$tmp/log"
wait_for grep -q recording "$tmp/log"
send 104
kill -USR1 "$ring"
wait_for grep -q dropped "$tmp/lab-mapped"
send 30
kill -9 "$ring"
wait "$ring" || :
stop
run 0 export --json --recording "$tmp/recording"
expect_json "the drops" '[.ledger.lines[] | select(.place == "packet_socket") | .count, .at_least]' \
	'[130,false]'
