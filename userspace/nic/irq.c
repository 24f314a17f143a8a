// SPDX-License-Identifier: GPL-2.0
/* What an interrupt's name says, by the forms that the drivers give theirs. */
#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "nic/nic.h"

/* "i40e-eth2-TxRx-3" has the stem "i40e-eth2-TxRx-". @tail follows the number. */
struct name {
	const char *stem;
	size_t length;
	const char *tail;
	size_t tail_length;
};

/* The part of a name that stands for the port. */
struct owner {
	const char *start;
	size_t length;
	bool vague;
};

static bool split(struct name *name, const char *text, u64 *number)
{
	size_t whole = strcspn(text, "@"), end = whole, start;
	char digits[QC_NAME_SIZE];

	while (end && !isdigit((u8)text[end - 1]))
		end--;
	for (start = end; start && isdigit((u8)text[start - 1]);)
		start--;
	*name = (struct name){ text, start, text + end, whole - end };
	snprintf(digits, sizeof(digits), "%.*s", (int)(end - start), text + start);
	return qc_parse_u64(digits, 10, number);
}

static bool fits(const char *form, const struct name *name, struct owner *owner)
{
	const char *number = strchr(form, '#'), *wildcard = strpbrk(form, "*%");
	const char *suffix = wildcard ? wildcard + 1 : form;
	size_t before = wildcard ? wildcard - form : 0, after = number - suffix;

	if (name->length < before + after + !!wildcard ||
	    strncasecmp(name->stem + name->length - after, suffix, after) ||
	    strncmp(name->stem, form, before) || strlen(number + 1) != name->tail_length ||
	    strncmp(name->tail, number + 1, name->tail_length))
		return false;
	if (!wildcard) {
		*owner = (struct owner){ name->stem, strcspn(form, "-_"), false };
		return name->length == after;
	}
	*owner = (struct owner){ name->stem + before, name->length - before - after,
				 *wildcard == '%' };
	return true;
}

/* The form that leaves least to the port wins, as "*-Tx-Rx-#" does over "*-rx-#". */
static bool fits_better(const struct qc_nic *nic, const struct name *name, struct owner *best)
{
	struct owner owner;
	bool better = false;

	for (size_t i = 0; i < QC_ARRAY_SIZE(nic->irqs) && nic->irqs[i]; i++) {
		if (!fits(nic->irqs[i], name, &owner))
			continue;
		if (!best->start || owner.length < best->length ||
		    (owner.length == best->length && best->vague && !owner.vague)) {
			*best = owner;
			better = true;
		}
	}
	return better;
}

bool qc_nic_irq(struct qc_nic_irq *irq, const char *text)
{
	const char *bus = strchr(text, '@');
	struct owner owner = {};
	const struct qc_nic *nic;
	struct name name;

	if (!split(&name, text, &irq->number))
		return false;
	for (unsigned int i = 0; (nic = qc_nic_at(i)); i++) {
		if (nic->other_irqs && !fnmatch(nic->other_irqs, text, 0))
			return false;
		if (fits_better(nic, &name, &owner))
			irq->nic = nic;
	}
	if (!owner.start)
		return false;
	snprintf(irq->port, sizeof(irq->port), "%.*s", (int)owner.length, owner.start);
	qc_text_clean(irq->port);
	irq->vague = owner.vague;
	irq->bus = bus ? bus + strlen(strncmp(bus, "@pci:", 5) ? "@" : "@pci:") : NULL;
	return true;
}
