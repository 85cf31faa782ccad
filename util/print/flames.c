// SPDX-License-Identifier: GPL-2.0-only
#include "util/print/flames.h"

#include <limits.h>
#include <stdio.h>

#include "util/base/put.h"
#include "util/print/escape.h"

struct flame_key {
	struct flame *parent;
	const char *name;
	u64 kind;
};

/* Adds @weight to the child of @parent, and returns that. NULL, for out of memory, gives NULL. */
static struct flame *descend(struct flames *flames, struct flame *parent, const char *name,
			     enum flame_kind kind, struct weight weight)
{
	struct flame_key key = { parent,
				 hash_map__intern(&flames->names, *name ? name : "[unnamed]"),
				 kind };
	struct flame *node;

	if (!parent || !key.name)
		return NULL;
	node = hash_map__findnew(&flames->nodes, &key, sizeof(key), sizeof(*node), NULL);
	if (node) {
		node->name = key.name;
		node->kind = kind;
		weight__add(&node->total, weight);
	}
	return node;
}

/* Without a symbol, a frame goes by its dso, as in FlameGraph's stackcollapse-perf.pl. */
static struct flame *descend_to_frame(struct flames *flames, struct flame *parent,
				      const struct frame *frame, bool kinds, struct weight weight)
{
	const struct function *function = frame->function;
	const char *name = function->name;
	enum flame_kind kind = FLAME_USER;
	char bracketed[NAME_MAX + sizeof("[]")];

	if (!name) {
		name = function->dso ? function->dso->short_name : "[unknown]";
		snprintf(bracketed, sizeof(bracketed), "[%s]", name);
		name = name[0] == '[' ? name : bracketed;
	}
	if (kinds && function->level == 'k')
		kind = FLAME_KERNEL;
	else if (kinds && function->inlined)
		kind = FLAME_INLINED;
	return descend(flames, parent, name, kind, weight);
}

static int add_tally(struct flames *flames, const struct tally *tally, bool kinds)
{
	const struct tally_key *key = tally->key;
	struct flame *node = &flames->root;

	weight__add(&node->total, tally->weight);
	if (flames->several_events)
		node = descend(flames, node, key->event->name, FLAME_ROOT, tally->weight);
	node = descend(flames, node, key->comm, FLAME_ROOT, tally->weight);
	for (u32 i = key->stack->depth; i; i--)
		node = descend_to_frame(flames, node, key->stack->frames[i - 1], kinds,
					tally->weight);
	if (!key->stack->depth)
		node = descend_to_frame(flames, node, key->stack->own, kinds, tally->weight);
	if (key->probed)
		node = descend_to_frame(flames, node, key->probed, kinds, tally->weight);
	if (!node)
		return -ENOMEM;
	weight__add(&node->self, tally->weight);
	return 0;
}

static int compare_flames(const void *left, const void *right)
{
	const struct flame *a = *(struct flame *const *)left, *b = *(struct flame *const *)right;

	return a->name == b->name ? (int)a->kind - (int)b->kind : strcmp(a->name, b->name);
}

static int link_children(struct flames *flames)
{
	VEC(struct flame *) all = {};
	int ret = 0;

	hash_map__for_each(struct flame, node, &flames->nodes)
		ret = ret ?: vec__append(&all, node);
	vec__sort(&all, compare_flames);
	while (all.nr) {
		struct flame *node = all.items[--all.nr];
		const struct flame_key *key = hash_map__key(node);

		node->next = key->parent->first_child;
		key->parent->first_child = node;
	}
	vec__exit(&all);
	return ret;
}

int flames__build(struct flames *flames, const struct profile *profile, bool kinds,
		  struct error *err)
{
	const struct tally *first = profile->tallies.first;

	flames->root.name = "all";
	hash_map__for_each(const struct tally, tally, &profile->tallies) {
		flames->several_events |= tally->key->event != first->key->event;
	}
	flames->title = first && !flames->several_events ? first->key->event->name : "Flame graph";
	hash_map__for_each(const struct tally, tally, &profile->tallies) {
		if (add_tally(flames, tally, kinds))
			return error__nomem(err);
	}
	return link_children(flames) ? error__nomem(err) : 0;
}

void flames__exit(struct flames *flames)
{
	hash_map__exit(&flames->nodes);
	hash_map__exit(&flames->names);
}

static int print_children(const struct flame *parent, struct buf *path, struct text_stream *out,
			  struct error *err)
{
	size_t len = path->len;
	int ret = 0;

	for (const struct flame *node = parent->first_child; node && !ret; node = node->next) {
		put__text(path, len ? ";" : "");
		escape__folded(path, node->name);
		out->buf.failed |= path->failed;
		if (node->self.count) {
			put__text(&out->buf, buf__text(path));
			put__text(&out->buf, " ");
			put__unsigned(&out->buf, node->self.period, 0, ' ');
			put__text(&out->buf, "\n");
		}
		ret = text_stream__step(out, err) ?: print_children(node, path, out, err);
		buf__truncate(path, len);
	}
	return ret;
}

int flames__print_folded(const struct flames *flames, struct text_stream *out, struct error *err)
{
	struct buf path = {};
	int ret = print_children(&flames->root, &path, out, err);

	buf__exit(&path);
	return ret;
}
