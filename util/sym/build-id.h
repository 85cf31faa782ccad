/* SPDX-License-Identifier: GPL-2.0-only */
/* Build IDs, and where perf's cache keeps the files that they name. */
#ifndef UTIL_SYM_BUILD_ID_H
#define UTIL_SYM_BUILD_ID_H

#include "util/base/types.h"

#define BUILD_ID_MAX	  20
#define BUILD_ID_HEX_SIZE (2 * BUILD_ID_MAX + 1)

/* A @size of 0 means that there is none. */
struct build_id {
	u8 data[BUILD_ID_MAX];
	u8 size;
};

/* Keeps the first BUILD_ID_MAX bytes, as perf does. */
void build_id__init(struct build_id *id, const void *data, size_t size);
bool build_id__equal(const struct build_id *a, const struct build_id *b);
/* Also true if @recorded is @actual padded with zeroes, as perf before 5.10 wrote short IDs. */
bool build_id__matches(const struct build_id *recorded, const struct build_id *actual);
const char *build_id__hex(const struct build_id *id, char hex[BUILD_ID_HEX_SIZE]);

/* Finds the ID among raw ELF notes: /sys/kernel/notes, or a module's .note.gnu.build-id. */
bool build_id__from_notes_file(struct build_id *id, const char *path);
bool build_id__of_running_kernel(struct build_id *id);

/* The top of perf's cache, $PERF_BUILDID_DIR or ~/.debug, for the caller to free; or NULL. */
char *build_id__cache_dir(void);

#endif
