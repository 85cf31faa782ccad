/* SPDX-License-Identifier: GPL-2.0-only */
/* Interns stacks as paths in one call tree. Each node is a (caller, function) pair. */
#ifndef UTIL_EXPORT_CALL_TREE_H
#define UTIL_EXPORT_CALL_TREE_H

#include "util/analyze/profile.h"

#define NO_CALL UINT32_MAX

/* A function, identified by name and file. A file's addresses without a symbol share one callee. */
struct callee {
	u32 index;
	const char *name;
	const struct dso *dso; /* NULL if the file is unknown */
	bool in_kernel;
	bool inlined;
};

/*
 * A tree node, which stands for a whole stack. @caller is the index of the parent node, which is
 * always lower, or NO_CALL at a root. @callee is the index of the innermost function.
 */
struct call {
	u32 caller, callee;
};

/* A zeroed struct is an empty tree. */
struct call_tree {
	VEC(const struct callee *) callees;
	VEC(struct call) calls;

	struct hash_map by_function, by_name, names;
	/*
	 * An open-addressed hash table of @calls. Looking up calls takes most of an export's time,
	 * and this table needs only one cache miss for each.
	 */
	struct call_slot *slots;
	size_t nr_slots;
};

/* Returns the index of the node for @stack, adding it if needed, or NO_CALL when out of memory. */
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
