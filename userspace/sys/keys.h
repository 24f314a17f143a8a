/* SPDX-License-Identifier: GPL-2.0 */
/* The public keys with which the kernel verifies modules. Only root sees them. */
#ifndef QC_SYS_KEYS_H
#define QC_SYS_KEYS_H

enum qc_key {
	QC_KEY_HIDDEN, /* the keyrings cannot be read, as in a container */
	QC_KEY_ABSENT,
	QC_KEY_OTHER, /* the kernel's key of that name is not this one */
	QC_KEY_NAMED, /* it has one of that name, which cannot be compared */
	QC_KEY_PRESENT,
};

/* The key of a module's signature, by modinfo's "signer" and "sig_key". */
enum qc_key qc_kernel_key(const char *signer, const char *serial);

#endif /* QC_SYS_KEYS_H */
