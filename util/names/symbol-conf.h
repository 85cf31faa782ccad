/* SPDX-License-Identifier: GPL-2.0-only */
/* What the search for symbols goes by. */
#ifndef UTIL_NAMES_SYMBOL_CONF_H
#define UTIL_NAMES_SYMBOL_CONF_H

#include <time.h>

#include "util/base/types.h"

struct symbol_conf {
	const char *symfs;    /* "" for none */
	const char *kallsyms; /* or NULL */
	bool force;	      /* take files in /tmp that belong to other users */
	/* The records are of what is running now. Nothing is downloaded, as the run cannot wait. */
	bool live;
	bool monotonic;	 /* the recording's times are those of a jitdump */
	bool notes_uses; /* each dso keeps the addresses that were looked up in it */
	time_t recorded; /* when the recording was last written, or 0 */
	enum {
		RELEASE_UNKNOWN,
		RELEASE_SAME,
		RELEASE_OTHER
	} release;			   /* of the recorded kernel */
	struct stored_symbols *stored;	   /* what the recording holds */
	const struct packed_names *packed; /* if it is packed, and so needs no file; or NULL */
};

#endif
