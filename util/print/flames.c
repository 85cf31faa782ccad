// SPDX-License-Identifier: GPL-2.0-only
#include "util/print/flames.h"

#include <stdio.h>

#include "util/base/put.h"
#include "util/print/escape.h"

struct flame_key {
	struct flame *parent;
	const char *name;
	u64 kind;
};

static void add_weight(const struct flames *flames, struct flame *node, struct weight weight)
{
	weight__add(&node->total, weight);
	node->before += flames->adding_before ? weight.period : 0;
}

static struct flame *descend(struct flames *flames, struct flame *parent, const char *name,
			     size_t len, enum flame_kind kind, struct weight weight)
{
	const void *kept = hash_map__findnew(&flames->names, len ? name : "[unnamed]",
					     len ?: strlen("[unnamed]"), 0, NULL);
	struct flame_key key = { parent, kept ? hash_map__key(kept) : NULL, kind };
	struct flame *node;

	if (!parent || !key.name)
		return NULL;
	node = hash_map__findnew(&flames->nodes, &key, sizeof(key), sizeof(*node), NULL);
	if (node) {
		node->name = key.name;
		node->kind = kind;
		node->scale = parent->scale;
		add_weight(flames, node, weight);
	}
	return node;
}

struct flame *flames__descend(struct flames *flames, struct flame *parent, const char *name,
			      enum flame_kind kind, struct weight weight)
{
	return descend(flames, parent, name, strlen(name), kind, weight);
}

struct flame *flames__start(struct flames *flames, const char *group, struct flame_scale scale,
			    struct weight weight)
{
	struct flame *root = &flames->root, *node = root;

	scale.noun = hash_map__intern(&flames->names, scale.unit ? "" : scale.noun);
	if (!scale.noun)
		return NULL;
	if (!root->total.count)
		root->scale = scale;
	else if (group && (root->scale.unit != scale.unit || root->scale.noun != scale.noun ||
			   root->scale.unique || scale.unique))
		root->scale = (struct flame_scale){};
	add_weight(flames, root, weight);
	if (group)
		node = flames__descend(flames, root, group, FLAME_ROOT, weight);
	if (group && node)
		node->scale = scale;
	return node;
}

/* The labels are those of FlameGraph's stackcollapse-perf.pl. */
const char *function__label(const struct function *function, char room[FUNCTION_LABEL_ROOM])
{
	const char *name = function->name	 ?:
				   function->dso ? function->dso->short_name :
						   "[unknown]";

	if (function->name || name[0] == '[')
		return name;
	snprintf(room, FUNCTION_LABEL_ROOM, "[%s]", name);
	return room;
}

struct flame *flames__descend_to_function(struct flames *flames, struct flame *parent,
					  const struct function *function, struct weight weight)
{
	char room[FUNCTION_LABEL_ROOM];
	const char *name = function__label(function, room);
	enum flame_kind kind = FLAME_USER;

	if (flames->compares && !function->name && function->dso && function->dso->kind == DSO_JIT)
		name = JIT_LABEL;
	if (flames->kinds && function->level == 'k')
		kind = FLAME_KERNEL;
	else if (flames->kinds && function->inlined)
		kind = FLAME_INLINED;
	return descend(flames, parent, name,
		       function->name && flames->name_length ? flames->name_length(function) :
							       strlen(name),
		       kind, weight);
}

int flames__add_tally(struct flames *flames, const struct profile *profile,
		      const struct tally *tally, const char *group, bool comm)
{
	const struct weights *weights = &profile->analysis->weights;
	const struct tally_key *key = tally->key;
	const struct tep_format_field *field = weights__field(weights, key->event);
	const enum unit unit = weights__unit(weights, key->event);
	const struct flame_scale scale = { unit, field ? field->name : "events",
					   !unit && !field && data_event__is_sampled(key->event) };
	struct flame *node = flames__start(flames, group, scale, tally->weight);

	if (comm)
		node = flames__descend(flames, node, key->comm, FLAME_ROOT, tally->weight);
	for (u32 i = tally_key__depth(key); i; i--)
		node = flames__descend_to_function(
			flames, node, tally_key__frame(key, i - 1)->function, tally->weight);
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

int flames__finish(struct flames *flames)
{
	VEC(struct flame *) all = {};
	int ret = 0;

	flames->root.name = "all";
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

void flames__keep_groups(struct flames *flames, bool (*keeps)(const char *name, void *arg),
			 void *arg)
{
	struct flame *root = &flames->root, **link = &root->first_child;

	while (*link) {
		struct flame *group = *link;

		if (keeps(group->name, arg)) {
			link = &group->next;
			continue;
		}
		root->total.period -= group->total.period;
		root->total.count -= group->total.count;
		root->before -= group->before;
		*link = group->next;
	}
	if (!root->first_child || root->first_child->next)
		return;
	flames->title = root->first_child->name;
	root->scale = root->first_child->scale;
	root->first_child = root->first_child->first_child;
}

int flames__build(struct flames *flames, const struct profile *profile, struct error *err)
{
	const struct tally *first = profile->tallies.first;
	bool several_events = false;

	hash_map__for_each(const struct tally, tally, &profile->tallies)
		several_events |= tally->key->event != first->key->event;
	flames->title = first && !several_events ? first->key->event->name : NULL;
	hash_map__for_each(const struct tally, tally, &profile->tallies) {
		if (flames__add_tally(flames, profile, tally,
				      several_events ? tally->key->event->name : NULL, true))
			return error__nomem(err);
	}
	return flames__finish(flames) ? error__nomem(err) : 0;
}

void flames__exit(struct flames *flames)
{
	hash_map__exit(&flames->nodes);
	hash_map__exit(&flames->names);
}

/* If @stream is NULL, nothing is flushed, and all of the text stays in @out. */
static int add_children(const struct flame *parent, struct buf *path, struct buf *out,
			struct text_stream *stream, struct error *err)
{
	size_t len = path->len;
	int ret = 0;

	for (const struct flame *node = parent->first_child; node && !ret; node = node->next) {
		put__text(path, len ? ";" : "");
		escape__folded(path, node->name);
		out->failed |= path->failed;
		if (node->self.count) {
			put__text(out, buf__text(path));
			put__text(out, " ");
			put__unsigned(out, node->self.period, 0, ' ');
			put__text(out, "\n");
		}
		ret = stream ? text_stream__step(stream, err) : 0;
		ret = ret ?: add_children(node, path, out, stream, err);
		buf__truncate(path, len);
	}
	return ret;
}

void flames__add_folded(const struct flames *flames, struct buf *out)
{
	struct buf path = {};

	add_children(&flames->root, &path, out, NULL, NULL);
	buf__exit(&path);
}

int flames__print_folded(const struct flames *flames, struct text_stream *out, struct error *err)
{
	struct buf path = {};
	int ret = add_children(&flames->root, &path, &out->buf, out, err);

	buf__exit(&path);
	return ret;
}
