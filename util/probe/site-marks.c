// SPDX-License-Identifier: GPL-2.0-only
#include "util/probe/site-marks.h"

#include <unistd.h>

#include "util/image/user-image.h"

/* Compilers align functions to this, so breakpoints are most often at multiples of it. */
#define FUNCTION_ALIGN 16
/* The kernel may patch a probed nop of this size into a call. */
#define PATCH_SIZE 5

struct site_ref {
	const struct probe_trace_event *tev;
	struct probe_trace_point *site;
};

typedef VEC(struct site_ref) site_refs_t;

static bool same_args(const struct site_ref *a, const struct site_ref *b)
{
	const bool usdt = a->site->operands && b->site->operands;

	if (usdt ? a->tev->args.nr != b->tev->args.nr : a->tev != b->tev)
		return false;
	for (size_t i = 0; i < a->tev->args.nr; i++) {
		if (usdt ? !usdt_operand__equal(&a->site->operands[i], &b->site->operands[i]) :
			   !probe_fetch__equal(&a->site->fetches[i], &b->site->fetches[i]))
			return false;
	}
	return true;
}

/*
 * Marks the @nr @rivals with the word at page offset @at. Returns false if that word does not tell
 * them apart, or if one of our uprobes would overwrite it.
 */
static bool try_mark(const site_refs_t *all, const struct site_ref *rivals, size_t nr, u32 at)
{
	for (const struct site_ref *rival = rivals; rival < rivals + nr; rival++) {
		struct probe_trace_point *site = rival->site;
		u64 offset = site->offset - site->ip + at;

		site->marked = true;
		site->mark_offset = at - site->ip;
		if (pread(site->binary->file.fd, &site->mark, sizeof(site->mark), offset) !=
		    sizeof(site->mark))
			return false;
		vec__for_each(other, all) {
			if (other->site->binary == site->binary &&
			    other->site->offset < offset + sizeof(site->mark) &&
			    other->site->offset + PATCH_SIZE > offset)
				return false;
		}
		for (const struct site_ref *other = rivals; other < rival; other++) {
			if (other->site->mark == site->mark && !same_args(other, rival))
				return false;
		}
	}
	return true;
}

static int mark_rivals(const site_refs_t *all, const struct site_ref *rivals, size_t nr,
		       struct error *err)
{
	const u32 ip = rivals->site->ip;
	size_t odd = 1;

	while (odd < nr && same_args(rivals, &rivals[odd]))
		odd++;
	if (odd == nr)
		return 0;
	/* Start just after the sites: other tools are less likely to probe inside the function. */
	for (u32 at = sizeof(u32); at < UPROBE_PAGE_SIZE; at += sizeof(u32)) {
		u32 word = (ip - ip % sizeof(u32) + at) % UPROBE_PAGE_SIZE;

		if (word % FUNCTION_ALIGN && try_mark(all, rivals, nr, word))
			return 0;
	}
	return error__set(err, EINVAL,
			  "the program could not tell %s from %s, to find its arguments",
			  rivals->site->label, rivals[odd].site->label);
}

static int compare_ips(const void *a, const void *b)
{
	return (int)((const struct site_ref *)a)->site->ip -
	       (int)((const struct site_ref *)b)->site->ip;
}

int site_marks__assign(const tevs_t *tevs, struct error *err)
{
	site_refs_t all = {};
	int ret = 0;

	vec__for_each(tev, tevs) {
		vec__for_each(site, &(*tev)->sites) {
			if (!ret && vec__append(&all, ((struct site_ref){ *tev, site })))
				ret = error__nomem(err);
		}
	}
	vec__sort(&all, compare_ips);
	for (size_t first = 0, end = 1; !ret && first < all.nr; first = end++) {
		while (end < all.nr && !compare_ips(&all.items[first], &all.items[end]))
			end++;
		ret = mark_rivals(&all, &all.items[first], end - first, err);
	}
	vec__exit(&all);
	return ret;
}
