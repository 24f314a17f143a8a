# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats disable=SC2154 # common.bash sets root
load common
load live

teardown() {
	[ ! -S tmux ] || terminal kill-server
	stop_started
}

terminal() {
	LC_ALL=C.UTF-8 tmux -S tmux -f /dev/null "$@" 3>&-
}

# open [VARIABLE=VALUE...]: top, in a terminal of 80x24.
open() {
	start_traffic
	terminal new-session -d -x 80 -y 24 env "$@" "$root/build/lab/bin/lab-no-bpf" \
		sh -c 'qcycles top --interval 0.3 lo; echo "status $?"; exec cat'
	shows '^all'
}

is_shown() {
	terminal capture-pane -p >screen
	grep -Pzq -- "(?ms)$1" screen
}

# shows REGEX: in which a dot also matches a line's end.
shows() {
	wait_until is_shown "$1" || { cat screen && false; }
}

# first_queue N: it is listed just below the sum.
first_queue() {
	shows "^all [^\\n]*\\n$1 "
}

@test "JSON has every queue's figures, and a reason for each that is missing" {
	one_step top --json lo
	gives '[.source, (.queues | length), .all.packets]' '["hooks",64,820000]'
	gives '.queues[2] | [.cpu, .packets, .cycles_per_packet, .rx_cycles, .stack_cycles, .packets_per_poll]' \
		'[2,3000,1020,420,600,10]'
	gives '.all | [.p99_cycles, (.not_measured.p99_cycles | test("level full"))]' '[null,true]'
}

@test "piped, it prints plain lines, sorted as asked, without the idle queues" {
	one_step top --sort cycles lo
	[[ $output != *$'\e'* && $output == *"(24 idle;"*"lost at"* ]]
	diff <(awk '$1 ~ /^[0-9]+$/ { print $1, $6 }' out) \
		<(for q in {39..0}; do echo "$q $((1000 + 10 * q))"; done)
	one_step top --all lo
	[ "$(grep -Ec '^[0-9]+ ' out)" = 64 ]
}

@test "--count bounds it, and with no driver to ask it still has packets and CPU use" {
	run -0 qcycles top --json --source counters --count 3 --interval 0.01 lo
	((${#lines[@]} == 3))
	output=${lines[2]}
	gives '[(.all.packets, .cpus | type), .all.cycles_per_packet]' '["number","array",null]'
}

@test "a port that can no longer be read has no figures, and ends it with status 3" {
	write_stats 0
	qcycles top --json --interval 0.02 lo >out 2>log 3>&- &
	started+=($!)
	wait_until has_lines out 1
	rm -r debugfs/qcycles
	wait_until grep -q '"all":null' out
	kill $!
	wait $! || status=$?
	[ "$status" = 3 ]
	grep -q "last reading failed" log
}

@test "bad usage is refused" {
	refuses 2 "no column 'cost'" top --sort cost lo
	refuses 2 "--count is '0'" top --count 0 lo
	refuses 2 "no interface 'nosuch0'" top nosuch0
}

@test "64 queues fit 80x24, the busiest first, and keys sort, scroll and unfold" {
	open
	first_queue 39
	shows 'of 40 queues.*24 idle.*lost at.*q quit'
	shows '^39 +7 .* 1390 +790 +600 .*▇'
	terminal send-keys r
	first_queue 0
	terminal send-keys Down Down
	first_queue 2
	terminal send-keys Home i
	first_queue 40
	terminal send-keys l
	shows 'backlog .*machine-wide'
	terminal send-keys '?' NPage
	shows 'p99 not measured'
	terminal send-keys q
	shows 'status 0'
}

@test "the list keeps its place through a lull" {
	open
	terminal send-keys Down Down
	first_queue 37
	kill -STOP $! # the traffic
	shows '^64 idle'
	kill -CONT $!
	shows 'of 40 queues'
	grep -Eq '^3 to [0-9]+ of 40 queues' screen
}

@test "it follows the terminal's size, down to nothing and back" {
	open
	terminal send-keys p
	shows PAUSED
	terminal resize-window -x 120 -y 60
	shows '^0 +0 '
	shows 'cycles +ns '
	terminal resize-window -x 3 -y 2
	shows '^q [+]$'
	terminal resize-window -x 50 -y 20
	shows '^queue +cpu +pkts +cycles .*trend'
	shows '^1 to [0-9]+ of 40 queues  24 idle$'
}

# has_words PATTERN: the screen above its line of keys is this, but for its spaces.
has_words() {
	# shellcheck disable=SC2053 # it is a pattern
	is_shown '^q quit[^\n]*\n\z' && [[ $(sed '$d' screen | tr -d ' \n') == $1 ]]
}

shows_words() {
	wait_until has_words "$1" || { cat screen && false; }
}

# words RANGE: those of the screen's lines, quoted for a pattern.
words() {
	sed -n "$1p" screen | tr -d ' \n' | sed 's/[][*?\\]/\\&/g'
}

@test "no prose is cut off: it is wrapped, or said to be left out and found under n" {
	terminal new-session -d -x 250 -y 40 qcycles top --source counters --interval 0.3 lo
	shows '^all'
	terminal send-keys p n
	shows '^source: .*not measured.*PAUSED  n notes'
	header=$(words 1,3) all=$(words 1,39) notes=$(words 6,39)
	for width in 40 7; do
		terminal resize-window -x $width -y $((2000 / width))
		shows_words "$all"
	done

	terminal send-keys n
	terminal resize-window -x 40 -y 100
	shows_words "${header}queue*lostat*$notes"

	terminal resize-window -x 30 -y 6
	shows '^n shows what is left out$'
	terminal send-keys n
	shows 'down: [0-9]+ more'
	terminal send-keys -N 30 NPage
	shows_words "*${notes: -20}"
}

@test "a narrow screen has the whole of each line of the ledger" {
	open
	terminal send-keys l
	terminal resize-window -x 60 -y 60
	shows '^backlog [^\n]* softnet_dropped\n +[(]machine-wide[)]$'
	terminal resize-window -x 40 -y 60
	shows '^backlog [^\n]*\n  softnet_dropped [(]machine-wide[)]$'
	terminal send-keys l
	terminal resize-window -x 40 -y 10
	shows '^lost at +\d+ more'
}

@test "it has colour, unless NO_COLOR is set, and keeps to ASCII outside UTF-8" {
	local colour=$'\e''\[([0-9;]*;)?3[0-7][;m]'

	open NO_COLOR=
	shows '▇'
	terminal capture-pane -ep | grep -Eq "$colour"
	terminal respawn-pane -k env NO_COLOR=1 LC_ALL=C qcycles top --interval 0.3 lo
	shows '^all.*#'
	run -1 grep -Eq "$colour" <(terminal capture-pane -ep)
}
