// SPDX-License-Identifier: GPL-2.0-only
#include "util/sym/demangle.h"

#include <stdlib.h>
#include <string.h>

/* Without this, libiberty.h declares its own basename(). */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#include "util/base/text.h"

static char *demangle_with(const char *symbol, int options)
{
	const char *suffix = strchrnul(symbol, '@');
	char *bare, *plain, *whole;

	if (symbol[0] != '_')
		return NULL;
	bare = strndup(symbol, suffix - symbol);
	plain = bare ? cplus_demangle(bare, DMGL_AUTO | options) : NULL;
	free(bare);
	if (!plain || !*suffix)
		return plain;
	whole = text__printf("%s%s", plain, suffix);
	free(plain);
	return whole;
}

char *demangle(const char *symbol, bool params)
{
	return demangle_with(symbol, params ? DMGL_PARAMS | DMGL_ANSI : 0);
}

char *demangle_verbosely(const char *symbol)
{
	return demangle_with(symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_VERBOSE);
}
