// SPDX-License-Identifier: GPL-2.0-only
#include "util/sink/kernel-maps.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/sym/kallsyms.h"
#include "util/sym/modules.h"
#include "util/sys/arch.h"
#include "util/sys/privilege.h"

struct text_search {
	const char *start_symbol;
	u64 start, size;
};

/* 0 where that is not known, or hidden. */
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

/* The start is among the first lines, and the end near the last, which take 0.1 s to reach. */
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

static int add_module(struct kernel_maps *maps, struct binaries *binaries,
		      const struct synthesizer *to, const struct kernel_module *module)
{
	struct module_map map = { module->start, module->start + module->size, NULL };
	char bracketed[MODULE_NAME_SIZE + 2];
	const char *name = module->path ?: bracketed;
	struct build_id id;

	snprintf(bracketed, sizeof(bracketed), "[%s]", module->name);
	module__build_id(module->name, &id);
	add_map(to, name, &id, module->start, module->size, 0);
	map.binary = binaries__note_module(binaries, name, &id);
	return map.binary ? vec__append(&maps->modules, map) : -ENOMEM;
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
	modules_t modules = {};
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
	/* The name and the offset tell readers where that symbol was in this boot. */
	snprintf(name, sizeof(name), KERNEL_DSO_NAME "%s", text.start_symbol);
	build_id__of_running_kernel(&id);
	add_map(to, name, &id, text.start, text.size, text.start);

	ret = modules__read(&modules);
	vec__for_each(module, &modules)
		ret = ret ?: add_module(maps, binaries, to, module);
	modules__exit(&modules);
	return ret ? error__sys(err, -ret, "cannot list the kernel's modules") : 0;
}

static int compare_address(const void *ip, const void *module)
{
	const struct module_map *map = module;

	return (*(const u64 *)ip >= map->end) - (*(const u64 *)ip < map->start);
}

void kernel_maps__note_ips(const struct kernel_maps *maps, const u64 *ips, u64 nr)
{
	for (u64 i = 0; i < nr && ips[i] != PERF_CONTEXT_USER; i++) {
		const struct module_map *map;

		if (ips[i] >= maps->start && ips[i] < maps->end)
			continue;
		map = bsearch(&ips[i], maps->modules.items, maps->modules.nr, sizeof(*map),
			      compare_address);
		if (map)
			map->binary->needed = true;
	}
}

void kernel_maps__exit(struct kernel_maps *maps)
{
	vec__exit(&maps->modules);
}
