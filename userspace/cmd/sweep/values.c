// SPDX-License-Identifier: GPL-2.0
#include "base/file.h"
#include "cmd/sweep/values.h"

#define MAX_VALUE 1000000

static bool insert(struct qc_values *values, unsigned int value)
{
	unsigned int *at = values->value, *end = at + values->count;

	while (at < end && *at < value)
		at++;
	if (at < end && *at == value)
		return true;
	if (values->count == QC_MAX_STEPS)
		return false;
	memmove(at + 1, at, (end - at) * sizeof(*at));
	*at = value;
	values->count++;
	return true;
}

static bool parse_range(char *text, u64 *first, u64 *last)
{
	const char *from = strsep(&text, "-");

	return qc_parse_u64(from, 10, first) && qc_parse_u64(text ?: from, 10, last) &&
	       *first <= *last;
}

int qc_values_parse(struct qc_values *values, const char *text, const char *option,
		    unsigned int least, struct qc_error *err)
{
	char *rest = QC_PATH("%s", text), *word;
	u64 first, last;

	values->count = 0;
	while ((word = strsep(&rest, ", "))) {
		if (!*word && values->count)
			continue;
		if (!parse_range(word, &first, &last) || first < least || last > MAX_VALUE)
			return qc_bad_input(
				err,
				"--%s is '%.100s'; give whole numbers from %u to %d, as in 1,2,4 or 1-4",
				option, text, least, MAX_VALUE);
		while (first <= last)
			if (!insert(values, first++))
				return qc_bad_input(err,
						    "--%s has too many values; give at most %d",
						    option, QC_MAX_STEPS);
	}
	return 0;
}

void qc_values_doubling(struct qc_values *values, unsigned int most)
{
	u64 value;

	values->count = 0;
	for (value = 1; value < most; value *= 2)
		insert(values, value);
	insert(values, most);
}
