// SPDX-License-Identifier: GPL-2.0-only
#include "util/list/pattern.h"

#include <fnmatch.h>
#include <sys/mman.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/image/name-pattern.h"
#include "util/image/sdt-notes.h"
#include "util/list/catalog.h"
#include "util/spec/section-event.h"
#include "util/spec/section-target.h"
#include "util/spec/section.h"
#include "util/sys/procfs.h"

#define GLOB_SIGNS "*?["
#define DELETED	   " (deleted)"

/* The keywords of perf list. */
static const char *const kind_words[] = {
	[CATALOG_HARDWARE] = "hw", [CATALOG_SOFTWARE] = "sw",		[CATALOG_CACHE] = "cache",
	[CATALOG_PMU] = "pmu",	   [CATALOG_TRACEPOINT] = "tracepoint",
};

static int add_from_binary(struct catalog *catalog, struct user_image *binary,
			   const struct catalog_query *query, struct error *err)
{
	return query->provider ? catalog__add_markers(catalog, binary, query, err) :
				 catalog__add_functions(catalog, binary, query, err);
}

static int note_mapped_file(const struct proc_map *map, void *paths)
{
	const size_t len =
		strlen(map->path) - (text__ends_with(map->path, DELETED) ? strlen(DELETED) : 0);

	if (*map->path != '/' || !(map->prot & PROT_EXEC))
		return 0;
	return hash_map__findnew(paths, map->path, len, 1, NULL) ? 0 : -ENOMEM;
}

/* @query.file is a glob. It is matched against the path and the basename of each mapped file. */
static int add_from_task(struct catalog *catalog, struct catalog_query query, struct error *err)
{
	const char *glob = query.file;
	struct hash_map paths = {};
	int ret = procfs__for_each_map(catalog->task, note_mapped_file, &paths);

	ret = ret < 0 ? error__sys(err, -ret, "cannot read the maps of process %d", catalog->task) :
			0;
	hash_map__for_each(char, slot, &paths) {
		struct user_image *binary;

		query.file = hash_map__key(slot);
		if (ret || (fnmatch(glob, query.file, 0) && fnmatch(glob, basename(query.file), 0)))
			continue;
		binary = user_images__findnew(&catalog->binaries, query.file, catalog->task, err);
		/* Not every executable mapping is ELF: a JIT may keep its code in a file. */
		if (binary)
			ret = add_from_binary(catalog, binary, &query, err);
		else
			pr_verbose("left out: %s", err->message);
	}
	hash_map__exit(&paths);
	return ret;
}

static int explain_miss(struct user_image *binary, const struct catalog_query *query,
			struct error *err)
{
	struct name_pattern pattern;
	sdt_notes_t notes = {};

	if (query->provider) {
		error__set(err, ENOENT, "%s has no USDT %s:%s", binary->where.path, query->provider,
			   query->name);
		if (!sdt_notes__read(&notes, &binary->file))
			sdt_notes__suggest(&notes, query->provider, query->name, err);
		vec__exit(&notes);
		return error__code(err);
	}
	if (!name_pattern__init(&pattern, query->name, err)) {
		error__set(err, ENOENT, "%s has no function %s", binary->where.path, query->name);
		if (!name_pattern__suggest(&pattern, &binary->image, err) &&
		    binary->image.stripped && !binary->debug.elf)
			error__hint(err, "it is stripped; %s", binary->image.ops->debuginfo_hint);
	}
	name_pattern__exit(&pattern);
	return error__code(err);
}

static int add_from_file(struct catalog *catalog, const struct catalog_query *query,
			 struct error *err)
{
	const size_t before = catalog->entries.nr;
	struct user_image *binary =
		user_images__findnew(&catalog->binaries, query->file, catalog->task, err);

	if (!binary && strpbrk(query->file, GLOB_SIGNS))
		return catalog->task ?
			       add_from_task(catalog, *query, err) :
			       error__hint(err, "with -p, a glob picks among that process's files");
	if (!binary || add_from_binary(catalog, binary, query, err))
		return error__code(err);
	return catalog->entries.nr > before ? 0 : explain_miss(binary, query, err);
}

static int add_section(struct catalog *catalog, const struct section_spec *spec, struct error *err)
{
	struct catalog_query query = { spec->prefix, spec->exec ?: spec->module, spec->provider,
				       spec->marker		    ?:
					       spec->point.function ?:
								      spec->target };

	switch (spec->kind) {
	case SECTION_TRACEPOINT:
		return catalog__add_tracepoints(catalog, spec->name, err);
	case SECTION_UPROBE:
	case SECTION_UPROBE_MULTI:
	case SECTION_USDT:
		return add_from_file(catalog, &query, err);
	case SECTION_RAW_TRACEPOINT:
		return catalog__add_raw_tracepoints(catalog, &query, err);
	default:
		return strcmp(spec->prefix, "tp_btf") == 0 ?
			       catalog__add_raw_tracepoints(catalog, &query, err) :
			       catalog__add_kernel_functions(catalog, &query, err);
	}
}

/* Expands @start to a full section name in @text. Omitted trailing parts become "*". */
static void complete(struct buf *text, const struct section_spec *start)
{
	const char *target = start->target ?: "", *last = strrchr(target, ':');
	const bool in_file = start->kind == SECTION_UPROBE || start->kind == SECTION_UPROBE_MULTI ||
			     start->kind == SECTION_USDT;
	const bool has_two_parts = in_file || start->kind == SECTION_TRACEPOINT;

	buf__printf(text, "%s/", start->prefix);
	/* FILE:NAME means the marker NAME of any provider. */
	if (start->kind == SECTION_USDT && last && last == strchr(target, ':'))
		buf__printf(text, "%.*s:*%s", (int)(last - target), target, last);
	else
		buf__printf(text, "%s", target);
	if (!*target || strchr(in_file ? ":" : ":/", target[strlen(target) - 1]))
		buf__printf(text, "*");
	if (has_two_parts && !strpbrk(target, in_file ? ":" : ":/"))
		buf__printf(text, start->kind == SECTION_USDT ? ":*:*" : ":*");
}

static int search_section(struct catalog *catalog, const struct section_spec *start,
			  struct error *err)
{
	struct section_spec spec = {};
	struct buf text = {};
	int ret;

	complete(&text, start);
	ret = section_spec__parse(&spec, buf__text(&text), "list", NULL, err) ?:
		      add_section(catalog, &spec, err);
	section_spec__exit(&spec);
	buf__exit(&text);
	return ret;
}

static int search_task(struct catalog *catalog, const char *glob, struct error *err)
{
	const struct catalog_query queries[] = { { "usdt", "*", "*", glob },
						 { "usdt", "*", glob, "*" },
						 { "uprobe", "*", NULL, glob } };

	for (size_t i = 0; i < ARRAY_SIZE(queries); i++) {
		if (add_from_task(catalog, queries[i], err))
			return error__code(err);
	}
	return 0;
}

static int search_machine(struct catalog *catalog, const char *glob, struct error *err)
{
	char *events = text__printf("*:%s", glob), *systems = text__printf("%s:*", glob);
	int ret = events && systems ? 0 : error__nomem(err);

	for (int kind = 0; kind < CATALOG_TRACEPOINT; kind++)
		catalog__add_counters(catalog, kind, glob);
	ret = ret ?: catalog__add_tracepoints(catalog, events, err);
	if (!ret && strcmp(glob, "*") != 0)
		ret = catalog__add_tracepoints(catalog, systems, err);
	if (!ret) {
		ret = catalog__add_kernel_functions(
			catalog, &(struct catalog_query){ .prefix = "kprobe", .name = glob }, err);
		ret = ret == -EOPNOTSUPP ? 0 : ret;
	}
	free(events);
	free(systems);
	if (!ret || ret == -ENOMEM || !catalog->entries.nr)
		return ret;
	pr_warning("tracepoints and kernel functions are left out: %s", err->message);
	return 0;
}

/* As in perf list, a word without glob characters matches any part of a name. */
static int search_word(struct catalog *catalog, const char *word, struct error *err)
{
	char *glob = text__printf(strpbrk(word, GLOB_SIGNS) ? "%s" : "*%s*", word);
	int ret;

	if (!glob)
		return error__nomem(err);
	ret = catalog->task ? search_task(catalog, glob, err) : search_machine(catalog, glob, err);
	free(glob);
	return ret;
}

static int search_tracepoints(struct catalog *catalog, const char *pattern, struct error *err)
{
	char *glob = text__printf("%s%s", pattern, text__ends_with(pattern, ":") ? "*" : "");
	int ret = glob ? catalog__add_tracepoints(catalog, glob, err) : error__nomem(err);

	free(glob);
	return ret;
}

static int search_respelt(struct catalog *catalog, const char *pattern, struct error *err)
{
	struct section_spec start = {};

	if (section_spec__take_prefix(&start, pattern) && start.prefix &&
	    start.kind != SECTION_SAMPLED)
		return search_section(catalog, &start, err);
	if (strchr(pattern, ':') && !strstr(pattern, "::"))
		return search_tracepoints(catalog, pattern, err);
	return search_word(catalog, pattern, err);
}

static int search(struct catalog *catalog, const char *pattern, struct error *err)
{
	char *ours = section_event__respell(pattern, strlen(pattern));
	int ret = ours ? search_respelt(catalog, ours, err) : error__nomem(err);

	free(ours);
	return ret;
}

int catalog__search(struct catalog *catalog, const char *pattern, struct error *err)
{
	const size_t before = catalog->entries.nr;

	for (size_t kind = 0; kind < ARRAY_SIZE(kind_words); kind++) {
		if (strcmp(pattern, kind_words[kind]) != 0)
			continue;
		if (kind == CATALOG_TRACEPOINT)
			return catalog__add_tracepoints(catalog, "*:*", err);
		catalog__add_counters(catalog, kind, "*");
		return 0;
	}
	if (search(catalog, pattern, err))
		return error__code(err);
	if (catalog->entries.nr > before)
		return 0;
	error__set(err, ENOENT, "nothing matches '%s'", pattern);
	if (catalog->task || strpbrk(pattern, ":/"))
		return error__code(err);
	return error__hint(err, "for a program's functions, give uprobe/FILE or -p PID");
}
