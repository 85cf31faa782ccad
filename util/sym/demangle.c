// SPDX-License-Identifier: GPL-2.0-only
#include "util/sym/demangle.h"

#include <stdlib.h>
#include <string.h>

/* Or libiberty.h declares a basename() of its own. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#include "util/base/text.h"

char *demangle(const char *symbol, bool params)
{
	const char *suffix = strchrnul(symbol, '@');
	char *bare, *plain, *whole;

	if (symbol[0] != '_')
		return NULL;
	bare = strndup(symbol, suffix - symbol);
	plain = bare ? cplus_demangle(bare, DMGL_AUTO | (params ? DMGL_PARAMS | DMGL_ANSI : 0)) :
		       NULL;
	free(bare);
	if (!plain || !*suffix)
		return plain;
	whole = text__printf("%s%s", plain, suffix);
	free(plain);
	return whole;
}
