/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Downloads files by build ID from the debuginfod servers in $DEBUGINFOD_URLS. libdebuginfod
 * depends on curl and about thirty other libraries, so it is not loaded until the first download.
 */
#ifndef UTIL_SYM_DEBUGINFOD_H
#define UTIL_SYM_DEBUGINFOD_H

#include "util/sym/build-id.h"

enum debuginfod_kind {
	DEBUGINFOD_DEBUG_FILE,
	DEBUGINFOD_BINARY,
};

bool debuginfod__has_servers(void);
/*
 * Fetches the file with the build ID @id. Returns its path in libdebuginfod's cache, which the
 * caller frees, or NULL. @title names the file in messages.
 */
char *debuginfod__fetch(enum debuginfod_kind kind, const struct build_id *id, const char *title);

#endif
