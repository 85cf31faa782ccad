/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The annex of a packed recording. It holds everything that readers would otherwise look up in
 * binaries, debug files and kallsyms.
 */
#ifndef UTIL_ANNEX_PACKED_H
#define UTIL_ANNEX_PACKED_H

#include "util/data/reader.h"
#include "util/sym/build-id.h"
#include "util/sym/source.h"

/* Identifies a dso: its enum dso_kind, its build ID or load address, and its path. */
struct packed_id {
	u32 kind;
	const struct build_id *tag;
	const char *path;
};

struct packed_place {
	u64 mapped;
	const char *symbol; /* or NULL */
	u64 start, offset;  /* the symbol's start, and the address's offset from it */
	u32 nr_frames;
	const struct source_frame *frames;
};

struct packed_dso {
	u32 lack; /* an enum dso_lack */
	bool is_python;
	struct hash_map places; /* struct packed_place by @mapped */
};

/* The names that were read from a packed recording. A zeroed struct is empty. */
struct packed_names {
	bool found;
	struct hash_map dsos;
	struct arena arena;
};

/*
 * Reads the annex into @names, and sets was_unwound in the events whose user stacks 'pack' has
 * unwound. Returns 0 or -ENOMEM.
 */
int packed_names__read(struct packed_names *names, struct reader *reader);
/* These return NULL if there is no match. */
const struct packed_dso *packed_names__find(const struct packed_names *names, struct packed_id id);
const struct packed_place *packed_dso__find(const struct packed_dso *dso, u64 mapped);
void packed_names__exit(struct packed_names *names);

/*
 * Builds the annex. Start with a zeroed struct. Running out of memory is reported only at the end,
 * through the buf that packed_writer__finish() appends to.
 */
struct packed_writer {
	struct buf events, strings, dsos;
	struct hash_map offsets; /* each string's offset in @strings */
};

/* Notes that the callchains of event @index end with frames unwound from a stack dump. */
void packed_writer__add_event(struct packed_writer *writer, u32 index);
/* Starts a dso. Exactly @nr_places calls of packed_writer__add_place() must follow. */
void packed_writer__add_dso(struct packed_writer *writer, struct packed_id id, u32 lack,
			    bool is_python, u64 nr_places);
void packed_writer__add_place(struct packed_writer *writer, const struct packed_place *place);
/* Appends the annex to @annexes, and frees what @writer holds. */
void packed_writer__finish(struct packed_writer *writer, struct buf *annexes);

#endif
