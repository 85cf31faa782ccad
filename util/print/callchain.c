// SPDX-License-Identifier: GPL-2.0-only
#include "util/print/callchain.h"

#include "util/base/put.h"
#include "util/print/escape.h"

#define MARGIN "            "
/* One level of indentation in a graph, with and without the line down to later branches. */
#define LEVEL_OPEN "|          "
#define LEVEL_DONE "           "

struct printer {
	const struct callchain_conf *conf;
	const struct callchain_row *row;
	struct text_stream *out;
	struct buf *buf;
	struct buf indent;
	struct arena arena;
	u64 min_period;
};

struct ranked {
	const struct chain_node *node;
	u64 period;
	size_t order;
};

typedef VEC(struct ranked) ranking;

void percent__add(struct text_stream *out, u64 part, u64 total, int width)
{
	double percent = total ? part * 100.0 / total : 0;
	const char *colour = percent >= 5 ? "\033[31m" : percent > 0.5 ? "\033[32m" : NULL;

	if (out->colour && colour)
		buf__printf(&out->buf, "%s%*.2f%%\033[m", colour, max(width - 1, 0), percent);
	else
		buf__printf(&out->buf, "%*.2f%%", max(width - 1, 0), percent);
}

static void add_value(const struct printer *p, struct weight weight)
{
	if (p->conf->value == VALUE_PERCENT)
		percent__add(p->out, weight.period, p->row->total_period, 0);
	else
		put__unsigned(p->buf, p->conf->value == VALUE_PERIOD ? weight.period : weight.count,
			      0, ' ');
}

static void add_name(const struct printer *p, const struct chain *chain)
{
	const struct function *function = chain__function(chain);

	if (!function->name)
		buf__printf(p->buf, "%#" PRIx64, *chain->start);
	else if (p->conf->mode == CALLCHAIN_FOLDED)
		escape__folded(p->buf, function->name);
	else
		escape__terminal(p->buf, function->name);
	if (function->inlined)
		put__text(p->buf, " (inlined)");
}

static int compare_ranked(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;

	if (a->period != b->period)
		return a->period < b->period ? 1 : -1;
	return a->order < b->order ? -1 : 1;
}

static void enter(const struct printer *p, ranking *nodes, const struct chain_node *node,
		  u64 period)
{
	struct ranked ranked = { node, period, nodes->nr };

	if (vec__append(nodes, ranked))
		p->buf->failed = true;
}

/* Sorts @nodes, and returns how many of them to show. */
static size_t rank(const struct printer *p, ranking *nodes)
{
	vec__sort(nodes, compare_ranked);
	return min_t(u64, nodes->nr, (p->conf->limit ?: UINT64_MAX));
}

/* Appends each of @frames on its own line. The caller has already started the first line. */
static void add_lines(const struct printer *p, struct chain frames)
{
	for (bool first = true; frames.left; chain__advance(&frames), first = false) {
		if (!first)
			put__text(p->buf, buf__text(&p->indent));
		add_name(p, &frames);
		put__text(p->buf, "\n");
	}
}

static void add_branches(struct printer *p, const struct chain_node *parent)
{
	size_t indent_len = p->indent.len, nr;
	ranking children = {};

	for (size_t i = 0; i < parent->nr_children; i++)
		enter(p, &children, &parent->children[i], parent->children[i].total.period);
	nr = rank(p, &children);
	for (size_t i = 0; i < nr; i++) {
		const struct chain_node *node = children.items[i].node;
		bool last = i + 1 == children.nr;

		put__text(p->buf, buf__text(&p->indent));
		put__text(p->buf, LEVEL_OPEN "\n");
		put__text(p->buf, buf__text(&p->indent));
		put__text(p->buf, last ? " --" : "|--");
		add_value(p, node->total);
		put__text(p->buf, "--");
		put__text(&p->indent, last ? LEVEL_DONE : LEVEL_OPEN);
		add_lines(p, node->frames);
		add_branches(p, node);
		buf__truncate(&p->indent, indent_len);
	}
	vec__exit(&children);
}

static void add_graph(struct printer *p, const struct chain_node *root)
{
	size_t start = p->buf->len;

	put__text(&p->indent, MARGIN);
	/* A trunk that has all of the row's weight needs no percentage. */
	if (root->nr_children == 1 && root->children->total.period == p->row->period) {
		struct chain trunk = root->children->frames;

		if (p->row->skip_first)
			chain__advance(&trunk);
		if (trunk.left) {
			put__text(p->buf, MARGIN "|\n" MARGIN "---");
			put__text(&p->indent, "   ");
		}
		add_lines(p, trunk);
		root = root->children;
	}
	add_branches(p, root);
	if (p->buf->len > start)
		put__text(p->buf, "\n");
}

static void find_ends(const struct printer *p, const struct chain_node *node, ranking *ends)
{
	for (size_t i = 0; i < node->nr_children; i++)
		find_ends(p, &node->children[i], ends);
	if (node->self.period && node->self.period >= p->min_period)
		enter(p, ends, node, node->self.period);
}

/* Appends each frame from the root down to @node, with @before and @after around each name. */
static void add_path(const struct printer *p, const struct chain_node *node, const char *before,
		     const char *after)
{
	if (node->parent)
		add_path(p, node->parent, before, after);
	for (struct chain frames = node->frames; frames.left; chain__advance(&frames)) {
		put__text(p->buf, before);
		add_name(p, &frames);
		put__text(p->buf, after);
	}
}

static void add_paths(const struct printer *p, const struct chain_node *root)
{
	ranking ends = {};
	size_t nr;

	find_ends(p, root, &ends);
	nr = rank(p, &ends);
	for (size_t i = 0; i < nr; i++) {
		const struct chain_node *node = ends.items[i].node;

		if (p->conf->mode == CALLCHAIN_FLAT) {
			put__text(p->buf, "           ");
			add_value(p, node->total);
			put__text(p->buf, "\n");
			add_path(p, node, "                ", "\n");
		} else {
			add_value(p, node->self);
			put__text(p->buf, " ");
			add_path(p, node, "", ";");
			buf__truncate(p->buf, p->buf->len - !p->buf->failed);
		}
		put__text(p->buf, "\n");
	}
	vec__exit(&ends);
}

void callchain__print(const struct callchain_conf *conf, const struct callchain_row *row,
		      struct text_stream *out)
{
	struct printer p = { .conf = conf, .row = row, .out = out, .buf = &out->buf };
	const struct chain_node *root;

	p.min_period = conf->threshold < 100 ? (u64)(row->total_period * (conf->threshold / 100)) :
					       row->total_period;
	/* No branch weighs more than its row. */
	if (row->period < p.min_period)
		return;
	root = chain_tree__build(&p.arena, row->chains, p.min_period);
	if (root && conf->mode == CALLCHAIN_GRAPH)
		add_graph(&p, root);
	else if (root)
		add_paths(&p, root);
	out->buf.failed |= !root || p.indent.failed;
	buf__exit(&p.indent);
	arena__exit(&p.arena);
}
