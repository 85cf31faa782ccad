// SPDX-License-Identifier: GPL-2.0-only
#include "util/spec/name-syntax.h"

#include <ctype.h>

#include "util/base/text.h"
#include "util/spec/words.h"

/* Returns whether the last component of the name between @text and @end is @word. */
static bool follows(const char *text, const char *end, const char *word)
{
	const size_t len = strlen(word), before = end - text;

	return before >= len && text__after(end - len, word) &&
	       (before == len || *(end - len - 1) == ':');
}

/*
 * If @p follows "operator", returns the length of the operator's symbol or space, and otherwise 0.
 * A %return or +OFFSET suffix is not counted.
 */
static size_t operator_length(const char *text, const char *p)
{
	size_t len = 0;

	if (!follows(text, p, "operator"))
		return 0;
	/* A conversion operator, as in A::operator bool, is always a class member. */
	if (text__after(p, " new") || text__after(p, " delete") ||
	    (*p == ' ' && p > text + strlen("operator")))
		return 1;
	/* In operator+<char>, the < starts the template arguments. */
	while (p[len] && strchr(*p == '<' ? "<=>" : "+-*/%^&|~!=>", p[len]) &&
	       !text__after(p + len, "%return") &&
	       !(p[len] == '+' && isdigit((unsigned char)p[len + 1])))
		len++;
	return len;
}

static bool belongs_to_go_name(const char *text, const char *p)
{
	if (*p == '%')
		return isxdigit((unsigned char)p[1]) && isxdigit((unsigned char)p[2]);
	return *p == ':' && p[1] && !isdigit((unsigned char)p[1]) &&
	       (follows(text, p, "type") || follows(text, p, "go"));
}

char *name_syntax__find(char *text, const char *stops)
{
	int brackets = 0, angles = 0;

	for (char *p = text;; p++) {
		p += operator_length(text, p);
		if (!*p)
			return p;
		if ((*p == '\\' && p[1]) || text__after(p, "::") || text__after(p, "->"))
			p++;
		else if (strchr("([{", *p))
			brackets++;
		else if (brackets)
			brackets -= strchr(")]}", *p) != NULL;
		else if (*p == '<')
			angles++;
		else if (angles)
			angles -= *p == '>';
		else if (strchr(stops, *p) && !belongs_to_go_name(text, p))
			return p;
	}
}

/* Returns whether @word can follow a parameter list, or continue a conversion operator's type. */
static bool is_qualifier(const char *word)
{
	static const char *const keywords[] = { "const", "volatile", "char",   "short",
						"int",	 "long",     "double", "[clone" };

	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++) {
		const char *rest = text__after(word, keywords[i]);

		if (rest && !strspn(rest, WORD_CHARS "="))
			return true;
	}
	return *word == '&';
}

/*
 * Returns whether qualifiers can follow the name that ends at @end. A Go method also has
 * parentheses, as in main.(*T).Get, but a "long" after that would be a variable.
 */
static bool takes_qualifiers(const char *text, const char *end)
{
	const size_t len = end - text;

	return (memchr(text, ')', len) && !memmem(text, len, ".(", 2)) ||
	       memmem(text, len, "::operator ", strlen("::operator "));
}

/*
 * Returns whether @word still belongs to the function's name, as it does after a return type or
 * "thunk to". An ARG contains neither "::" nor any of ( < {, except in :string(LENGTH).
 */
static bool is_part_of_name(const char *word, const char *end)
{
	const char *bracket = word + strcspn(word, "(<{"), *colon = strchrnul(word, ':');

	if (memmem(word, end - word, "::", 2))
		return true;
	return bracket < end && !(colon < bracket && *bracket == '(');
}

char *name_syntax__point_end(char *text)
{
	char *name = (char *)(text__after(text, "TLS init function for ")	     ?:
				      text__after(text, "TLS wrapper function for ") ?:
										       text);
	char *end = name_syntax__find(name, SPACES);

	for (char *space = end, *word; *(word = space + strspn(space, SPACES));) {
		const bool may_qualify = space == end && takes_qualifiers(text, end);

		space = name_syntax__find(word, SPACES);
		if (is_part_of_name(word, space) || (may_qualify && is_qualifier(word)))
			end = space;
	}
	return end;
}

bool name_syntax__is_glob(const char *name)
{
	const char *wildcard = strpbrk(name, "*?["), *receiver = strstr(name, GO_RECEIVER);
	bool has_params = false;

	for (const char *at = name; (at = strchr(at, '(')); at++)
		has_params |= !text__after(at, "(anonymous namespace)::");
	if (receiver)
		return wildcard < receiver || strpbrk(receiver + strlen(GO_RECEIVER), "*?[");
	return wildcard && !has_params && !strstr(name, "operator") && !strstr(name, "[abi:");
}
