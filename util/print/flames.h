/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A profile as a tree of names, from the command down: what folded stacks list and a flame graph
 * draws. If several events have samples, each has a root of its own above the commands.
 */
#ifndef UTIL_PRINT_FLAMES_H
#define UTIL_PRINT_FLAMES_H

#include <limits.h>

#include "util/analyze/profile.h"
#include "util/base/text-stream.h"

#define FUNCTION_LABEL_ROOM (NAME_MAX + sizeof("[]"))
/* In a comparison, what all JITs' code is said to be in. */
#define JIT_LABEL "[JIT]"

enum flame_kind {
	FLAME_ROOT,
	FLAME_USER,
	FLAME_INLINED,
	FLAME_KERNEL
};

/* How a weight is spoken of. */
struct flame_scale {
	enum unit unit;
	const char *noun; /* of one without a unit */
};

struct flame {
	const char *name;
	enum flame_kind kind;
	struct weight self;
	struct weight total;
	u64 before; /* in a comparison, the part of the total period that is the first recording's
		     */
	struct flame_scale scale;  /* its noun is NULL in a root that adds up unlike things */
	struct flame *first_child; /* they are in order of name */
	struct flame *next;
};

/* All zeroes is an empty tree. The members before @root may be set. */
struct flames {
	const char *title;    /* or NULL */
	bool kinds;	      /* frames of one name and different kinds stay apart */
	bool without_samples; /* the counts mean nothing */
	bool compares;
	bool adding_before; /* what is added now is the first recording's */
	/* Optional: how much of a function's name tells it from others. */
	size_t (*name_length)(const struct function *function);

	struct flame root;
	struct hash_map nodes;
	struct hash_map names;
};

/*
 * A stack is added by starting at the root, or at @group's own if that is not NULL, and descending
 * a frame at a time. Each step adds @weight to the total of the node that it returns. NULL, for
 * out of memory, is passed on. The caller adds @weight to the last node's own.
 */
struct flame *flames__start(struct flames *flames, const char *group, struct flame_scale scale,
			    struct weight weight);
struct flame *flames__descend(struct flames *flames, struct flame *parent, const char *name,
			      enum flame_kind kind, struct weight weight);
struct flame *flames__descend_to_function(struct flames *flames, struct flame *parent,
					  const struct function *function, struct weight weight);
/* These give 0 or -ENOMEM. The first adds the stack of @tally, below its command if @comm. */
int flames__add_tally(struct flames *flames, const struct profile *profile,
		      const struct tally *tally, const char *group, bool comm);
/* After the last stack. */
int flames__finish(struct flames *flames);
/*
 * Then takes away the groups for whose names @keeps is false. If one is left, it becomes the root
 * and the title.
 */
void flames__keep_groups(struct flames *flames, bool (*keeps)(const char *name, void *arg),
			 void *arg);

/* Adds all of @profile, and finishes. */
int flames__build(struct flames *flames, const struct profile *profile, struct error *err);
void flames__exit(struct flames *flames);

void flames__add_folded(const struct flames *flames, struct buf *out);
int flames__print_folded(const struct flames *flames, struct text_stream *out, struct error *err);
/* "-" is standard output. */
int flames__write_svg(const struct flames *flames, const char *path, struct error *err);

/* What a function goes by in a stack: without a symbol, its dso. May return @room. */
const char *function__label(const struct function *function, char room[FUNCTION_LABEL_ROOM]);

#endif
