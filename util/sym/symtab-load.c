// SPDX-License-Identifier: GPL-2.0-only
/* Fills a symbol table from an ELF file's own tables, or from a JIT's list. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/sym/debug-file.h"
#include "util/sym/symtab.h"

struct elf_load {
	struct symtab *symtab;
	const struct elf_file *file;
};

static bool names_something(const struct elf_symbol *symbol, const GElf_Shdr *section)
{
	int visibility = GELF_ST_VISIBILITY(symbol->sym.st_other);

	switch (GELF_ST_TYPE(symbol->sym.st_info)) {
	case STT_FUNC:
	case STT_GNU_IFUNC:
	case STT_OBJECT:
		return section->sh_flags & SHF_ALLOC;
	case STT_NOTYPE:
		/* A label in assembly. Arm's $x and $d only tell code from data. */
		return (section->sh_flags & SHF_EXECINSTR) && symbol->name[0] != '$' &&
		       visibility != STV_HIDDEN && visibility != STV_INTERNAL;
	default:
		return false;
	}
}

static int add_elf_symbol(const struct elf_symbol *symbol, void *arg)
{
	const struct elf_load *load = arg;
	const GElf_Sym *sym = &symbol->sym;
	u64 start = sym->st_value;
	GElf_Shdr section;

	if (sym->st_shndx >= SHN_LORESERVE ||
	    !gelf_getshdr(elf_getscn(load->file->elf, sym->st_shndx), &section) ||
	    !names_something(symbol, &section))
		return 0;
	/* The lowest bit marks Thumb code. */
	if (load->file->ehdr.e_machine == EM_ARM && GELF_ST_TYPE(sym->st_info) == STT_FUNC)
		start &= ~1ULL;
	return symtab__add(load->symtab,
			   (struct symbol){
				   .start = start,
				   .size = sym->st_size,
				   .name = symbol->name,
				   .reach = min_t(u64, (section.sh_addr + section.sh_size - start),
						  UINT32_MAX),
				   .binding = GELF_ST_BIND(sym->st_info),
			   });
}

int symtab__add_elf(struct symtab *symtab, const struct elf_file *file, u32 table)
{
	struct elf_load load = { symtab, file };

	return elf_file__for_each_symbol(file, table, add_elf_symbol, &load);
}

/* Each line is START SIZE NAME, with the numbers in hex. */
int symtab__add_jit_map(struct symtab *symtab, const char *path)
{
	int fd = file__open_regular(path), ret = 0;
	FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
	char *line = NULL;
	size_t size = 0;

	if (!file) {
		file__close(&fd);
		return 0;
	}
	symtab->newest_wins = true;
	while (!ret && getline(&line, &size, file) > 0) {
		struct symbol symbol = {};
		char *rest;

		line[strcspn(line, "\r\n")] = '\0';
		symbol.start = strtoull(line, &rest, 16);
		symbol.size = strtoull(rest, &rest, 16);
		symbol.name = rest + strspn(rest, " \t");
		if (symbol.size && *symbol.name)
			ret = symtab__add(symtab, symbol);
	}
	free(line);
	fclose(file);
	return ret;
}

int symtab__add_binary(struct symtab *symtab, const struct elf_file *file, const char *path,
		       const char *root)
{
	int ret = symtab__add_elf(symtab, file, SHT_SYMTAB);
	struct elf_file debug;

	if (!ret && !symtab->symbols.nr && debug_file__open(&debug, file, path, root)) {
		ret = symtab__add_elf(symtab, &debug, SHT_SYMTAB);
		elf_file__close(&debug);
	}
	ret = ret ?: symtab__add_elf(symtab, file, SHT_DYNSYM);
	return ret ?: symtab__add_plt(symtab, file);
}
