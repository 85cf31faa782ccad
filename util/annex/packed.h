/* SPDX-License-Identifier: GPL-2.0-only */
/* The annex of a packed recording: all that readers would ask of binaries, debug files and
 * kallsyms. */
#ifndef UTIL_ANNEX_PACKED_H
#define UTIL_ANNEX_PACKED_H

#include "util/data/reader.h"
#include "util/sym/build-id.h"
#include "util/sym/source.h"

/* What tells one dso from another. */
struct packed_id {
	u32 kind;
	const struct build_id *tag;
	const char *path;
};

struct packed_place {
	u64 mapped;
	const char *symbol; /* or NULL */
	u64 start, offset;  /* of the symbol, and of the place in it */
	u32 nr_frames;
	const struct source_frame *frames;
};

struct packed_dso {
	u32 lack; /* an enum dso_lack */
	bool is_python;
	struct hash_map places; /* by where they are mapped */
};

/* Those of a recording that is being read. All zeroes is none. */
struct packed_names {
	bool found;
	struct hash_map dsos;
	struct arena arena;
};

/* Also marks the events whose user stacks were unwound. Gives 0 or -ENOMEM. */
int packed_names__read(struct packed_names *names, struct reader *reader);
/* Each returns NULL if there is none. */
const struct packed_dso *packed_names__find(const struct packed_names *names, struct packed_id id);
const struct packed_place *packed_dso__find(const struct packed_dso *dso, u64 mapped);
void packed_names__exit(struct packed_names *names);

/* All zeroes is an empty one. Running out of memory shows in the end. */
struct packed_writer {
	struct buf events, strings, dsos;
	struct hash_map offsets; /* of the strings */
};

/* For an event whose callchains end in what was unwound from a copy of the stack. */
void packed_writer__add_event(struct packed_writer *writer, u32 index);
/* Its @nr_places places must follow. */
void packed_writer__add_dso(struct packed_writer *writer, struct packed_id id, u32 lack,
			    bool is_python, u64 nr_places);
void packed_writer__add_place(struct packed_writer *writer, const struct packed_place *place);
/* Adds the annex, and frees @writer. */
void packed_writer__finish(struct packed_writer *writer, struct buf *annexes);

#endif
