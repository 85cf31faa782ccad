// SPDX-License-Identifier: GPL-2.0-only
#include "util/spec/term.h"

#include <string.h>

#include "util/base/text.h"

static char *unquote(char *text)
{
	size_t len = strlen(text);

	if (len < 2 || text[0] != '\'' || text[len - 1] != '\'')
		return text;
	text[len - 1] = '\0';
	return text + 1;
}

static int add_term(terms_t *terms, char *text, struct error *err)
{
	char *value = text, *key = text__trim(strsep(&value, "="));
	struct term *term;

	if (!*key)
		return value ? error__set(err, EINVAL, "the term \"=%s\" has no name", value) : 0;
	if (value) {
		value = unquote(text__trim(value));
		if (!*value)
			return error__set(err, EINVAL, "the term \"%s=\" has no value", key);
	}
	term = vec__push(terms);
	if (!term)
		return error__nomem(err);
	term->key = strdup(key);
	term->value = value ? strdup(value) : NULL;
	return !term->key || (value && !term->value) ? error__nomem(err) : 0;
}

int terms__parse(terms_t *terms, const char *text, size_t len, struct error *err)
{
	char *copy = strndup(text, len), *start = copy, closer = '\0';
	int ret = 0;

	if (!copy)
		return error__nomem(err);
	for (char *p = copy; !ret && *p; p++) {
		if (closer) {
			closer = *p == closer ? '\0' : closer;
		} else if (*p == '[' || *p == '\'') {
			closer = *p == '[' ? ']' : '\'';
		} else if (*p == ',') {
			*p = '\0';
			ret = add_term(terms, start, err);
			start = p + 1;
		}
	}
	if (!ret && closer)
		ret = error__set(err, EINVAL, "the term \"%s\" lacks a closing %c", start, closer);
	if (!ret)
		ret = add_term(terms, start, err);
	free(copy);
	return ret;
}

int terms__parse_pairs(terms_t *terms, const char *text, const char *form, struct error *err)
{
	const size_t before = terms->nr;
	bool whole;

	if (terms__parse(terms, text, strlen(text), err))
		return error__code(err);
	whole = terms->nr > before;
	vec__for_each(term, terms)
		whole &= !!term->value;
	return whole ? 0 : error__set(err, EINVAL, "\"%s\" is not %s", text, form);
}

void terms__exit(terms_t *terms)
{
	vec__for_each(term, terms) {
		free(term->key);
		free(term->value);
	}
	vec__exit(terms);
}

int term__number(const struct term *term, u64 *value, struct error *err)
{
	if (text__to_u64(term->value ?: "1", value))
		return 0;
	return error__set(err, EINVAL, "the term %s takes a number, not \"%s\"", term->key,
			  term->value);
}
