// SPDX-License-Identifier: GPL-2.0-only
#include "util/export/call-tree.h"

#include "util/print/flames.h"

#define FIRST_SLOTS 1024

struct call_slot {
	struct call call;
	u32 number; /* the call's index plus 1, or 0 in a free slot */
};

static const struct callee *findnew_by_name(struct call_tree *tree, const struct function *function)
{
	char room[FUNCTION_LABEL_ROOM];
	const char *name = hash_map__intern(&tree->names, function__label(function, room));
	const u64 key[] = { (uintptr_t)name, (uintptr_t)function->dso,
			    function->level << 1 | function->inlined };
	bool added = false;
	struct callee *callee = name ? hash_map__findnew(&tree->by_name, key, sizeof(key),
							 sizeof(*callee), &added) :
				       NULL;

	if (!added)
		return callee;
	*callee = (struct callee){ tree->callees.nr, name, function->dso, function->level == 'k',
				   function->inlined };
	return vec__append(&tree->callees, callee) ? NULL : callee;
}

static const struct callee *findnew_callee(struct call_tree *tree, const struct function *function)
{
	/* The nameless functions of one dso are one callee, and they may be short-lived. */
	const u64 key[] = { function->name ? (uintptr_t)function : (uintptr_t)function->dso,
			    function->level };
	const struct callee **known =
		hash_map__findnew(&tree->by_function, key, sizeof(key), sizeof(*known), NULL);

	if (known && !*known)
		*known = findnew_by_name(tree, function);
	return known ? *known : NULL;
}

/* Returns the slot that has @call, or the free one where it belongs. */
static struct call_slot *find_slot(const struct call_tree *tree, struct call call)
{
	for (size_t i = hash__fold((u64)call.caller << 32 | call.callee, HASH_GOLDEN_RATIO);; i++) {
		struct call_slot *slot = &tree->slots[i & (tree->nr_slots - 1)];

		if (!slot->number ||
		    (slot->call.caller == call.caller && slot->call.callee == call.callee))
			return slot;
	}
}

static int grow(struct call_tree *tree)
{
	const size_t nr = 2 * tree->nr_slots ?: FIRST_SLOTS;
	struct call_slot *slots = nr <= NO_CALL ? calloc(nr, sizeof(*slots)) : NULL;

	if (!slots)
		return -ENOMEM;
	free(tree->slots);
	tree->slots = slots;
	tree->nr_slots = nr;
	for (size_t i = 0; i < tree->calls.nr; i++)
		*find_slot(tree, tree->calls.items[i]) =
			(struct call_slot){ tree->calls.items[i], i + 1 };
	return 0;
}

u32 call_tree__findnew(struct call_tree *tree, const struct tally_key *stack)
{
	u32 index = NO_CALL;

	for (u32 i = tally_key__depth(stack); i; i--) {
		const struct callee *callee =
			findnew_callee(tree, tally_key__frame(stack, i - 1)->function);
		struct call_slot *slot;
		struct call call;

		if (!callee || (2 * tree->calls.nr >= tree->nr_slots && grow(tree)))
			return NO_CALL;
		call = (struct call){ index, callee->index };
		slot = find_slot(tree, call);
		if (!slot->number) {
			if (vec__append(&tree->calls, call))
				return NO_CALL;
			*slot = (struct call_slot){ call, tree->calls.nr };
		}
		index = slot->number - 1;
	}
	return index;
}

void call_tree__exit(struct call_tree *tree)
{
	vec__exit(&tree->callees);
	vec__exit(&tree->calls);
	hash_map__exit(&tree->by_function);
	hash_map__exit(&tree->by_name);
	hash_map__exit(&tree->names);
	free(tree->slots);
}
