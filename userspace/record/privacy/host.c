// SPDX-License-Identifier: GPL-2.0
#include <nettle/base16.h>
#include <nettle/hmac.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "record/privacy/host.h"

#define HEX "0123456789abcdef"
#define KEY_DIGITS (QC_HOST_KEY_SIZE - 1)
#define NAME_DIGITS 12
#define BOARD_DIGITS 6

/* Whose key made a pseudonym. No host name has a colon. */
#define BY_MACHINE "id:" /* the machine's own, which lasts */
#define BY_BOOT "boot:" /* its own, until it is restarted */
#define BY_READER "name:" /* that of the machine that read the file */

static void hash(char *hex, size_t digits, const char *key, const char *text)
{
	u8 digest[SHA256_DIGEST_SIZE];
	struct hmac_sha256_ctx hmac;

	hmac_sha256_set_key(&hmac, strlen(key), (const u8 *)key);
	hmac_sha256_update(&hmac, strlen(text), (const u8 *)text);
	hmac_sha256_digest(&hmac, sizeof(digest), digest);
	base16_encode_update(hex, digits / 2, digest);
	hex[digits] = '\0';
}

/* machine-id(5) asks that the ID be used only through a keyed hash. */
void qc_own_host_key(char key[QC_HOST_KEY_SIZE])
{
	char id[QC_NAME_SIZE];

	key[0] = '\0';
	/* An image that has not booted has none, or "uninitialized". */
	qc_file_read("/etc/machine-id", id, sizeof(id));
	if (strspn(id, HEX) == KEY_DIGITS && strspn(id, "0") < KEY_DIGITS)
		hash(key, KEY_DIGITS, id, "qcycles");
}

/* Returns whether it lasts beyond this boot. It is never one that others know. */
static bool own_key(char key[QC_HOST_KEY_SIZE])
{
	char id[QC_NAME_SIZE];

	qc_own_host_key(key);
	if (*key)
		return true;
	if (qc_file_read("/proc/sys/kernel/random/boot_id", id, sizeof(id)))
		snprintf(id, sizeof(id), "%x %x %x", arc4random(), arc4random(), arc4random());
	hash(key, KEY_DIGITS, id, "qcycles");
	return false;
}

static bool is_by(const char *host, const char *maker)
{
	return !strncmp(host, maker, strlen(maker));
}

bool qc_is_pseudonym(const char *host)
{
	const char *digits = strchr(host, ':');

	return (is_by(host, BY_MACHINE) || is_by(host, BY_BOOT) || is_by(host, BY_READER)) &&
	       strspn(digits + 1, HEX) == NAME_DIGITS;
}

/* A file without a key is of this machine if it has this machine's name. */
void qc_host_pseudonym(char pseudonym[QC_NAME_SIZE], const char *host, const char *key)
{
	char own[QC_HOST_KEY_SIZE], digits[NAME_DIGITS + 1], name[QC_NAME_SIZE];
	const char *maker = BY_MACHINE;
	struct utsname system = {};

	if (!*host || qc_is_pseudonym(host)) {
		qc_text_copy(pseudonym, QC_NAME_SIZE, host);
		return;
	}
	if (!*key) {
		maker = own_key(own) ? BY_MACHINE : BY_BOOT;
		key = own;
		uname(&system);
		QC_TEXT_SET(name, system.nodename);
		if (strcmp(name, host) != 0)
			maker = BY_READER;
	}
	hash(digits, NAME_DIGITS, key, host);
	snprintf(pseudonym, QC_NAME_SIZE, "%s%s", maker, digits);
}

/*
 * Clones of one image may share the name and the machine ID, but not the UUID
 * in their firmware. Only root can read that, so it is a part of its own.
 */
void qc_hide_own_host(struct qc_machine *machine)
{
	char key[QC_HOST_KEY_SIZE], board[BOARD_DIGITS + 1];
	char uuid[QC_NAME_SIZE], pseudonym[QC_NAME_SIZE];

	qc_host_pseudonym(pseudonym, machine->host, machine->host_key);
	QC_TEXT_SET(machine->host, pseudonym);
	machine->host_key[0] = '\0';
	if (!*pseudonym || qc_file_read("/sys/class/dmi/id/product_uuid", uuid, sizeof(uuid)))
		return;
	own_key(key);
	hash(board, BOARD_DIGITS, key, uuid);
	QC_TEXT_SET(machine->host, QC_PATH("%s.%s", pseudonym, board));
}

bool qc_same_host(const struct qc_machine *a, const struct qc_machine *b)
{
	char one[QC_NAME_SIZE], other[QC_NAME_SIZE];
	size_t length;

	if (!qc_is_pseudonym(a->host) && !qc_is_pseudonym(b->host))
		return !strcmp(a->host, b->host);
	qc_host_pseudonym(one, a->host, a->host_key);
	qc_host_pseudonym(other, b->host, b->host_key);
	if (strchr(one, '.') && strchr(other, '.'))
		return !strcmp(one, other);
	length = strcspn(one, ".");
	return length == strcspn(other, ".") && !strncmp(one, other, length);
}

const char *qc_host_doubt(const struct qc_machine *a, const struct qc_machine *b)
{
	if (qc_same_host(a, b))
		return NULL;
	if (is_by(a->host, BY_READER) != is_by(b->host, BY_READER))
		return "one has only its host's name, which can be matched only on that host";
	if (is_by(a->host, BY_BOOT) || is_by(b->host, BY_BOOT))
		return "a machine without /etc/machine-id is known only until it restarts";
	return NULL;
}
