# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Bash completion for qcycles and dpdk-cap. The words come from their --help.

_qcycles_offer() {
	mapfile -t COMPREPLY < <(compgen -W "$*" -- "${COMP_WORDS[COMP_CWORD]}")
}

_qcycles_offer_files() {
	compopt -o default 2>/dev/null
	COMPREPLY=()
}

# _qcycles_arguments HELP: an option, its value, or else an operand.
_qcycles_arguments() {
	local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
	local value='' interfaces=(/sys/class/net/*/)

	[[ $previous != -* || ! $1 =~ \ "$previous"(,\ --[a-z0-9-]+)?\ ([A-Z]+)\  ]] ||
		value=${BASH_REMATCH[2]}
	interfaces=("${interfaces[@]%/}")

	if [ "$previous" = --handler ]; then
		_qcycles_offer count parse flows flows-shared spin: user
	elif [[ $value == FILE || $value == CMD ]]; then
		_qcycles_offer_files
	elif [ "$value" = INTERFACE ]; then
		_qcycles_offer "${interfaces[@]##*/}"
	elif [ -n "$value" ]; then
		COMPREPLY=()
	elif [[ $current == -* ]]; then
		_qcycles_offer "$(sed -nE 's/^ +(-[a-zA-Z]\b)?,? ?(--[a-z0-9-]+)?.*/\1 \2/p' <<<"$1")"
	elif [[ ${1%%$'\n'*} == *INTERFACE* ]]; then
		_qcycles_offer "${interfaces[@]##*/}"
	else
		_qcycles_offer_files
	fi
}

_qcycles() {
	if [ "$COMP_CWORD" = 1 ]; then
		_qcycles_offer --help --version \
			"$("$1" --help 2>/dev/null | sed -nE 's/^  ([a-z][^ ]*) .*/\1/p')"
	else
		_qcycles_arguments "$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null)"
	fi
}

# What comes before "--" is for DPDK's EAL.
_dpdk_cap() {
	if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
		_qcycles_arguments "$("$1" --help 2>/dev/null)"
	else
		_qcycles_offer -- -a -l --no-huge --no-pci --vdev
	fi
}

complete -F _qcycles qcycles
complete -F _dpdk_cap dpdk-cap
