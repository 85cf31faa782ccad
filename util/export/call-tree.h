/* SPDX-License-Identifier: GPL-2.0-only */
/* Stacks of named functions, as paths in one tree. */
#ifndef UTIL_EXPORT_CALL_TREE_H
#define UTIL_EXPORT_CALL_TREE_H

#include "util/analyze/profile.h"

#define NO_CALL UINT32_MAX

/* A function by its name. The addresses of a file that have no symbol are one. */
struct callee {
	u32 index;
	const char *name;
	const struct dso *dso; /* or NULL */
	bool in_kernel;
	bool inlined;
};

/* A stack, by two indices: that of the rest, which is lower or NO_CALL, and its innermost function.
 */
struct call {
	u32 caller, callee;
};

/* All zeroes is an empty one. */
struct call_tree {
	VEC(const struct callee *) callees;
	VEC(struct call) calls;

	struct hash_map by_function, by_name, names;
	/* Finding calls takes most of an export's time, and here it costs one cache miss. */
	struct call_slot *slots;
	size_t nr_slots;
};

/* Returns the index of the call that @stack is, or NO_CALL when out of memory. */
u32 call_tree__findnew(struct call_tree *tree, const struct tally_key *stack);
void call_tree__exit(struct call_tree *tree);

static inline const struct callee *call_tree__callee(const struct call_tree *tree, u32 call)
{
	return tree->callees.items[tree->calls.items[call].callee];
}

static inline u32 call_tree__caller(const struct call_tree *tree, u32 call)
{
	return tree->calls.items[call].caller;
}

#endif
