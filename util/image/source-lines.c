// SPDX-License-Identifier: GPL-2.0-only
#include "util/image/source-lines.h"

#include <fnmatch.h>
#include <string.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/sym/die.h"

/* Where the line starts in one copy of its function. */
struct start {
	struct instance *instance;
	u64 addr;
	int column;
	bool repeated; /* the same statement also starts at another address */
};

struct line_search {
	struct debuginfo *info;
	const char *file;
	u32 line;
	Dwarf_Die *only;
	VEC(struct start) starts;
	bool file_seen;
	u32 before, after; /* the nearest lines that have code */
};

static const char *skip_dots(const char *path)
{
	while (text__after(path, "./") || text__after(path, "../"))
		path = strchr(path, '/') + 1;
	return path;
}

bool source_file__matches(const char *wanted, const char *path)
{
	if (!path)
		return false;
	wanted = skip_dots(wanted);
	path = skip_dots(path);
	for (const char *tail = path; *tail; tail++) {
		if (tail > path && tail[-1] != '/')
			continue;
		if (strcmp(wanted, tail) == 0 || fnmatch(wanted, tail, 0) == 0)
			return true;
	}
	/* DWARF may have only a path relative to the compiler's working directory. */
	return *wanted == '/' && *path != '/' && text__ends_with(wanted, path) &&
	       wanted[strlen(wanted) - strlen(path) - 1] == '/';
}

/*
 * Returns the instance at @addr that the line belongs to. Of the functions that are nested there by
 * inlining, it is the one whose declaration most closely precedes the line.
 */
static struct instance *find_owner(const struct line_search *search, u64 addr)
{
	struct instance *instance = debuginfo__function_at(search->info, addr), *owner = instance;
	u64 best = 0;

	for (; instance; instance = debuginfo__inlined_at(search->info, instance, addr)) {
		u64 first = die__number(&instance->die, DW_AT_decl_line, 0);

		if (first <= search->line && first > best &&
		    source_file__matches(search->file, die__source_file(&instance->die))) {
			owner = instance;
			best = first;
		}
	}
	return owner;
}

/* Records the line table's @row. @continues is set if the previous row had the same line. */
static int add_row(struct line_search *search, Dwarf_Line *row, bool continues)
{
	struct start new = {};
	Dwarf_Addr addr;

	if (dwarf_lineaddr(row, &addr) || dwarf_linecol(row, &new.column))
		return 0;
	new.addr = addr + search->info->bias;
	new.instance = find_owner(search, new.addr);
	if (!new.instance ||
	    (search->only && die__origin(&new.instance->die).addr != search->only->addr))
		return 0;
	vec__for_each(start, &search->starts) {
		u64 entry = instance__host(new.instance)->entry;

		if (start->instance != new.instance)
			continue;
		new.repeated =
			start->repeated ||
			(!continues && new.column == start->column &&new.addr != start->addr);
		start->repeated = new.repeated;
		/*
		 * The subtraction is unsigned, so a cold part below the entry address sorts last.
		 */
		if (new.addr - entry < start->addr - entry)
			*start = new;
		return 0;
	}
	return vec__append(&search->starts, new);
}

static bool unit_has_file(Dwarf_Die *unit, const char *wanted)
{
	Dwarf_Files *files;
	size_t nr;

	if (dwarf_getsrcfiles(unit, &files, &nr))
		return false;
	while (nr--) {
		if (source_file__matches(wanted, dwarf_filesrc(files, nr, NULL, NULL)))
			return true;
	}
	return false;
}

static int search_unit(struct line_search *search, Dwarf_Die *unit)
{
	const char *last_path = NULL;
	bool in_file = false;
	int last_line = 0;
	Dwarf_Lines *rows;
	size_t nr;

	if (!unit_has_file(unit, search->file) || dwarf_getsrclines(unit, &rows, &nr))
		return 0;
	search->file_seen = true;
	for (size_t i = 0; i < nr; i++) {
		Dwarf_Line *row = dwarf_onesrcline(rows, i);
		const char *path = dwarf_linesrc(row, NULL, NULL);
		bool statement, end;
		int line;

		if (dwarf_linebeginstatement(row, &statement) || !statement ||
		    dwarf_lineendsequence(row, &end) || end || dwarf_lineno(row, &line))
			continue;
		if (path != last_path)
			in_file = source_file__matches(search->file, path);
		if (in_file && (u32)line < search->line)
			search->before = max(search->before, (u32)line);
		else if (in_file && (u32)line > search->line)
			search->after = min(search->after ?: UINT32_MAX, (u32)line);
		else if (in_file && add_row(search, row, line == last_line && path == last_path))
			return -ENOMEM;
		last_path = path;
		last_line = line;
	}
	return 0;
}

static int explain_no_code(const struct line_search *search, const struct image *image,
			   struct error *err)
{
	if (!search->file_seen)
		return error__set(err, ENXIO, "%s has no code from a file %s", image->title,
				  search->file);
	error__set(err, ENXIO, "line %u of %s has no code%s%s", search->line, search->file,
		   search->only ? " in " : "",
		   search->only ? dwarf_diename(search->only) ?: "it" : "");
	if (search->only)
		return error__hint(
			err,
			"after a function's name, lines count from its first, which is line %" PRIu64,
			die__number(search->only, DW_AT_decl_line, 0));
	if (search->before && search->after)
		return error__hint(err, "lines %u and %u have", search->before, search->after);
	if (search->before || search->after)
		return error__hint(err, "line %u has", search->before ?: search->after);
	return error__code(err);
}

int source_lines__add_places(places_t *places, struct image *image, const char *file, u32 line,
			     Dwarf_Die *only, struct error *err)
{
	struct line_search search = { image->debuginfo, file, line, .only = only };
	bool repeated = false;
	int ret = 0;

	debuginfo__for_each_unit(unit, search.info) {
		if (!ret && search_unit(&search, &unit.die))
			ret = error__nomem(err);
	}
	if (!ret && !search.starts.nr)
		ret = explain_no_code(&search, image, err);
	vec__for_each(start, &search.starts) {
		ret = ret ?: places__add_instance(places, image, start->instance, start->addr, err);
		repeated |= start->repeated;
	}
	if (!ret && repeated)
		pr_warning(
			"the compiler has put line %u of %s in several places of one function; only the first is probed, so passes may be missed",
			line, file);
	vec__exit(&search.starts);
	return ret;
}

bool source_lines__bracket(struct debuginfo *info, u64 addr, u64 *before, u64 *after)
{
	*before = *after = 0;
	debuginfo__for_each_unit(unit, info) {
		Dwarf_Lines *rows;
		Dwarf_Addr start;
		size_t nr;

		if (dwarf_haspc(&unit.die, addr - info->bias) <= 0 ||
		    dwarf_getsrclines(&unit.die, &rows, &nr))
			continue;
		for (size_t i = 0; i < nr && !*after; i++) {
			if (dwarf_lineaddr(dwarf_onesrcline(rows, i), &start) == 0)
				*(start + info->bias <= addr ? before : after) = start + info->bias;
		}
		return *before;
	}
	return false;
}
