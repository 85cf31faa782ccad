/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A profile as a tree of names, from the command down: what folded stacks list and a flame graph
 * draws. If several events have samples, each has a root of its own above the commands.
 */
#ifndef UTIL_PRINT_FLAMES_H
#define UTIL_PRINT_FLAMES_H

#include "util/analyze/profile.h"
#include "util/base/text-stream.h"

enum flame_kind {
	FLAME_ROOT,
	FLAME_USER,
	FLAME_INLINED,
	FLAME_KERNEL
};

struct flame {
	const char *name;
	enum flame_kind kind;
	struct weight self;
	struct weight total;
	struct flame *first_child; /* they are in order of name */
	struct flame *next;
};

struct flames {
	struct flame root;
	struct hash_map nodes;
	struct hash_map names;
	bool several_events;
	const char *title;
};

/* With @kinds, frames of one name and different kinds stay apart. @flames must be zeroes. */
int flames__build(struct flames *flames, const struct profile *profile, bool kinds,
		  struct error *err);
void flames__exit(struct flames *flames);

int flames__print_folded(const struct flames *flames, struct text_stream *out, struct error *err);
int flames__print_svg(const struct flames *flames, struct text_stream *out, struct error *err);

#endif
