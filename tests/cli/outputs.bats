# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats
# shellcheck disable=SC2154 # common.bash sets data
# What becomes of the file that -o names.
load common
load live

teardown() {
	stop_started
}

needs_root() {
	((EUID == 0)) || skip "only root can make another user's file"
}

# to_csv FILE [WRAPPER...]
to_csv() {
	"${@:2}" qcycles export --csv --recording - -o "$1" <"$data/recording-1.jsonl"
}

is_csv() {
	to_csv - | cmp - "$1"
}

# Root without its privileges is a user like any other, and can still reach the tree.
unprivileged() {
	setpriv --bounding-set -all --inh-caps -all "$@"
}

@test "every command leaves a file its owner, group and mode" {
	needs_root
	write_stats 1
	while read -ra command; do
		echo old >out
		chown 1234:5678 out
		chmod 640 out
		qcycles "${command[@]}" out
		[ "$(stat -c '%u:%g %a' out)" = "1234:5678 640" ]
		[ "$(wc -c <out)" -gt 100 ]
	done <<-EOF
		record --seconds 0.01 lo -o
		export --interval 0.01 -n 2 lo -o
		export --csv --interval 0.01 -n 2 lo -o
		collect --seconds 0.1 lo -o
		report $data/recording-1.jsonl -o
		profile --input $data/profile-1.json -o
	EOF
}

@test "a new file's mode follows the umask" {
	(umask 022 && to_csv open)
	(umask 077 && to_csv private)
	[ "$(stat -c %a open private | xargs)" = "644 600" ]
}

@test "a file that may be written, but not given away or renamed, is written in place" {
	needs_root
	mkdir closed
	seq 100000 | tee theirs >closed/ours
	chown 1234:0 theirs
	chmod 660 theirs
	chmod 555 closed
	for file in theirs closed/ours; do
		run -2 unprivileged qcycles export --csv --recording "$data/row-1.json" -o $file
		seq 100000 | cmp - $file
		to_csv $file unprivileged
		is_csv $file
	done
	[ "$(stat -c '%u:%g %a' theirs)" = "1234:0 660" ]
	write_stats 1
	unprivileged qcycles record --seconds 0.05 --interval 0.01 -o theirs lo
	qcycles report -o page.html theirs
}

@test "a symbolic link stays, with or without its target, and a hard link keeps the old contents" {
	mkdir store
	echo old >store/there
	ln store/there kept
	for name in there not-yet; do
		ln -s store/$name $name
		to_csv $name
		[ -L $name ]
		is_csv store/$name
	done
	[ "$(<kept)" = old ]
}

@test "the longest name can be written, and /dev/stdout appended to" {
	to_csv "$(printf '%0255d' 0)"
	echo first >log
	to_csv /dev/stdout >>log
	[ "$(head -n 1 log)" = first ]
	is_csv <(tail -n +2 log)
}

@test "a file that is a mount point is written, and a full disk keeps the old one" {
	needs_root
	mkdir small
	touch mounted
	echo old >real
	to_csv mounted unshare -m sh -ec 'mount --bind real mounted; "$@"' sh
	is_csv real
	# shellcheck disable=SC2016 # for the inner shell
	run -0 unshare -m sh -c 'mount -t tmpfs -o size=4k none small && echo old >small/page
		qcycles report -o small/page "$1"; echo $?; ls -A small; cat small/page' \
		sh "$data/recording-1.jsonl"
	[[ ${lines[0]} == *"No space left"* && ${lines[*]:1} == "3 page old" ]]
}

@test "a full disk keeps a file that is written in place" {
	needs_root
	mkdir small
	# shellcheck disable=SC2016 # for the inner shell
	run -0 unshare -m sh -c 'mount -t tmpfs -o size=4k none small && echo old >small/page &&
		chmod 555 small; setpriv --bounding-set -all qcycles report -o small/page "$1"
		echo $?; cat small/page' sh "$data/recording-1.jsonl"
	[[ ${lines[0]} == *"No space left"* && ${lines[*]:1} == "3 old" ]]
}

@test "a command that is killed leaves no draft" {
	mkdir to
	echo old >to/out
	mkfifo feed
	exec 7<>feed
	head -n 2 "$data/recording-1.jsonl" >&7
	qcycles export --csv --recording feed -o to/out 3>&- &
	started+=($!)
	wait_until eval "ls -l /proc/$!/fd | grep -qF '$PWD/to/'"
	kill -9 $!
	wait $! || :
	[ "$(ls -A to) $(<to/out)" = "out old" ]
}

@test "an output never replaces the input, or another output" {
	cp "$data/recording-1.jsonl" night
	ln -s night link
	refuses 2 "is the recording" export --csv --recording night -o link
	refuses 2 "is the recording" export --json --recording - -o night <./link
	cmp night "$data/recording-1.jsonl"
	refuses 2 "named twice" profile --input "$data/profile-1.json" -o new --folded ./new
}

@test "a pipe that nobody opens, or nobody reads, does not keep a command from stopping" {
	write_stats 1
	mkfifo pipe
	run -124 timeout -k 20 0.5 qcycles record -o pipe lo
	exec 7<>pipe
	run -124 timeout -k 20 0.5 qcycles record -o pipe --interval 0.01 lo
	run -124 timeout -k 20 0.5 qcycles export -o pipe --interval 0.01 lo
}
