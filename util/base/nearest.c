// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/nearest.h"

#include <stdlib.h>

#include "util/base/buf.h"

#define COMPARED_LENGTH 127

/* The Levenshtein distance, ignoring case. */
static size_t edit_distance(const char *a, const char *b, size_t b_len)
{
	size_t row[COMPARED_LENGTH + 1];

	for (size_t j = 0; j <= b_len; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= b_len; j++) {
			size_t changed = diagonal + ((*a | ' ') != (b[j - 1] | ' '));
			size_t gap = 1 + min(row[j], row[j - 1]);

			diagonal = row[j];
			row[j] = min(changed, gap);
		}
	}
	return row[b_len];
}

size_t nearest__distance(const char *wanted, const char *name)
{
	size_t wanted_len = strlen(wanted), len = strlen(name);
	size_t allowed = wanted_len < 4 ? 1 : wanted_len < 12 ? 2 : 3, edits = NEAREST_FAR;

	if (len <= COMPARED_LENGTH && len <= wanted_len + allowed && wanted_len <= len + allowed)
		edits = edit_distance(wanted, name, len);
	if (edits <= allowed)
		return edits;
	return wanted_len > 2 && strstr(name, wanted) ? allowed + len - wanted_len : NEAREST_FAR;
}

void nearest__offer(struct nearest *nearest, struct near_name new)
{
	for (int i = 0; i < NEAREST_NAMES && new.name &&new.distance < NEAREST_FAR; i++) {
		struct near_name old = nearest->best[i];

		if (old.name && strcmp(old.name, new.name) == 0)
			break;
		if (!old.name || new.distance < old.distance) {
			nearest->best[i] = new;
			new = old;
		}
	}
	free(new.name);
}

bool nearest__hint(struct nearest *nearest, struct error *err)
{
	struct buf list = {};
	const bool several = nearest->best[1].name;
	bool any;

	for (int i = 0; i < NEAREST_NAMES && nearest->best[i].name; i++) {
		buf__add_item(&list, nearest->best[i].name);
		free(nearest->best[i].name);
	}
	*nearest = (struct nearest){};
	any = list.len;
	if (any)
		error__hint(err, "the nearest %s %s", several ? "names are" : "name is", list.data);
	buf__exit(&list);
	return any;
}
