#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Rules are listed nowhere and name each other by id, so no compiler checks these.
# shellcheck disable=SC2154 # set by common.bash

load common

rules=$root/userspace/diagnosis

ids() {
	grep -rhoP '^\t\.id = "\K[^"]+' "$rules" | sort
}

@test "each rule has an id and a rank of its own" {
	[ "$(ids | uniq | wc -l)" -eq "$(find "$rules/rules" -name '*.c' | wc -l)" ]
	[ -z "$(grep -rhP '^\t\.rank = ' "$rules/rules" | sort | uniq -d)" ]
}

@test "every id that a rule asks about is a rule's" {
	grep -rhoPz '_found\w*\(c,\s*"[^"]+"|\.explained_by = \{[^}]+' "$rules" | tr '\0' '\n' |
		grep -oP '"\K[a-z-]+(?=")' | sort -u >asked
	[ -s asked ]
	[ -z "$(comm -23 asked <(ids))" ]
}

@test "the manual has every finding, and no other" {
	sed -n '/^## Findings/,/^## collect/p' "$root/docs/doctor.md" |
		grep -oP '^\| `\K[a-z-]+' | sort | diff - <(ids)
}
