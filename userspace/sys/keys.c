// SPDX-License-Identifier: GPL-2.0
/*
 * A name does not tell keys apart: DKMS gives the same one to all that it makes. A
 * signature has its key's serial number and issuer, and the kernel can search for those.
 */
#include <errno.h>
#include <linux/keyctl.h>
#include <nettle/base16.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "sys/keys.h"

/* RFC 5280's bound, which also keeps each length of the DER to one byte. */
#define MAX_COMMON_NAME 64

/* In hexadecimal. @issuer is "" if it is not known. */
struct wanted {
	const char *name;
	char serial[128];
	char issuer[2 * (MAX_COMMON_NAME + 16)];
};

/* The DER of an issuer that has only a common name, which is all that modinfo gives. */
static void describe(struct wanted *key, const char *serial)
{
	size_t length = strlen(key->name), n = 0;

	for (; *serial && n < sizeof(key->serial) - 1; serial++)
		if (*serial != ':')
			key->serial[n++] = *serial;
	if (!n || length > MAX_COMMON_NAME)
		return;
	/* SET { SEQUENCE { commonName, UTF8String } } */
	n = sprintf(key->issuer, "31%02zx30%02zx06035504030c%02zx", length + 9, length + 7, length);
	base16_encode_update(key->issuer + n, length, (const u8 *)key->name);
}

/*
 * Returns 0 or errno. "id:" matches the end of a serial number that its issuer follows,
 * and "dn:" a whole subject, from Linux 5.17 on.
 */
static int search(long keyring, const char *id)
{
	return syscall(SYS_keyctl, KEYCTL_SEARCH, keyring, "asymmetric", id, 0) < 0 ? errno : 0;
}

/* Nobody may use these keys, so one that is found is refused. */
static bool is_found(int error)
{
	return !error || error == EACCES;
}

static enum qc_key look_in_keyring(long keyring, const struct wanted *key)
{
	if (search(keyring, "id:0123456789abcdef") != ENOKEY)
		return QC_KEY_HIDDEN;
	if (!*key->issuer)
		return QC_KEY_ABSENT;
	if (is_found(search(keyring, QC_PATH("id:%s%s", key->serial, key->issuer))))
		return QC_KEY_PRESENT;
	if (is_found(search(keyring, QC_PATH("dn:%s", key->issuer))))
		return QC_KEY_OTHER;
	return QC_KEY_ABSENT;
}

/* Distributions' kernels take the firmware's keys, in .platform, for modules too. */
static bool is_trusted_keyring(const char *line)
{
	return qc_name_matches(QC_ANY_OF("* keyring   .builtin_trusted_keys: *",
					 "* keyring   .secondary_trusted_keys: *",
					 "* keyring   .platform: *"),
			       line);
}

/* A key's line has "asymmetri [ORGANISATION: ]NAME: IDENTIFIER: ". */
static bool has_name(const char *line, const char *name)
{
	return strstr(line, QC_PATH(" asymmetri %s: ", name)) ||
	       (strstr(line, " asymmetri ") && strstr(line, QC_PATH(": %s: ", name)));
}

enum qc_key qc_kernel_key(const char *signer, const char *serial)
{
	FILE *keys = fopen("/proc/keys", "re");
	struct wanted key = { .name = signer };
	enum qc_key best = QC_KEY_HIDDEN;
	bool named = false;
	char *line = NULL;
	size_t size = 0;

	if (!keys)
		return best;
	describe(&key, serial);
	while (getline(&line, &size, keys) > 0) {
		enum qc_key found = QC_KEY_HIDDEN;

		named |= has_name(line, signer);
		if (is_trusted_keyring(line))
			found = look_in_keyring(strtol(line, NULL, 16), &key);
		best = MAX(best, found);
	}
	free(line);
	fclose(keys);
	return best <= QC_KEY_ABSENT && named ? QC_KEY_NAMED : best;
}
