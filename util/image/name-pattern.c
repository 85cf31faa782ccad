// SPDX-License-Identifier: GPL-2.0-only
#include "util/image/name-pattern.h"

#include <fnmatch.h>
#include <string.h>

#include "util/base/nearest.h"
#include "util/base/text.h"
#include "util/spec/name-syntax.h"
#include "util/spec/words.h"
#include "util/sym/demangle.h"

/*
 * Removes from @name, in place, what users do not type as the demangler prints it: spaces, ABI tags
 * and anonymous namespaces.
 */
static char *simplify(char *name)
{
	char *out = name;

	for (const char *p = name; p && *p;) {
		const char *rest = text__after(p, "(anonymous namespace)::");

		if (rest)
			p = rest;
		else if (text__after(p, "[abi:") && strchr(p, ']'))
			p = strchr(p, ']') + 1;
		else if (*p == ' ')
			p++;
		else
			*out++ = *p++;
	}
	if (out)
		*out = '\0';
	return name;
}

/*
 * Returns a copy of the last identifier before any bracket in @name, or of "" if mangling could
 * have abbreviated that identifier.
 */
static char *pick_word(const char *name)
{
	size_t end = strcspn(name, "(<[{"), start = end;

	while (start && strchr(WORD_CHARS, name[start - 1]))
		start--;
	if (strstr(name, "operator") || strstr(name, "std::"))
		start = end;
	return strndup(name + start, end - start);
}

static char *escape_receiver(const char *name)
{
	const char *receiver = strstr(name, GO_RECEIVER);
	const char *star = receiver ? strchr(receiver, '*') : NULL;

	return star ? text__printf("%.*s\\%s", (int)(star - name), name, star) : strdup(name);
}

int name_pattern__init(struct name_pattern *pattern, const char *text, struct error *err)
{
	const char *at = strchrnul(text, '@');

	*pattern = (struct name_pattern){
		.name = strndup(text, at - text),
		.version = *at ? at + strspn(at, "@") : NULL,
		.plain = simplify(strndup(text, at - text)),
	};
	if (!pattern->name || !pattern->plain)
		return error__nomem(err);
	pattern->has_params = strchr(pattern->plain, '(');
	pattern->glob = name_syntax__is_glob(pattern->name);
	pattern->wildcards = escape_receiver(pattern->name);
	pattern->in_full =
		pattern->has_params || strchr(pattern->plain, '[') || strstr(pattern->plain, "::h");
	pattern->word = pattern->glob ? strdup("") : pick_word(pattern->name);
	return pattern->word && pattern->wildcards ? 0 : error__nomem(err);
}

void name_pattern__exit(struct name_pattern *pattern)
{
	free(pattern->name);
	free(pattern->plain);
	free(pattern->wildcards);
	free(pattern->word);
}

static bool fits(const struct name_pattern *pattern, const char *wanted, const char *name)
{
	const char *wildcards = wanted == pattern->name ? pattern->wildcards : wanted;

	return strcmp(wanted, name) == 0 || (pattern->glob && fnmatch(wildcards, name, 0) == 0);
}

/* Returns whether @plain instantiates the template @wanted. A bare name matches all instances. */
static bool is_instance(const char *wanted, const char *plain)
{
	const char *rest = text__after(plain, wanted);
	int depth = 0;

	if (!rest || *rest != '<' || text__ends_with(wanted, "operator<"))
		return false;
	do {
		depth += (*rest == '<') - (*rest == '>');
	} while (*++rest && depth);
	return !*rest;
}

/* Compares the pattern with @full, a complete demangled name, and frees @full. */
static bool matches_in_full(const struct name_pattern *pattern, const char *name, char *full)
{
	/* A demangled template function starts with its return type, which the user may omit. */
	bool match = simplify(full) && (strcmp(full, pattern->plain) == 0 ||
					(pattern->has_params && text__after(pattern->plain, name) &&
					 text__ends_with(full, pattern->plain)));

	free(full);
	return match;
}

/* @base is @symbol without its clone suffixes. */
static bool matches_demangled(const struct name_pattern *pattern, const char *base,
			      const char *symbol)
{
	char *name = simplify(demangle(base, false));
	bool match =
		name && (fits(pattern, pattern->plain, name) || is_instance(pattern->plain, name));

	if (strstr(pattern->plain, "[clone"))
		base = symbol;
	if (name && !match && pattern->in_full && !pattern->glob)
		match = matches_in_full(pattern, name, demangle(base, true)) ||
			matches_in_full(pattern, name, demangle_verbosely(base));
	free(name);
	return match;
}

bool name_pattern__matches(const struct name_pattern *pattern, const char *symbol)
{
	bool mangled = symbol[0] == '_' && (symbol[1] == 'Z' || symbol[1] == 'R'), match;
	size_t len;
	char *base;

	if (fits(pattern, pattern->name, symbol))
		return true;
	if (mangled ? !strstr(symbol, pattern->word) :
		      (!pattern->glob && *symbol != *pattern->name) || !strchr(symbol, '.'))
		return false;
	func_symbol__piece(symbol, &len);
	base = strndup(symbol, len);
	match = base && (fits(pattern, pattern->name, base) ||
			 (mangled && matches_demangled(pattern, base, symbol)));
	free(base);
	return match;
}

/* Returns the name to suggest for @function, with parameters or a version if the user gave them. */
static struct near_name consider(const struct name_pattern *pattern,
				 const struct func_symbol *function)
{
	char *base, *name, *bare = strndup(pattern->plain, strcspn(pattern->plain, "("));
	struct near_name result = { .distance = NEAREST_FAR };
	size_t len;

	func_symbol__piece(function->name, &len);
	base = strndup(function->name, len);
	name = base ? demangle(base, false) : NULL;
	if (base && bare)
		result.distance = nearest__distance(bare, name ?: base);
	if (result.distance < NEAREST_FAR && pattern->version && function->version)
		result.name = text__printf("%s@%s", base, function->version);
	else if (result.distance < NEAREST_FAR)
		result.name = name ? demangle(base, pattern->has_params) : strdup(base);
	free(bare);
	free(base);
	free(name);
	return result;
}

bool name_pattern__suggest(const struct name_pattern *pattern, const struct image *image,
			   struct error *err)
{
	struct nearest nearest = {};

	if (pattern->glob)
		return false;
	vec__for_each(function, &image->functions)
		nearest__offer(&nearest, consider(pattern, function));
	return nearest__hint(&nearest, err);
}
