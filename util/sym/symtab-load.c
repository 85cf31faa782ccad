// SPDX-License-Identifier: GPL-2.0-only
/* Fills a symbol table from an ELF file. */
#include "util/sym/stripped.h"
#include "util/sym/symtab.h"

static bool names_something(const struct elf_symbol *symbol, const GElf_Shdr *section)
{
	int visibility = GELF_ST_VISIBILITY(symbol->sym.st_other);

	switch (GELF_ST_TYPE(symbol->sym.st_info)) {
	case STT_FUNC:
	case STT_GNU_IFUNC:
	case STT_OBJECT:
		return section->sh_flags & SHF_ALLOC;
	case STT_NOTYPE:
		/*
		 * A label in assembly code. Arm's mapping symbols, $x and $d, only mark code and
		 * data.
		 */
		return (section->sh_flags & SHF_EXECINSTR) && symbol->name[0] != '$' &&
		       visibility != STV_HIDDEN && visibility != STV_INTERNAL;
	default:
		return false;
	}
}

static int add_elf_symbol(const struct elf_symbol *symbol, void *symtab)
{
	const GElf_Sym *sym = &symbol->sym;
	u64 start = sym->st_value;
	GElf_Shdr section;

	if (sym->st_shndx >= SHN_LORESERVE ||
	    !gelf_getshdr(elf_getscn(symbol->file->elf, sym->st_shndx), &section) ||
	    !names_something(symbol, &section))
		return 0;
	/* The lowest bit marks Thumb code. */
	if (symbol->file->ehdr.e_machine == EM_ARM && GELF_ST_TYPE(sym->st_info) == STT_FUNC)
		start &= ~1ULL;
	return symtab__add(symtab,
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
	return elf_file__for_each_symbol(file, table, add_elf_symbol, symtab);
}

int symtab__add_binary(struct symtab *symtab, const struct elf_file *file,
		       const struct elf_file *debug)
{
	int ret = elf_file__is_stripped(file) ?
			  stripped__for_each_symbol(file, debug, add_elf_symbol, symtab) :
			  symtab__add_elf(symtab, file, SHT_SYMTAB);

	ret = ret ?: symtab__add_elf(symtab, file, SHT_DYNSYM);
	return ret ?: symtab__add_plt(symtab, file);
}
