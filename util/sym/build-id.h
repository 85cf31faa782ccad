/* SPDX-License-Identifier: GPL-2.0-only */
/* GNU build IDs: reading and comparing them, and the location of perf's build-ID cache. */
#ifndef UTIL_SYM_BUILD_ID_H
#define UTIL_SYM_BUILD_ID_H

#include "util/base/types.h"

#define BUILD_ID_MAX	  20
#define BUILD_ID_HEX_SIZE (2 * BUILD_ID_MAX + 1)

/* A @size of 0 means that there is no build ID. */
struct build_id {
	u8 data[BUILD_ID_MAX];
	u8 size;
};

/* Sets @id from @data. A longer ID is truncated to BUILD_ID_MAX bytes, as perf does. */
void build_id__init(struct build_id *id, const void *data, size_t size);
bool build_id__equal(const struct build_id *a, const struct build_id *b);
/*
 * Whether @recorded equals @actual, or is @actual padded with zeroes, which is how perf before 5.10
 * wrote short build IDs. An empty @actual matches nothing.
 */
bool build_id__matches(const struct build_id *recorded, const struct build_id *actual);
const char *build_id__hex(const struct build_id *id, char hex[BUILD_ID_HEX_SIZE]);

/*
 * Reads @id from @path, a file of raw ELF notes such as /sys/kernel/notes or a module's
 * .note.gnu.build-id. Returns whether the file has a build ID.
 */
bool build_id__from_notes_file(struct build_id *id, const char *path);
bool build_id__of_running_kernel(struct build_id *id);

/*
 * Returns the directory of perf's build-ID cache: $PERF_BUILDID_DIR, or else ~/.debug. The caller
 * frees it. Returns NULL if neither that variable nor $HOME is set.
 */
char *build_id__cache_dir(void);

#endif
