// SPDX-License-Identifier: GPL-2.0
/* What an interrupt's name says, by the forms that the drivers give theirs. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
	bool of_vector;
};

static bool split(struct name *name, const char *text, u64 *number)
{
	size_t whole = strcspn(text, "@"), end = whole, start;

	while (end && !isdigit((u8)text[end - 1]))
		end--;
	for (start = end; start && isdigit((u8)text[start - 1]);)
		start--;
	*name = (struct name){ text, start, text + end, whole - end };
	*number = strtoull(text + start, NULL, 10);
	return start < end;
}

/* It goes back from the number, where most forms differ at once. */
static bool fits(const char *form, const struct name *name, struct owner *owner)
{
	const char *tail = strpbrk(form, "#$") + 1;
	size_t at = tail - form - 1, left = name->length;
	bool of_vector = form[at] == '$';

	for (; at && form[at - 1] != '*' && form[at - 1] != '%'; at--, left--)
		if (!left || tolower((u8)form[at - 1]) != tolower((u8)name->stem[left - 1]))
			return false;
	if (strlen(tail) != name->tail_length || strncmp(name->tail, tail, name->tail_length))
		return false;
	if (!at) {
		*owner = (struct owner){ name->stem, strcspn(form, "-_"), false, of_vector };
		return !left;
	}
	at--;
	if (left <= at || strncmp(name->stem, form, at))
		return false;
	*owner = (struct owner){ name->stem + at, left - at, form[at] == '%', of_vector };
	return true;
}

/* The form that leaves least to the port wins, as "*-Tx-Rx-#" does over "*-rx-#". */
static bool fits_better(const struct qc_nic *nic, const struct name *name, struct owner *best)
{
	struct owner owner;
	bool better = false;

	for (size_t i = 0; i < QC_ARRAY_SIZE(nic->irqs) && nic->irqs[i]; i++) {
		if (!fits(nic->irqs[i] + strspn(nic->irqs[i], QC_OLD_NAMES), name, &owner))
			continue;
		if (!best->start || owner.length < best->length ||
		    (owner.length == best->length && best->vague && !owner.vague)) {
			*best = owner;
			better = true;
		}
	}
	return better;
}

static const char *bus_address(const char *text)
{
	const char *at = strchr(text, '@');

	if (!at)
		return NULL;
	return strncmp(at, "@pci:", 5) ? at + 1 : at + 5;
}

bool qc_nic_irq(struct qc_nic_irq *irq, const char *text)
{
	struct owner owner = {};
	const struct qc_nic *nic;
	struct name name;

	if (!split(&name, text, &irq->number))
		return false;
	for (unsigned int i = 0; (nic = qc_nic_at(i)); i++) {
		if (nic->other_irqs && strstr(text, nic->other_irqs))
			return false;
		if (fits_better(nic, &name, &owner))
			irq->nic = nic;
	}
	if (!owner.start)
		return false;
	snprintf(irq->port, sizeof(irq->port), "%.*s", (int)owner.length, owner.start);
	qc_text_clean(irq->port);
	irq->vague = owner.vague;
	irq->of_vector = owner.of_vector;
	irq->bus = bus_address(text);
	return true;
}

struct qc_value qc_nic_irq_queue(enum qc_irq_order order, u64 number, u64 last)
{
	u64 first = 0;

	if (order == QC_IRQS_FROM_1)
		first = 1;
	else if (order == QC_IRQS_UPPER_HALF)
		first = last / 2 + 1;
	return number < first ? qc_no_value(NULL) : qc_value(number - first);
}

bool qc_nic_irq_may_be_first(const char *name, const char *port)
{
	const struct qc_nic *nic;
	struct qc_value number;

	if (strncmp(name, port, strlen(port)))
		return false;
	for (unsigned int i = 0; (nic = qc_nic_at(i)); i++)
		for (size_t j = 0; j < QC_ARRAY_SIZE(nic->irqs) && nic->irqs[j]; j++)
			if (nic->irq_order == QC_IRQS_FROM_1 && *nic->irqs[j] == '*' &&
			    qc_nic_match(nic->irqs[j] + 1, name + strlen(port), &number) &&
			    number.n == 1)
				return true;
	return false;
}
