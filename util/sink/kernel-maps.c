// SPDX-License-Identifier: GPL-2.0-only
#include "util/sink/kernel-maps.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "util/annex/symbols.h"
#include "util/base/file.h"
#include "util/base/log.h"
#include "util/sym/kallsyms.h"
#include "util/sym/modules.h"
#include "util/sys/arch.h"
#include "util/sys/privilege.h"

#define UEVENT_COUNT "/sys/kernel/uevent_seqnum"

struct text_search {
	const char *start_symbol;
	u64 start, size;
};

/* Returns the size of the kernel's text, or 0 if /proc/iomem lacks or hides it. */
static u64 text_size_from_iomem(void)
{
	u64 first = 0, last = 0;
	struct buf text = {};
	const char *line;

	if (host_arch.iomem_has_text)
		file__read(&text, "/proc/iomem");
	line = strstr(buf__text(&text), " : Kernel code\n");
	while (line && line > text.data && line[-1] != '\n')
		line--;
	if (!line || sscanf(line, " %" SCNx64 "-%" SCNx64, &first, &last) != 2)
		last = 0;
	buf__exit(&text);
	return last ? last - first + 1 : 0;
}

/* _text is near the start of kallsyms, but reaching _etext takes 0.1 s, so stop when possible. */
static int find_text(const struct kallsym *sym, void *arg)
{
	struct text_search *search = arg;

	if (strcmp(sym->name, "_text") == 0 ||
	    (strcmp(sym->name, "_stext") == 0 && !search->start)) {
		search->start_symbol = sym->name[1] == 't' ? "_text" : "_stext";
		search->start = sym->addr;
		return !sym->addr;
	}
	if (search->start && strcmp(sym->name, "_etext") == 0)
		search->size = sym->addr - search->start;
	return search->start && search->size && sym->addr > search->start;
}

static void add_map(const struct synthesizer *to, const char *name, const struct build_id *id,
		    u64 start, u64 len, u64 pgoff)
{
	const struct perf_record_mmap2 map = {
		.header.misc = PERF_RECORD_MISC_KERNEL,
		.pid = -1,
		.start = start,
		.len = len,
		.pgoff = pgoff,
		.prot = PROT_READ | PROT_EXEC,
	};

	synthesize__mmap(to, &map, name, id, NULL);
}

static int compare_address(const void *ip, const void *module)
{
	const struct module_map *map = module;

	return (*(const u64 *)ip >= map->end) - (*(const u64 *)ip < map->start);
}

static struct module_map *find_module(const struct kernel_maps *maps, u64 ip)
{
	return maps->modules.nr ? bsearch(&ip, maps->modules.items, maps->modules.nr,
					  sizeof(struct module_map), compare_address) :
				  NULL;
}

/* Adds @module to @maps, and writes its MMAP record unless @before already has the module. */
static int add_module(struct kernel_maps *maps, const struct kernel_maps *before,
		      struct binaries *binaries, const struct synthesizer *to,
		      const struct kernel_module *module)
{
	struct module_map map = { .start = module->start, .end = module->start + module->size };
	const struct module_map *known = find_module(before, module->start);
	const char *name = module->path ?: map.name;
	struct build_id id;

	snprintf(map.name, sizeof(map.name), "[%s]", module->name);
	module__build_id(module->name, &id);
	if (known && known->start == map.start && strcmp(known->name, map.name) == 0 &&
	    build_id__equal(&known->binary->id, &id)) {
		map.binary = known->binary;
		return vec__append(&maps->modules, map);
	}
	map.is_new = true;
	add_map(to, name, &id, module->start, module->size, 0);
	map.binary = binaries__note_module(binaries, name, &id);
	return map.binary ? vec__append(&maps->modules, map) : -ENOMEM;
}

static int list_modules(struct kernel_maps *maps, struct binaries *binaries,
			const struct synthesizer *to)
{
	struct kernel_maps before = { .modules = maps->modules };
	modules_t modules = {};
	int ret;

	file__read_number(&maps->uevents, UEVENT_COUNT);
	memset(&maps->modules, 0, sizeof(maps->modules));
	ret = modules__read(&modules);
	vec__for_each(module, &modules)
		ret = ret ?: add_module(maps, &before, binaries, to, module);
	modules__exit(&modules);
	vec__exit(&before.modules);
	return ret;
}

bool kernel_maps__are_needed(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (!evsel->attr.exclude_kernel)
			return true;
	}
	return false;
}

int kernel_maps__synthesize(struct kernel_maps *maps, struct binaries *binaries,
			    const struct synthesizer *to, struct error *err)
{
	struct text_search text = { .size = text_size_from_iomem() };
	int ret = kallsyms__for_each(PROC_KALLSYMS, find_text, &text);
	struct build_id id;
	char name[32];

	if (ret < 0 && ret != -ENOENT && ret != -EACCES)
		return error__sys(err, -ret, "cannot read " PROC_KALLSYMS);
	if (!text.start || !text.size) {
		error__set(
			err, EPERM,
			"the kernel's addresses are hidden, so its functions will have no names");
		privilege__explain(err, PRIVILEGE_KERNEL_ADDRESSES);
		pr_warning("%s", err->message);
		pr_hint("%s", err->hint);
		return 0;
	}
	maps->start = text.start;
	maps->end = text.start + text.size;
	/* The symbol in the name, and its address in pgoff, let readers undo KASLR. */
	snprintf(name, sizeof(name), KERNEL_DSO_NAME "%s", text.start_symbol);
	build_id__of_running_kernel(&id);
	add_map(to, name, &id, text.start, text.size, text.start);

	maps->has_modules = !access("/proc/modules", F_OK);
	ret = list_modules(maps, binaries, to);
	return ret ? error__sys(err, -ret, "cannot list the kernel's modules") : 0;
}

void kernel_maps__note_ips(struct kernel_maps *maps, const u64 *ips, u64 nr)
{
	for (u64 i = 0; i < nr && ips[i] != PERF_CONTEXT_USER; i++) {
		const struct module_map *map;

		if ((ips[i] >= maps->start && ips[i] < maps->end) ||
		    ips[i] >= (u64)PERF_CONTEXT_MAX)
			continue;
		maps->strayed = true;
		map = find_module(maps, ips[i]);
		if (map)
			map->binary->needed = true;
	}
}

static int note_module_symbol(const struct kallsym *sym, void *maps)
{
	struct module_map *map = sym->module ? find_module(maps, sym->addr) : NULL;

	if (!map || !map->is_new || sym->name[0] == '$' ||
	    strncmp(map->name + 1, sym->module, strlen(sym->module)) != 0)
		return 0;
	if (!map->symbols.len)
		stored_symbols__start(&map->symbols, map->name, map->start);
	stored_symbols__add(&map->symbols,
			    &(struct jit_symbol){ .start = sym->addr, .name = sym->name });
	return 0;
}

/*
 * Saves new modules' symbols now. The cached kallsyms may predate them, and they may be unloaded.
 */
static void keep_new_symbols(struct kernel_maps *maps)
{
	bool any = false;

	vec__for_each(map, &maps->modules) {
		any |= map->is_new;
		map->binary->needed |= map->is_new;
	}
	if (any)
		kallsyms__for_each(PROC_KALLSYMS, note_module_symbol, maps);
	vec__for_each(map, &maps->modules) {
		if (map->symbols.len)
			annex__add(&maps->late_symbols, ANNEX_SYMBOLS, &map->symbols);
		buf__exit(&map->symbols);
	}
}

bool kernel_maps__add_new(struct kernel_maps *maps, struct binaries *binaries,
			  const struct synthesizer *to)
{
	long long uevents;

	if (!maps->has_modules || file__read_number(&uevents, UEVENT_COUNT) ||
	    uevents == maps->uevents)
		return false;
	binaries->failed |= list_modules(maps, binaries, to) == -ENOMEM;
	return true;
}

void kernel_maps__update(struct kernel_maps *maps, struct binaries *binaries,
			 const struct synthesizer *to)
{
	if (maps->strayed && kernel_maps__add_new(maps, binaries, to))
		keep_new_symbols(maps);
	maps->strayed = false;
}

void kernel_maps__exit(struct kernel_maps *maps)
{
	vec__exit(&maps->modules);
	buf__exit(&maps->late_symbols);
}
