/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Files by their build IDs, from the servers in $DEBUGINFOD_URLS. libdebuginfod brings curl and
 * some thirty more libraries with it, so it is loaded only for the first download.
 */
#ifndef UTIL_SYM_DEBUGINFOD_H
#define UTIL_SYM_DEBUGINFOD_H

#include "util/sym/build-id.h"

enum debuginfod_kind {
	DEBUGINFOD_DEBUG_FILE,
	DEBUGINFOD_BINARY,
};

bool debuginfod__has_servers(void);
/* Returns the path of the file in libdebuginfod's cache, to be freed; or NULL. @title is shown. */
char *debuginfod__fetch(enum debuginfod_kind kind, const struct build_id *id, const char *title);

#endif
