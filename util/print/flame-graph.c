// SPDX-License-Identifier: GPL-2.0-only
/*
 * Draws a flame graph as one SVG file. It is a whole picture without its script, as in an <img>;
 * flame-graph.js adds zoom and search. Widths are in percent, so that it fills any window.
 */
#include "util/base/put.h"
#include "util/base/text.h"
#include "util/print/escape.h"
#include "util/print/flames.h"

/* In pixels. Labels are cut for NOMINAL_WIDTH, and again by the script for the real one. */
#define NOMINAL_WIDTH 1200
#define CHAR_WIDTH    7.3
#define ROW_HEIGHT    17
#define TOP	      58
#define BOTTOM	      30

/* Narrower frames are left out. This one is a pixel wide when zoomed twenty times. */
#define MIN_SHARE (1.0 / (20 * NOMINAL_WIDTH))

extern const char flame_graph_js[];
asm(".pushsection .rodata\n"
    ".globl flame_graph_js\n"
    "flame_graph_js: .incbin \"util/print/flame-graph.js\"\n"
    ".byte 0\n"
    ".popsection");

struct drawing {
	struct text_stream *out;
	struct buf *buf;
	bool by_count; /* where no sample has a period */
	int rows;
	struct buf label;
};

static u64 size_of(const struct drawing *drawing, const struct flame *node)
{
	return drawing->by_count ? node->total.count : node->total.period;
}

static int count_rows(const struct drawing *drawing, const struct flame *node, double min_size)
{
	int most = 0;

	for (const struct flame *child = node->first_child; child; child = child->next) {
		if (size_of(drawing, child) >= min_size)
			most = max(most, count_rows(drawing, child, min_size));
	}
	return most + 1;
}

/* A name has the same colour wherever it stands. */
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

static void add_label(struct drawing *drawing, const char *name, double share)
{
	size_t room = share * NOMINAL_WIDTH / CHAR_WIDTH, len = strlen(name);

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

/* @left is a share of the whole width, and @total the size that fills it. */
static int draw(struct drawing *drawing, const struct flame *node, double left, int row,
		double total, struct error *err)
{
	static const char *const notes[] = { "", "", "inlined, ", "kernel, " };
	double share = size_of(drawing, node) / total;
	int y = TOP + (drawing->rows - 1 - row) * ROW_HEIGHT, ret;
	struct buf *buf = drawing->buf;

	put__text(buf, "<g><title>");
	escape__xml(buf, node->name);
	buf__printf(buf, " (%s%" PRIu64 " sample%s, %.2f%%)</title>", notes[node->kind],
		    node->total.count, text__plural(node->total.count), 100 * share);
	buf__printf(buf, "<rect x=\"%.6f%%\" y=\"%d\" width=\"%.6f%%\" height=\"%d\" fill=\"",
		    100 * left, y, 100 * share, ROW_HEIGHT - 1);
	add_colour(buf, node);
	buf__printf(buf, "\"/><text x=\"%.3f%%\" dx=\"3\" y=\"%d\">", 100 * left,
		    y + ROW_HEIGHT - 5);
	add_label(drawing, node->name, share);
	put__text(buf, "</text></g>\n");

	ret = text_stream__step(drawing->out, err);
	for (const struct flame *child = node->first_child; child && !ret; child = child->next) {
		if (size_of(drawing, child) >= MIN_SHARE * total)
			ret = draw(drawing, child, left, row + 1, total, err);
		left += size_of(drawing, child) / total;
	}
	return ret;
}

static void add_top(const struct flames *flames, int height, struct buf *buf)
{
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
	escape__xml(buf, flames->title);
	buf__printf(
		buf,
		"</text>\n"
		"<text x=\"50%%\" y=\"44\" text-anchor=\"middle\">"
		"<tspan fill=\"hsl(28,90%%,62%%)\">&#9632;</tspan> user "
		"<tspan fill=\"hsl(110,45%%,62%%)\">&#9632;</tspan> inlined "
		"<tspan fill=\"hsl(210,70%%,62%%)\">&#9632;</tspan> kernel</text>\n"
		"<text id=\"reset\" class=\"button hidden\" x=\"8\" y=\"24\">Reset zoom</text>\n"
		"<text id=\"search\" class=\"button hidden\" x=\"100%%\" dx=\"-8\" y=\"24\" text-anchor=\"end\">Search</text>\n"
		"<text id=\"matched\" x=\"100%%\" dx=\"-8\" y=\"44\" text-anchor=\"end\"/>\n"
		"<text id=\"details\" x=\"8\" y=\"%d\"/>\n"
		"<g id=\"frames\">\n",
		height - 10);
}

int flames__print_svg(const struct flames *flames, struct text_stream *out, struct error *err)
{
	struct drawing drawing = { .out = out,
				   .buf = &out->buf,
				   .by_count = !flames->root.total.period };
	double total = size_of(&drawing, &flames->root) ?: 1;
	int ret;

	drawing.rows = count_rows(&drawing, &flames->root, MIN_SHARE * total);
	add_top(flames, TOP + drawing.rows * ROW_HEIGHT + BOTTOM, &out->buf);
	ret = draw(&drawing, &flames->root, 0, 0, total, err);
	buf__printf(&out->buf, "</g>\n<script><![CDATA[\n%s]]></script>\n</svg>\n", flame_graph_js);
	buf__exit(&drawing.label);
	return ret;
}
