# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats
# tests/lint/layers, on small trees.
bats_require_minimum_version 1.5.0

layers=$BATS_TEST_DIRNAME/../lint/layers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	source_file base/text.h
	source_file record/row.h '"base/text.h"'
	source_file cmd/top/table.h
}

# source_file PATH INCLUDE...
source_file() {
	mkdir -p "$(dirname "$1")"
	echo '/* A line. */' >"$1"
	[ $# = 1 ] || printf '#include %s\n' "${@:2}" >>"$1"
}

refused() {
	run ! "$layers" "$PWD"
}

@test "a folder may use itself, those before it, and the system's headers" {
	source_file cmd/top/command.c '"cmd/top/table.h"' '"record/row.h"' '"base/text.h"'
	source_file base/text.c '<sys/socket.h>' '<stdio.h>'
	run -0 "$layers" "$PWD"
	[ -z "$output" ]
}

@test "each include of a later folder is named, however it is written" {
	source_file base/text.c '"record/row.h"' '<cmd/top/table.h>'
	echo '#  include "record/row.h"' >>base/text.h
	refused
	diff - <(echo "$output") <<-'EOF'
		base/text.c:2: base/ may not use record/row.h
		base/text.c:3: base/ may not use cmd/top/table.h
		base/text.h:2: base/ may not use record/row.h
	EOF
}

@test "a command may not use another's files" {
	source_file cmd/diff/view.c '"cmd/top/table.h"'
	refused
	[ "$output" = 'cmd/diff/view.c:2: cmd/diff/ may not use cmd/top/table.h' ]
}

@test "a relative path does not get round it" {
	source_file base/text.c '"../record/row.h"'
	refused
	[ "$output" = 'base/text.c:2: ../record/row.h must be named from userspace/' ]
}

@test "a file in no known folder is refused" {
	source_file util/misc.c
	source_file loose.c
	refused
	[[ ${lines[0]} == 'loose.c:1: this is in no folder'* && ${lines[1]} == util/misc.c:1:* ]]
}
