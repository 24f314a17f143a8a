// SPDX-License-Identifier: GPL-2.0
/* Words and numbers, and the names that ports have. */
#include <ctype.h>
#include <net/if.h>

#include "source/text/words.h"

bool qc_next_word(const char **text, char word[QC_NAME_SIZE])
{
	const char *start = *text + strspn(*text, QC_BLANKS);
	size_t length = strcspn(start, QC_BLANKS);

	*text = start + length;
	length = qc_clamp((s64)length, QC_NAME_SIZE - 1);
	memcpy(word, start, length);
	word[length] = '\0';
	return length;
}

const char *qc_after(const char *text, const char *prefix)
{
	for (; *prefix; prefix++, text++)
		if (*text != *prefix)
			return NULL;
	return text;
}

const char *qc_after_any(const char *text, const char *const *prefixes)
{
	for (; *prefixes; prefixes++)
		if (!strncmp(text, *prefixes, strlen(*prefixes)))
			return text + strlen(*prefixes);
	return NULL;
}

bool qc_contains_any(const char *text, const char *const *parts)
{
	for (; *parts; parts++)
		if (strstr(text, *parts))
			return true;
	return false;
}

/* Counters are whole, so a mark before exactly three digits groups thousands. */
const char *qc_read_number(const char *text, const char *marks, u64 *number)
{
	size_t run = strspn(text, QC_DIGITS), length = 0;
	char digits[24];
	bool grouped = run <= 3;

	while (run) {
		if (length + run >= sizeof(digits))
			return NULL;
		memcpy(digits + length, text, run);
		length += run;
		text += run;
		if (!grouped || !*text || !strchr(marks, *text) || strspn(text + 1, QC_DIGITS) != 3)
			break;
		text++;
		run = 3;
	}
	digits[length] = '\0';
	return qc_parse_u64(digits, 10, number) ? text : NULL;
}

bool qc_word_number(const char *word, u64 *number)
{
	word = qc_read_number(word, QC_THOUSANDS, number);
	return word && !*word;
}

bool qc_word_hundredths(const char *word, u64 *hundredths)
{
	size_t whole = strspn(word, QC_DIGITS);
	const char *part = word + whole + 1;

	if (!whole || whole > 6 || !word[whole] || !strchr(".,", word[whole]) ||
	    strspn(part, QC_DIGITS) != 2 || part[2])
		return false;
	qc_read_number(word, "", hundredths);
	*hundredths = *hundredths * 100 + (part[0] - '0') * 10 + part[1] - '0';
	return true;
}

bool qc_is_port_name(const char *word)
{
	static const char *const families[] = {
		"eth",	"eno", "ens", "enp", "enP", "enX",   "end", "em",  "bond",
		"team", "ib",  "nic", "NIC", "net", "lan",   "wan", "bce", "bge",
		"igb",	"ix",  "ixl", "re",  "vmx", "vtnet", "mce", "sfc",
	};
	const char *rest;
	size_t i;

	for (rest = word; isalnum((u8)*rest) || *rest == '.'; rest++)
		;
	if (*rest || rest - word >= IFNAMSIZ)
		return false;
	if (qc_after(word, "enx"))
		return rest - word == IFNAMSIZ - 1;
	if (!strpbrk(word, QC_DIGITS))
		return false;
	/* biosdevname's "p2p1". */
	if (word[0] == 'p' && isdigit((u8)word[1]))
		return word[1 + strspn(word + 1, QC_DIGITS)] == 'p';
	for (i = 0; i < QC_ARRAY_SIZE(families); i++) {
		rest = qc_after(word, families[i]);
		if (rest && isdigit((u8)*rest))
			return true;
	}
	return false;
}
