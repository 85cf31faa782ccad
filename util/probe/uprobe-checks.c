// SPDX-License-Identifier: GPL-2.0-only
#include "util/probe/uprobe-checks.h"

#include "util/base/buf.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/image/source-lines.h"
#include "util/probe/uprobe-insns.h"
#include "util/probe/uretprobe-checks.h"

#define NAMED_MAX 5

#define FORCE_HINT "a section in perf's dialect that starts with force=yes; goes ahead"

/* The places that are reported together, because they have the same objection. */
struct finding {
	struct objection objection;
	struct buf labels; /* of the first NAMED_MAX places */
	size_t nr;
};

typedef VEC(struct finding) findings_t;

struct checking {
	struct user_image *binary;
	const struct perf_probe_point *point;
	struct machine_code code;
	struct uprobe_insns insns;
	struct return_hazards hazards;
	findings_t left_out, late;
};

static int findings__add(findings_t *findings, struct objection objection,
			 const struct place *place)
{
	struct finding *finding = NULL;
	char *label;

	vec__for_each(other, findings) {
		if (other->objection.why == objection.why)
			finding = other;
	}
	finding = finding ?: vec__push(findings);
	label = finding ? place__label(place) : NULL;
	if (!label)
		return -ENOMEM;
	finding->objection = objection;
	if (finding->nr++ < NAMED_MAX)
		buf__add_item(&finding->labels, label);
	else
		pr_verbose("%s: %s", label, objection.why);
	free(label);
	return finding->labels.failed ? -ENOMEM : 0;
}

static const char *finding__labels(struct finding *finding)
{
	if (finding->nr > NAMED_MAX)
		buf__printf(&finding->labels, " and %zu more, which -v names",
			    finding->nr - NAMED_MAX);
	return finding->labels.data;
}

static void findings__exit(findings_t *findings)
{
	vec__for_each(finding, findings)
		buf__exit(&finding->labels);
	vec__exit(findings);
}

/* Checks that @place starts an instruction. A breakpoint inside an instruction corrupts it. */
static int check_boundary(const struct checking *checking, const struct place *place,
			  struct error *err)
{
	const struct perf_probe_point *point = checking->point;
	const u8 align = checking->code.isa ? checking->code.isa->align : 1;
	const char *name = perf_probe_point__name(point);
	u64 before, after, base = point->function ? place->function.addr : 0;
	struct debuginfo *info;

	if (place->addr % align)
		return error__set(err, EILSEQ, "%s is not the start of an instruction", name);
	if (align > 1 || place__is_entry(place) || point->force)
		return 0;
	info = image__debuginfo(&checking->binary->image);
	if (info && source_lines__bracket(info, place->addr, &before, &after)) {
		if (before == place->addr)
			return 0;
		/* A libbpf section name cannot say force=yes, so it gets only the warning below. */
		if (!point->entry_only) {
			error__set(
				err, EILSEQ,
				"%s is not known to start an instruction, and a probe inside one would corrupt the program",
				name);
			return error__hint(
				err,
				"the line table has %s%#" PRIx64 " and %s%#" PRIx64
				"; if a disassembly shows that yours is right, start the section with force=yes;",
				base ? "+" : "", before - base, base ? "+" : "",
				(after ?: before) - base);
		}
	}
	pr_warning("%s must be the start of an instruction, or the probe will corrupt the program",
		   name);
	return 0;
}

/* Warns if a function starts at the top of a loop, as one that needs no stack frame can. */
static void warn_of_loop(const struct checking *checking, const places_t *places)
{
	vec__for_each(place, places) {
		if (!place__is_entry(place) || (place->skipped.len && checking->insns.is_go) ||
		    !machine_code__loops_to(&checking->code, place->addr, place->function.size))
			continue;
		pr_warning(
			"%s seems to jump back to its first instruction, so its probe fires on each turn of that loop, not once a call",
			place->function.name);
		return;
	}
}

static struct objection find_objection(struct checking *checking, struct place *place)
{
	const struct perf_probe_point *point = checking->point;
	const u32 flags = elf_file__segment_flags(&checking->binary->file, place->addr);
	struct objection objection = { .harms = true };

	if (!(flags & PF_X))
		return (struct objection){ .why = "the file holds no code there" };
	if (flags & PF_W)
		return (struct objection){ .why = "the kernel plants no probe in writable code" };
	if (point->retprobe && !point->force)
		objection.why = return_hazards__why(&checking->hazards, &checking->code, place);
	if (!objection.why)
		objection = uprobe_insns__settle(&checking->insns, place);
	return objection.harms && point->force ? (struct objection){} : objection;
}

static bool comes_late(const struct checking *checking, const struct skipped_code *skipped)
{
	if (!skipped->len || checking->point->retprobe)
		return false;
	return skipped->writes_memory ||
	       skipped->registers & ~(checking->insns.is_go ? 0 : checking->code.isa->scratch);
}

static int sort_out(struct checking *checking, places_t *places, struct error *err)
{
	const struct perf_probe_point *point = checking->point;
	size_t kept = 0;

	vec__for_each(place, places) {
		struct objection objection;

		if (point->offset && check_boundary(checking, place, err))
			return error__code(err);
		objection = find_objection(checking, place);
		if (objection.why) {
			if (findings__add(&checking->left_out, objection, place))
				return error__nomem(err);
			continue;
		}
		if (comes_late(checking, &place->skipped) &&
		    findings__add(&checking->late, (struct objection){ .why = place->skipped.why },
				  place))
			return error__nomem(err);
		places->items[kept++] = *place;
	}
	places->nr = kept;
	return 0;
}

static int tell_findings(struct checking *checking, const places_t *places, struct error *err)
{
	const char *name = perf_probe_point__name(checking->point);
	struct finding *first = checking->left_out.items;

	if (!places->nr) {
		error__set(err, first->objection.harms ? EPERM : EOPNOTSUPP, "cannot probe %s: %s",
			   finding__labels(first), first->objection.why);
		for (struct finding *other = first + 1; other < first + checking->left_out.nr;
		     other++)
			error__detail(err, "nor %s: %s", finding__labels(other),
				      other->objection.why);
		return error__hint(err, "probe a caller or another instruction%s",
				   first->objection.harms ? "; " FORCE_HINT : "");
	}
	vec__for_each(finding, &checking->left_out)
		pr_warning("%s leaves out %s: %s", name, finding__labels(finding),
			   finding->objection.why);
	vec__for_each(finding, &checking->late)
		pr_notice(
			"the probe at %s runs after that instruction has changed memory or a register: %s",
			finding__labels(finding), finding->objection.why);
	return 0;
}

static int check_places(struct checking *checking, places_t *places, struct error *err)
{
	const struct perf_probe_point *point = checking->point;
	const bool guards_returns = point->retprobe && !point->force;

	if (guards_returns && checking->insns.is_go) {
		error__set(
			err, EPERM,
			"%s is a Go program, which a return probe crashes when a goroutine's stack moves",
			checking->binary->image.title);
		return error__hint(
			err,
			"probe the line of each return instead, or its entry with --slower-than 0; " FORCE_HINT);
	}
	if (guards_returns && return_hazards__init(&checking->hazards, checking->binary,
						   perf_probe_point__is_glob(point)))
		return error__nomem(err);
	if (sort_out(checking, places, err) || tell_findings(checking, places, err))
		return error__code(err);
	warn_of_loop(checking, places);
	if (guards_returns)
		return_hazards__warn(&checking->hazards, checking->binary, point, places);
	return 0;
}

int uprobe__check_places(struct user_image *binary, const struct perf_probe_point *point,
			 places_t *places, struct error *err)
{
	struct checking checking = { .binary = binary, .point = point };
	int ret;

	machine_code__init(&checking.code, &binary->file);
	checking.insns = (struct uprobe_insns){ binary, &checking.code, places,
						.is_go = user_image__is_go(binary),
						.retprobe = point->retprobe };
	ret = check_places(&checking, places, err);
	findings__exit(&checking.left_out);
	findings__exit(&checking.late);
	return_hazards__exit(&checking.hazards);
	uprobe_insns__exit(&checking.insns);
	machine_code__exit(&checking.code);
	return ret;
}
