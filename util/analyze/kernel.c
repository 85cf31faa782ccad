// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/kernel.h"

#include <string.h>
#include <unistd.h>

#include "util/annex/symbols.h"
#include "util/base/log.h"
#include "util/names/preload.h"
#include "util/sym/debug-file.h"
#include "util/sym/kallsyms.h"

/* The smallest page size. Modules start on a page boundary. */
#define PAGE (4 * KiB)

struct load {
	struct kernel *kernel;
	u64 anchor; /* the anchor symbol's address in the kallsyms being loaded */
};

int kernel__check_conf(const struct symbol_conf *conf, struct error *err)
{
	if (conf->kallsyms && access(conf->kallsyms, R_OK))
		return error__sys(err, errno, "cannot read %s", conf->kallsyms);
	return 0;
}

static int add_kallsym(const struct kallsym *sym, void *arg)
{
	struct load *load = arg;
	struct kernel *kernel = load->kernel;
	struct symtab *symtab = &kernel->text.dso->symtab;
	const bool live = kernel->text.dso->conf->live && !kernel->anchor_name;

	if (!load->anchor && kernel->anchor_name && strcmp(sym->name, kernel->anchor_name) == 0)
		load->anchor = sym->addr;
	if (!sym->addr || sym->name[0] == '$' ||
	    !(kallsym__is_function(sym) || strchr("dDbB", sym->type)))
		return 0;
	/*
	 * A live machine has no maps for modules and BPF programs. Their addresses are still
	 * current, so their symbols go into the kernel's own table.
	 */
	if (sym->module && !live)
		symtab = hash_map__findnew(&kernel->modules, sym->module, strlen(sym->module),
					   sizeof(*symtab), NULL);
	if (!symtab)
		return -ENOMEM;
	return symtab__add(symtab, (struct symbol){ .start = sym->addr,
						    .name = sym->name,
						    .reach = live ? MiB : UINT32_MAX });
}

static void forget_modules(struct kernel *kernel)
{
	hash_map__for_each(struct symtab, symtab, &kernel->modules)
		symtab__exit(symtab);
	hash_map__exit(&kernel->modules);
}

/* This and load_vmlinux() return 1 if they found symbols, 0 if not, or -ENOMEM. */
static int load_kallsyms(struct kernel *kernel, const char *path)
{
	struct dso *dso = kernel->text.dso;
	struct load load = { .kernel = kernel };
	int ret = path ? kallsyms__for_each(path, add_kallsym, &load) : -ENOENT;

	if (ret || !dso->symtab.symbols.nr) {
		symtab__exit(&dso->symtab);
		forget_modules(kernel);
		return ret == -ENOMEM ? ret : 0;
	}
	dso->bias = load.anchor && kernel->anchor ? load.anchor - kernel->anchor : 0;
	return 1;
}

static int load_vmlinux(struct kernel *kernel)
{
	struct dso *dso = kernel->text.dso;
	struct elf_file file;
	u64 linked;
	int ret = 0;

	if (!kernel->anchor ||
	    !(debug_file__open_by_build_id(&file, &dso->build_id, dso->conf->symfs) ||
	      debug_file__open_cached(&file, &dso->build_id, "elf") ||
	      (!dso->conf->live &&
	       debug_file__download(&file, DEBUGINFOD_DEBUG_FILE, &dso->build_id, "the kernel"))))
		return 0;
	if (elf_file__symbol_value(&file, kernel->anchor_name, &linked)) {
		dso->bias = linked - kernel->anchor;
		ret = symtab__add_elf(&dso->symtab, &file, SHT_SYMTAB) ?: 1;
	}
	elf_file__close(&file);
	return ret;
}

/*
 * At the anchor symbol, returns 1 if its address differs from the recorded one, and 2 if it is the
 * same or hidden.
 */
static int compare_anchor(const struct kallsym *sym, void *arg)
{
	const struct kernel *kernel = arg;

	if (strcmp(sym->name, kernel->anchor_name) != 0)
		return 0;
	return sym->addr && sym->addr != kernel->anchor ? 1 : 2;
}

/* Whether the running kernel is the recorded one: by build ID, else by release, else by anchor. */
static bool is_running(struct kernel *kernel)
{
	const struct dso *dso = kernel->text.dso;
	struct build_id running;

	if (dso->build_id.size && build_id__of_running_kernel(&running))
		return build_id__matches(&dso->build_id, &running);
	if (dso->conf->release != RELEASE_UNKNOWN)
		return dso->conf->release == RELEASE_SAME;
	return kernel->anchor && kallsyms__for_each(PROC_KALLSYMS, compare_anchor, kernel) == 2;
}

static int find_symbols(struct kernel *kernel)
{
	const struct dso *dso = kernel->text.dso;
	char *cached = debug_file__cache_path(&dso->build_id, "kallsyms");
	const char *live = is_running(kernel) ? PROC_KALLSYMS : NULL;
	int ret = load_kallsyms(kernel, cached);

	free(cached);
	return ret ?: load_kallsyms(kernel, live) ?: load_vmlinux(kernel);
}

static int load_kernel(struct kernel *kernel)
{
	struct dso *dso = kernel->text.dso;
	const char *given = dso->conf->kallsyms;
	int ret;

	preload__start(dso->conf->preload);
	ret = given ? load_kallsyms(kernel, given) : find_symbols(kernel);
	dso->loaded = true;
	symtab__sort(&dso->symtab);
	if (ret)
		return min(ret, 0);
	dso->lack = DSO_LACKS_FILE;
	if (given)
		pr_warning("no kernel symbols: %s holds no addresses", given);
	else if (is_running(kernel))
		pr_warning(
			"no kernel symbols: kernel.kptr_restrict or perf_event_paranoid hides them");
	else
		pr_warning(
			"no kernel symbols: the recording is not known to be of this kernel; give --kallsyms");
	return 0;
}

/* Returns a module's symbols from kallsyms, but only if it is at the recorded address there. */
static struct symtab *module_symbols(const struct kernel *kernel, const struct map *map)
{
	const char *name = map->dso->short_name;
	struct symtab *symtab = hash_map__find(&kernel->modules, name + 1, strlen(name) - 2);
	bool at_start = false;

	if (!symtab)
		return NULL;
	vec__for_each(symbol, &symtab->symbols) {
		at_start |= symbol->start - map->start < PAGE;
		/* A symbol just below the map means that the module starts at a lower address. */
		if (symbol->start < map->start && map->start - symbol->start <= PAGE)
			return NULL;
	}
	return at_start ? symtab : NULL;
}

static int add_module_kallsym(const struct kallsym *sym, void *arg)
{
	return sym->module ? add_kallsym(sym, arg) : 0;
}

static int add_stored_symbol(const struct jit_symbol *symbol, void *symtab)
{
	return symtab__add(symtab, (struct symbol){ .start = symbol->start,
						    .name = symbol->name,
						    .reach = UINT32_MAX });
}

static int load_module(struct kernel *kernel, const struct map *map)
{
	struct dso *dso = map->dso;
	struct symtab *symtab;
	int ret;

	if (dso->conf->packed)
		return dso__load(dso);
	dso->loaded = true;
	dso->bias = dso->base;
	ret = stored_symbols__for_each(dso->conf->stored, dso->short_name, dso->base,
				       add_stored_symbol, &dso->symtab);
	symtab__sort(&dso->symtab);
	if (ret)
		return min(ret, 0);
	symtab = module_symbols(kernel, map);
	/* The kallsyms in the build-ID cache may be from before the module was loaded. */
	if (!symtab && !kernel->live_modules && !dso->conf->kallsyms && is_running(kernel)) {
		kernel->live_modules = !dso->conf->live;
		forget_modules(kernel);
		if (kallsyms__for_each(PROC_KALLSYMS, add_module_kallsym,
				       &(struct load){ .kernel = kernel }) == -ENOMEM)
			return -ENOMEM;
		symtab = module_symbols(kernel, map);
	}
	if (!symtab) {
		dso->lack = DSO_LACKS_FILE;
		if (kernel->text.dso->symtab.symbols.nr)
			pr_warning(
				"no symbols for %s: kallsyms does not have it where it was recorded",
				dso->short_name);
		return 0;
	}
	dso->symtab = *symtab;
	*symtab = (struct symtab){};
	symtab__sort(&dso->symtab);
	return 0;
}

int kernel__find_map(struct kernel *kernel, u64 ip, const struct map **map)
{
	const struct map *text = &kernel->text;
	struct dso_symbol symbol;

	*map = maps__find(&kernel->maps, ip);
	if (*map && (*map)->dso->loaded)
		return 0;
	if (!text->dso->loaded &&
	    (text->dso->conf->packed ? dso__load(text->dso) : load_kernel(kernel)))
		return -ENOMEM;
	if (*map)
		return load_module(kernel, *map);
	if (ip < text->start || ip >= text->end) {
		if (dso__find_symbol(text->dso, ip, &symbol))
			return -ENOMEM;
		if (!symbol.name)
			return 0;
	}
	*map = text;
	return 0;
}

void kernel__exit(struct kernel *kernel)
{
	forget_modules(kernel);
	maps__exit(&kernel->maps);
}
