// SPDX-License-Identifier: GPL-2.0-only
/*
 * Draws a flame graph as one SVG file. The picture is complete even where scripts do not run, as in
 * an <img>; flame-graph.js adds zoom and search. Widths are percentages, so that the graph fills
 * any window.
 */
#include <math.h>

#include "util/base/put.h"
#include "util/base/text.h"
#include "util/print/escape.h"
#include "util/print/flames.h"
#include "util/print/out-file.h"

/* In pixels. Labels are truncated for NOMINAL_WIDTH. The script redoes that for the real width. */
#define NOMINAL_WIDTH 1200
#define GLYPH_WIDTH   7.3
#define ROW_HEIGHT    17
#define TOP	      58
#define BOTTOM	      30

/* Frames with a smaller share are left out. This share is one pixel wide at a zoom of 20. */
#define MIN_SHARE (1.0 / (20 * NOMINAL_WIDTH))

extern const char flame_graph_js[];
asm(".pushsection .rodata\n"
    ".globl flame_graph_js\n"
    "flame_graph_js: .incbin \"util/print/flame-graph.js\"\n"
    ".byte 0\n"
    ".popsection");

struct drawing {
	const struct flames *flames;
	struct text_stream *out;
	struct buf *buf;
	bool by_count; /* size frames by sample count, because no sample has a period */
	int rows;
	/* The node that shares refer to, and the part of the full width that it takes. */
	const struct flame *whole;
	double width;
	struct buf label;
};

static u64 size_of(const struct drawing *drawing, const struct flame *node)
{
	return drawing->by_count ? node->total.count : node->total.period;
}

static double share_of(const struct drawing *drawing, const struct flame *node)
{
	return (double)size_of(drawing, node) / (size_of(drawing, drawing->whole) ?: 1);
}

/* Whether the groups below @node weigh different things. Each then gets the same width. */
static bool is_mixed(const struct flame *node)
{
	return node->first_child && !node->scale.noun;
}

/* Prepares to draw @child of @parent, and returns the part of the full width that it takes. */
static double enter(struct drawing *drawing, const struct flame *parent, const struct flame *child)
{
	int nr = 0;

	if (!is_mixed(parent))
		return share_of(drawing, child) * drawing->width;
	for (const struct flame *group = parent->first_child; group; group = group->next)
		nr++;
	drawing->whole = child;
	drawing->width = 1.0 / nr;
	return drawing->width;
}

static int count_rows(struct drawing *drawing, const struct flame *node)
{
	int most = 0;

	for (const struct flame *child = node->first_child; child; child = child->next) {
		if (enter(drawing, node, child) >= MIN_SHARE)
			most = max(most, count_rows(drawing, child));
	}
	return most + 1;
}

/* The colour is a hash of the name, so a function has the same colour everywhere. */
static void add_colour(struct buf *buf, const struct flame *node)
{
	static const struct {
		int hue, hue_range, saturation;
	} palettes[] = {
		[FLAME_ROOT] = { 0, 1, 0 },
		[FLAME_USER] = { 8, 40, 90 },
		[FLAME_INLINED] = { 90, 40, 45 },
		[FLAME_KERNEL] = { 195, 30, 70 },
	};
	u32 hash = 0;

	for (const char *p = node->name; *p; p++)
		hash = (hash + (u8)*p) * 2654435761U;
	buf__printf(buf, "hsl(%u,%d%%,%u%%)",
		    palettes[node->kind].hue + (hash >> 16) % palettes[node->kind].hue_range,
		    palettes[node->kind].saturation,
		    (node->kind == FLAME_ROOT ? 78 : 64) + (hash >> 8) % 10);
}

/* Blue for a frame that has shrunk, grey for no change, and red for one that has grown. */
static void add_colour_of_change(struct buf *buf, const struct flame *node)
{
	const double before = node->before, after = node->total.period - node->before;
	const double change = node->total.period ? (after - before) / (after + before) : 0;
	const double strength = sqrt(fabs(change));

	buf__printf(buf, "hsl(%d,%.0f%%,%.0f%%)", change > 0 ? 0 : 215, 90 * strength,
		    88 - 26 * strength);
}

static void add_amount(struct buf *buf, long double amount, struct flame_scale scale)
{
	unit__add(buf, amount, scale.unit);
	put__text(buf, scale.noun && *scale.noun ? " " : "");
	escape__xml(buf, scale.noun ?: "");
}

static void add_weight(const struct drawing *drawing, const struct flame *node, double share)
{
	const bool without_samples = drawing->flames->without_samples;
	struct buf *buf = drawing->buf;

	if (node->scale.noun &&
	    (without_samples || node->scale.unit || node->total.period != node->total.count)) {
		add_amount(buf, node->total.period, node->scale);
		put__text(buf, ", ");
	}
	if (!without_samples)
		buf__printf(buf, "%" PRIu64 " sample%s, ", node->total.count,
			    text__plural(node->total.count));
	buf__printf(buf, "%.2f%%", 100 * share);
}

static void add_change(const struct drawing *drawing, const struct flame *node)
{
	const struct flame *root = drawing->whole;
	const u64 after = node->total.period - node->before;
	const u64 all_after = root->total.period - root->before;
	struct buf *buf = drawing->buf;

	put__text(buf, "before ");
	add_amount(buf, node->before, node->scale);
	buf__printf(buf, ", %.2f%%; after ", 100.0 * node->before / (root->before ?: 1));
	add_amount(buf, after, node->scale);
	buf__printf(buf, ", %.2f%%; %s", 100.0 * after / (all_after ?: 1),
		    after > node->before ? "+" : "");
	add_amount(buf, (long double)after - node->before, node->scale);
}

static void add_label(struct drawing *drawing, const char *name, double share)
{
	size_t room = share * NOMINAL_WIDTH / GLYPH_WIDTH, len = strlen(name);

	if (room < 4)
		return;
	if (len < room) {
		escape__xml(drawing->buf, name);
		return;
	}
	len = room - 3;
	while (len && (name[len] & 0xc0) == 0x80)
		len--;
	buf__truncate(&drawing->label, 0);
	buf__add(&drawing->label, name, len);
	escape__xml(drawing->buf, buf__text(&drawing->label));
	put__text(drawing->buf, "..");
}

/* @left and @share are @node's position and size, as shares of the full width. */
static int draw(struct drawing *drawing, const struct flame *node, double left, double share,
		int row, struct error *err)
{
	static const char *const notes[] = { "", "", "inlined, ", "kernel, " };
	int y = TOP + (drawing->rows - 1 - row) * ROW_HEIGHT, ret;
	struct buf *buf = drawing->buf;

	put__text(buf, "<g><title>");
	escape__xml(buf, node->name);
	buf__printf(buf, " (%s", notes[node->kind]);
	if (is_mixed(node))
		put__text(buf, "weights of different kinds, each drawn at its own scale");
	else if (drawing->flames->compares)
		add_change(drawing, node);
	else
		add_weight(drawing, node, share_of(drawing, node));
	put__text(buf, ")</title>");
	buf__printf(buf, "<rect x=\"%.6f%%\" y=\"%d\" width=\"%.6f%%\" height=\"%d\" fill=\"",
		    100 * left, y, 100 * share, ROW_HEIGHT - 1);
	if (drawing->flames->compares && !is_mixed(node))
		add_colour_of_change(buf, node);
	else
		add_colour(buf, node);
	buf__printf(buf, "\"/><text x=\"%.3f%%\" dx=\"3\" y=\"%d\">", 100 * left,
		    y + ROW_HEIGHT - 5);
	add_label(drawing, node->name, share);
	put__text(buf, "</text></g>\n");

	ret = text_stream__step(drawing->out, err);
	for (const struct flame *child = node->first_child; child && !ret; child = child->next) {
		share = enter(drawing, node, child);
		if (share >= MIN_SHARE)
			ret = draw(drawing, child, left, share, row + 1, err);
		left += share;
	}
	return ret;
}

static void add_top(const struct flames *flames, int height, struct buf *buf)
{
	static const char key_of_kinds[] =
		"<tspan fill=\"hsl(28,90%,62%)\">&#9632;</tspan> user "
		"<tspan fill=\"hsl(110,45%,62%)\">&#9632;</tspan> inlined "
		"<tspan fill=\"hsl(210,70%,62%)\">&#9632;</tspan> kernel";
	static const char key_of_changes[] =
		"<tspan fill=\"hsl(0,90%,62%)\">&#9632;</tspan> more "
		"<tspan fill=\"hsl(0,0%,88%)\">&#9632;</tspan> same "
		"<tspan fill=\"hsl(215,90%,62%)\">&#9632;</tspan> less";

	buf__printf(buf,
		    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\">\n"
		    "<style>\n"
		    "text { font: 12px monospace; fill: #111 }\n"
		    "#frames g, .button { cursor: pointer }\n"
		    "#frames g:hover rect { stroke: #111 }\n"
		    "#frames text { pointer-events: none }\n"
		    ".button { fill: #0645ad }\n"
		    ".above { opacity: 0.5 }\n"
		    ".found rect { fill: #e070f0 }\n"
		    ".hidden { display: none }\n"
		    "</style>\n"
		    "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
		    "<text x=\"50%%\" y=\"24\" text-anchor=\"middle\" style=\"font-size: 16px\">",
		    NOMINAL_WIDTH, height);
	escape__xml(buf, flames->title ?: "Flame graph");
	put__text(buf, is_mixed(&flames->root) ? ", each part at its own scale" : "");
	buf__printf(
		buf,
		"</text>\n"
		"<text x=\"50%%\" y=\"44\" text-anchor=\"middle\">%s</text>\n"
		"<text id=\"reset\" class=\"button hidden\" x=\"8\" y=\"24\">Reset zoom</text>\n"
		"<text id=\"search\" class=\"button hidden\" x=\"100%%\" dx=\"-8\" y=\"24\" text-anchor=\"end\">Search</text>\n"
		"<text id=\"matched\" x=\"100%%\" dx=\"-8\" y=\"44\" text-anchor=\"end\"/>\n"
		"<text id=\"details\" x=\"8\" y=\"%d\"/>\n"
		"<g id=\"frames\">\n",
		flames->compares ? key_of_changes : key_of_kinds, height - 10);
}

static int print_svg(const struct flames *flames, struct text_stream *out, struct error *err)
{
	struct drawing drawing = { .flames = flames,
				   .out = out,
				   .buf = &out->buf,
				   .by_count = !flames->root.total.period,
				   .whole = &flames->root,
				   .width = 1 };
	int ret;

	drawing.rows = count_rows(&drawing, &flames->root);
	add_top(flames, TOP + drawing.rows * ROW_HEIGHT + BOTTOM, &out->buf);
	ret = draw(&drawing, &flames->root, 0, !!flames->root.total.count, 0, err);
	buf__printf(&out->buf, "</g>\n<script><![CDATA[\n%s]]></script>\n</svg>\n", flame_graph_js);
	buf__exit(&drawing.label);
	return ret;
}

int flames__write_svg(const struct flames *flames, const char *path, struct error *err)
{
	struct text_stream out;

	return out_file__open(&out, path, err) ?:
		       out_file__close(&out, print_svg(flames, &out, err), err);
}
