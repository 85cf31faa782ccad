/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A profile as a tree of names, with the commands at the top and their stacks below. Folded stacks
 * and flame graphs are both printed from this tree. If several events have samples, each event has
 * its own node, called a group, above the commands.
 */
#ifndef UTIL_PRINT_FLAMES_H
#define UTIL_PRINT_FLAMES_H

#include <limits.h>

#include "util/analyze/profile.h"
#include "util/base/text-stream.h"

#define FUNCTION_LABEL_ROOM (NAME_MAX + sizeof("[]"))
/* In a comparison, the one label for all JIT code that has no symbol. */
#define JIT_LABEL "[JIT]"

enum flame_kind {
	FLAME_ROOT,
	FLAME_USER,
	FLAME_INLINED,
	FLAME_KERNEL
};

/* How a weight is labelled. */
struct flame_scale {
	enum unit unit;
	const char *noun; /* what is counted, if there is no unit */
	bool unique;	  /* a counter's own events, which add up with those of no other group */
};

struct flame {
	const char *name;
	enum flame_kind kind;
	struct weight self;
	struct weight total;
	u64 before;		  /* in a comparison, the first recording's part of @total.period */
	struct flame_scale scale; /* the noun is NULL in a root whose groups differ in scale */
	struct flame *first_child; /* children are sorted by name */
	struct flame *next;
};

/* A zeroed struct is an empty tree. The caller may set the members before @root. */
struct flames {
	const char *title;    /* or NULL */
	bool kinds;	      /* keep frames of the same name apart if their kinds differ */
	bool without_samples; /* do not show sample counts: they are meaningless */
	bool compares;
	bool adding_before; /* the stacks now being added are the first recording's */
	/* Optional: returns how many bytes of @function's name identify it. */
	size_t (*name_length)(const struct function *function);

	struct flame root;
	struct hash_map nodes;
	struct hash_map names;
};

/*
 * To add a stack, call flames__start(), then descend one frame at a time, outermost first.
 * flames__start() returns the root, or the node of @group if that is not NULL. Each call adds
 * @weight to the total of the node that it returns. The caller adds @weight to the last node's
 * @self. Each returns NULL when out of memory or if @parent is NULL, so one check at the end is
 * enough.
 */
struct flame *flames__start(struct flames *flames, const char *group, struct flame_scale scale,
			    struct weight weight);
struct flame *flames__descend(struct flames *flames, struct flame *parent, const char *name,
			      enum flame_kind kind, struct weight weight);
struct flame *flames__descend_to_function(struct flames *flames, struct flame *parent,
					  const struct function *function, struct weight weight);
/* Adds the stack of @tally, below its command if @comm is set. Returns 0 or -ENOMEM. */
int flames__add_tally(struct flames *flames, const struct profile *profile,
		      const struct tally *tally, const char *group, bool comm);
/* Links and sorts the nodes. Call it after the last stack. Returns 0 or -ENOMEM. */
int flames__finish(struct flames *flames);
/*
 * Removes each group for whose name @keeps returns false. If only one group is left, it becomes the
 * root and the title. Call it after flames__finish().
 */
void flames__keep_groups(struct flames *flames, bool (*keeps)(const char *name, void *arg),
			 void *arg);

/* Adds every tally of @profile, and calls flames__finish(). */
int flames__build(struct flames *flames, const struct profile *profile, struct error *err);
void flames__exit(struct flames *flames);

void flames__add_folded(const struct flames *flames, struct buf *out);
int flames__print_folded(const struct flames *flames, struct text_stream *out, struct error *err);
/* Writes a flame graph to @path. "-" is standard output. */
int flames__write_svg(const struct flames *flames, const char *path, struct error *err);

/*
 * Returns the label of @function in a stack: its name, or "[DSO]" if it has no symbol. The result
 * may point to @room.
 */
const char *function__label(const struct function *function, char room[FUNCTION_LABEL_ROOM]);

#endif
