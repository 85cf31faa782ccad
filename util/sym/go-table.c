// SPDX-License-Identifier: GPL-2.0-only
/* The layouts are those of pcHeader, functab and _func in Go's runtime/symtab.go. */
#include "util/sym/go-table.h"

#include <string.h>

#define MAGIC_1_2  0xfffffffb
#define MAGIC_1_16 0xfffffffa
#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1

/* The index of the word in the runtime's moduledata that holds the start address of the code. */
#define MODULE_TEXT_WORD 22

struct go_table {
	const Elf_Data *data;
	u64 nr;
	u64 text;	/* the address that the functions' entry points are relative to */
	u64 entry_size; /* the size of an entry point in the index, and of the offset after it */
	/* Offsets in the section: */
	u64 index, functions, names;
};

/* Reads a number of @size bytes at @offset. Returns 0 if that is out of bounds. */
static u64 number_at(const Elf_Data *data, u64 offset, size_t size)
{
	u64 value = 0;

	if (data && data->d_buf && offset <= data->d_size && size <= data->d_size - offset)
		memcpy(&value, (const char *)data->d_buf + offset, size);
	return value;
}

/* Some linkers leave a pointer as 0 in the file, and put its value only in a relocation. */
static u64 pointer_at(const struct elf_file *file, Elf_Scn *section, u64 offset, size_t size)
{
	u64 value = number_at(elf_getdata(section, NULL), offset, size);
	GElf_Shdr own, shdr;
	Elf_Data *relocations;
	GElf_Rela rela;

	if (value || !gelf_getshdr(section, &own))
		return value;
	relocations = elf_getdata(elf_file__section_by_type(file, SHT_RELA, &shdr), NULL);
	for (int i = 0; gelf_getrela(relocations, i, &rela); i++) {
		if (rela.r_offset == own.sh_addr + offset)
			return rela.r_addend;
	}
	return 0;
}

static bool read_header(struct go_table *table, const struct elf_file *file, Elf_Scn *section)
{
	const Elf_Data *data = elf_getdata(section, NULL);
	const size_t word = number_at(data, 7, 1);
	u64 words[8];
	GElf_Shdr shdr;

	if (word != sizeof(u32) && word != sizeof(u64))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		words[i] = number_at(data, 8 + i * word, word);
	*table = (struct go_table){ .data = data, .nr = words[0], .entry_size = word };
	switch (number_at(data, 0, sizeof(u32))) {
	case MAGIC_1_2:
		table->index = 8 + word;
		return true;
	case MAGIC_1_16:
		table->names = words[2];
		table->index = table->functions = words[6];
		return true;
	case MAGIC_1_18:
	case MAGIC_1_20:
		table->names = words[3];
		table->index = table->functions = words[7];
		table->entry_size = sizeof(u32);
		/*
		 * Since Go 1.26 the header omits the start address of Go's code, so read it from
		 * moduledata. With cgo, that address is not the start of .text.
		 */
		table->text =
			pointer_at(file, section, 8 + 2 * word, word) ?:
									pointer_at(file,
										   elf_file__section_by_name(file, ".go.module", &shdr),
										   MODULE_TEXT_WORD * word, word);
		return table->text;
	default:
		return false;
	}
}

static bool read_function(const struct go_table *table, u64 number, struct elf_symbol *symbol)
{
	const Elf_Data *data = table->data;
	const u64 size = table->entry_size, at = table->index + 2 * size * number;
	const u64 entry = number_at(data, at, size), next = number_at(data, at + 2 * size, size);
	const u64 function = table->functions + number_at(data, at + size, size);
	const u64 name = table->names + number_at(data, function + size, sizeof(u32));

	if (next <= entry || number_at(data, function, size) != entry || name >= data->d_size)
		return false;
	symbol->name = (const char *)data->d_buf + name;
	symbol->sym.st_value = table->text + entry;
	symbol->sym.st_size = next - entry;
	return *symbol->name && memchr(symbol->name, '\0', data->d_size - name);
}

int go_table__for_each_function(const struct elf_file *file, elf_symbol_fn fn, void *arg)
{
	struct elf_symbol symbol = { .file = file,
				     .sym.st_info = GELF_ST_INFO(STB_GLOBAL, STT_FUNC) };
	GElf_Shdr shdr;
	Elf_Scn *section = elf_file__section_by_name(file, ".gopclntab", &shdr) ?:
				   elf_file__section_by_name(file, ".data.rel.ro.gopclntab", &shdr);
	Elf_Scn *text = section ? elf_file__section_by_name(file, ".text", &shdr) : NULL;
	struct go_table table;
	int ret = 0;

	if (!text || !read_header(&table, file, section))
		return 0;
	symbol.sym.st_shndx = elf_ndxscn(text);
	table.nr = min(table.nr, (u64)table.data->d_size / (2 * table.entry_size));
	for (u64 i = 0; !ret && i < table.nr; i++) {
		if (read_function(&table, i, &symbol) &&
		    symbol.sym.st_value - shdr.sh_addr < shdr.sh_size)
			ret = fn(&symbol, arg);
	}
	return ret;
}
