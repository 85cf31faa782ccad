/* SPDX-License-Identifier: GPL-2.0-only */
/* The annex that stores one object's maps and global variables, as of the end of the recording. */
#ifndef UTIL_TABLES_STORED_MAPS_H
#define UTIL_TABLES_STORED_MAPS_H

#include "util/data/reader.h"
#include "util/tables/tables.h"

/* The most bytes of keys and values that are kept in one recording. */
#define STORED_MAPS_MAX (32 * MiB)

struct object_maps {
	const char *path;
	const struct btf *btf; /* or NULL */
	map_list_t maps;
};

/*
 * Reads the loaded maps of the @nr @objects, and appends an annex for each object to @annexes.
 * Warns of each map that is left out.
 */
void stored_maps__add(const struct object_maps *objects, size_t nr, struct buf *annexes);

/* The maps read from a recording. Set @tables.opts, and leave the rest zero. */
struct stored_maps {
	struct tables tables;
	struct snapshots snapshots;
	VEC(struct object_maps *) objects;
	struct arena arena;
};

/*
 * Reads @reader's maps into @stored, ready for tables__apply_options() and tables__render().
 * Returns 0 or -ENOMEM.
 */
int stored_maps__read(struct stored_maps *stored, struct reader *reader);
void stored_maps__exit(struct stored_maps *stored);

#endif
