# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Signs a module as DKMS signs its own, with the settings of framework.conf.

# For a subshell, as those files may set anything.
read_dkms_settings() {
	sign_file=${headers:?}/scripts/sign-file
	mok_signing_key=/var/lib/dkms/mok.key
	mok_certificate=/var/lib/dkms/mok.pub
	set +u
	for file in /etc/dkms/framework.conf /etc/dkms/framework.conf.d/*.conf; do
		# shellcheck source=/dev/null
		[ ! -e "$file" ] || . "$file"
	done
}

# sign MODULE: does nothing where DKMS has no key.
sign() (
	read_dkms_settings
	[[ -x $sign_file && -e $mok_certificate ]] || return 0

	hash=$(sed -n 's/^CONFIG_MODULE_SIG_HASH="\(.*\)"/\1/p' "$headers/.config")
	"$sign_file" "${hash:-sha512}" "$mok_signing_key" "$mok_certificate" "$1"
)

signatures_enforced() {
	grep -qsx Y /sys/module/module/parameters/sig_enforce ||
		grep -qsE '\[(integrity|confidentiality)\]' /sys/kernel/security/lockdown
}

# The kernel lists a key with its subject key identifier, or else its serial number.
key_identifiers() (
	read_dkms_settings
	openssl x509 -in "$mok_certificate" -noout -serial -ext subjectKeyIdentifier 2>/dev/null |
		tr -d ' :' | sed -nE 's/^(serial=)?([0-9A-F]+)$/\2/p'
)

# would_load MODULE: judged by the running kernel's policy and keys. The name is
# not enough, as DKMS gives the same one to every key that it makes.
would_load() {
	local identifier

	signatures_enforced || return 0
	[ -n "$(modinfo -F signer "$1")" ] || return
	for identifier in $(key_identifiers); do
		! grep -qsiE ": (00)?$identifier: " /proc/keys || return 0
	done
	return 1
}
