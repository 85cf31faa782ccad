// SPDX-License-Identifier: GPL-2.0-only
#include "util/image/data-symbols.h"

#include <string.h>

static int add_symbol(const struct elf_symbol *symbol, void *arg)
{
	struct data_symbols *symbols = arg;
	int type = GELF_ST_TYPE(symbol->sym.st_info);
	struct data_symbol *known;
	bool added;

	if (type != STT_OBJECT && type != STT_TLS && type != STT_NOTYPE)
		return 0;
	known = hash_map__findnew(&symbols->by_name, symbol->name, strcspn(symbol->name, "@"),
				  sizeof(*known), &added);
	if (!known)
		return -ENOMEM;
	known->ambiguous |= !added && known->value != symbol->sym.st_value;
	known->value = symbol->sym.st_value;
	return 0;
}

const struct data_symbol *data_symbols__find(struct data_symbols *symbols, const char *name)
{
	struct user_image *binary = symbols->binary;

	if (!symbols->read) {
		symbols->read = true;
		symbols->failed =
			elf_file__for_each_symbol(&binary->file, SHT_DYNSYM, add_symbol, symbols) ||
			elf_file__for_each_symbol(&binary->file, SHT_SYMTAB, add_symbol, symbols) ||
			user_image__for_each_stripped_symbol(binary, add_symbol, symbols);
	}
	return hash_map__find(&symbols->by_name, name, strlen(name));
}

s64 data_symbols__tls_start(const struct data_symbols *symbols)
{
	const struct elf_file *file = &symbols->binary->file;
	GElf_Phdr phdr;

	for (int i = 0; elf_file__is_program(file) && gelf_getphdr(file->elf, i, &phdr); i++) {
		/*
		 * The TLS block ends at the thread pointer, and is padded so that its start is
		 * aligned.
		 */
		if (phdr.p_type == PT_TLS)
			return -(phdr.p_memsz +
				 -(phdr.p_vaddr + phdr.p_memsz) % (phdr.p_align ?: 1));
	}
	return 0;
}

void data_symbols__exit(struct data_symbols *symbols)
{
	hash_map__exit(&symbols->by_name);
}
