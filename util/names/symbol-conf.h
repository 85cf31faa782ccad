/* SPDX-License-Identifier: GPL-2.0-only */
/* Settings for finding symbols: the user's options, and facts about the recording. */
#ifndef UTIL_NAMES_SYMBOL_CONF_H
#define UTIL_NAMES_SYMBOL_CONF_H

#include <time.h>

#include "util/base/types.h"

struct symbol_conf {
	const char *symfs;    /* --symfs, or "" */
	const char *kallsyms; /* --kallsyms, or NULL */
	bool force;	      /* accept JIT files that belong to other users */
	/* The records describe the running system. Nothing is downloaded: the run cannot wait. */
	bool live;
	/* Files are opened only for their .eh_frame. Nothing else is loaded, downloaded or said. */
	bool eh_frame_only;
	bool monotonic;	 /* the recording uses CLOCK_MONOTONIC, as jitdumps do */
	bool notes_uses; /* each dso keeps the addresses that were looked up in it */
	time_t recorded; /* the recording's modification time, or 0 if it is not a file */
	enum {
		RELEASE_UNKNOWN,
		RELEASE_SAME,
		RELEASE_OTHER
	} release;		       /* the recorded kernel release, compared with ours */
	struct stored_symbols *stored; /* symbols that the recording stores */
	struct preload *preload;
	/* A packed recording's names, which need no files. NULL if it is not packed. */
	const struct packed_names *packed;
};

#endif
