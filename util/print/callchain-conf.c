// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>

#include "util/base/text.h"
#include "util/print/callchain.h"

bool percent__parse(const char *text, double *percent)
{
	char *end;

	*percent = strtod(text, &end);
	return end > text && (!*end || strcmp(end, "%") == 0) && *percent >= 0 && *percent <= 100;
}

/* Returns the index of @word in @words, or -1. As in perf, a word may be abbreviated. */
static int find_word(const char *word, const char *const *words)
{
	for (int i = 0; words[i]; i++) {
		if (text__after(words[i], word))
			return i;
	}
	return -1;
}

static int take_word(struct callchain_conf *conf, const char *word, int *nr_numbers,
		     struct error *err)
{
	static const char *const modes[] = { "graph", "flat", "folded", "none", NULL };
	static const char *const orders[] = { "caller", "callee", NULL };
	static const char *const values[] = { "percent", "period", "count", NULL };
	bool ok = true;

	if (find_word(word, modes) >= 0)
		conf->mode = find_word(word, modes);
	else if (find_word(word, orders) >= 0)
		conf->order = ORDER_CALLER + find_word(word, orders);
	else if (find_word(word, values) >= 0)
		conf->value = find_word(word, values);
	else if (isdigit((unsigned char)*word) || *word == '.')
		ok = (*nr_numbers)++ ? text__to_u64(word, &conf->limit) :
				       percent__parse(word, &conf->threshold);
	else
		ok = strcmp(word, "function") == 0;
	if (ok && *nr_numbers <= 2)
		return 0;
	error__set(err, EINVAL, "cannot use '%s'", word);
	return error__hint(err, "give any of graph, flat, folded or none; a threshold in percent; "
				"caller or callee; percent, period or count");
}

int callchain_conf__parse(struct callchain_conf *conf, const char *text, struct error *err)
{
	char *copy = strdup(text), *rest = copy, *word;
	int nr_numbers = 0, ret = copy ? 0 : error__nomem(err);

	while (!ret && (word = strsep(&rest, ", "))) {
		if (*word)
			ret = take_word(conf, word, &nr_numbers, err);
	}
	free(copy);
	return ret;
}
