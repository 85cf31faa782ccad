// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/mapped-cfi.h"

#include "util/base/file.h"

struct dso_table {
	struct elf_file file;
	struct cfi_table table;
	struct dso *dso;
	bool dwarf_sought;
	const struct source *source; /* NULL unless it has a .debug_frame */
};

static Dwarf *find_dwarf(void *arg)
{
	struct dso_table *own = arg;

	if (!own->dwarf_sought && dso__has_debug_frame(own->dso))
		own->source = dso__source(own->dso);
	own->dwarf_sought = true;
	return own->source ? own->source->dwarf : NULL;
}

static int read_table(struct dso_table *own, const struct unwind_arch *arch, struct dso *dso)
{
	int ret;

	if (!dso__open(dso, &own->file))
		return 0;
	own->dso = dso;
	ret = cfi_table__init(&own->table, arch, &own->file,
			      dso->conf->eh_frame_only ? NULL : find_dwarf, own);
	own->table.is_python = dso->is_python;
	/* Close the fd: a system-wide recording can have more files than RLIMIT_NOFILE allows. */
	elf_cntl(own->file.elf, ELF_C_FDDONE);
	file__close(&own->file.fd);
	return ret;
}

static const struct cfi_rule *find_any_rule(struct mapped_cfi *cfi, u64 ip)
{
	const struct map *map = maps__find(cfi->maps, ip);
	struct dso_table *own;
	bool added;

	if (!map)
		return &cfi_unmapped;
	if (map->dso->kind != DSO_FILE && map->dso->kind != DSO_VDSO)
		return strcmp(map->dso->path, UPROBES_NAME) == 0 ? &cfi_uprobes_page : &cfi_missing;
	own = hash_map__findnew(&cfi->tables, &map->dso->index, sizeof(map->dso->index),
				sizeof(*own), &added);
	if (!own || (added && read_table(own, cfi->unwinder.arch, map->dso)))
		return NULL;
	return own->table.arch ? cfi_table__find(&own->table, map__offset(map, ip)) : &cfi_missing;
}

static const struct cfi_rule *find_rule(const struct code_space *space, u64 ip)
{
	struct mapped_cfi *cfi = container_of(space, struct mapped_cfi, space);
	const struct cfi_rule *rule = find_any_rule(cfi, ip);

	if (cfi->only_exact && rule && (rule->kind == CFI_MISSING || rule->kind == CFI_UNMAPPED))
		return NULL;
	return rule;
}

const struct code_space *mapped_cfi__space(struct mapped_cfi *cfi, const struct maps *maps)
{
	cfi->maps = maps;
	cfi->space = (struct code_space){ maps->version, find_rule };
	return &cfi->space;
}

void mapped_cfi__exit(struct mapped_cfi *cfi)
{
	hash_map__for_each(struct dso_table, own, &cfi->tables) {
		cfi_table__exit(&own->table);
		if (own->table.arch)
			elf_end(own->file.elf);
	}
	hash_map__exit(&cfi->tables);
}
