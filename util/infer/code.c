// SPDX-License-Identifier: GPL-2.0-only
#include "util/infer/code.h"

#include <string.h>

#define INSN_SIZE sizeof(struct bpf_insn)

struct place {
	u64 section, offset;
};

static const char *section_name(Elf *elf, Elf_Scn *scn)
{
	GElf_Shdr shdr;
	size_t names;

	if (!gelf_getshdr(scn, &shdr) || elf_getshdrstrndx(elf, &names))
		return "";
	return elf_strptr(elf, names, shdr.sh_name) ?: "";
}

static int add_symbol(struct code *code, const GElf_Sym *sym, const char *name)
{
	Elf_Scn *scn = sym->st_shndx ? elf_getscn(code->elf, sym->st_shndx) : NULL;
	struct code_symbol symbol = { .name = name,
				      .section = sym->st_shndx,
				      .offset = sym->st_value,
				      .size = sym->st_size };
	const Elf_Data *data;

	if (!scn || !name)
		return 0;
	if (GELF_ST_TYPE(sym->st_info) == STT_OBJECT)
		return vec__append(&code->data, symbol);
	data = GELF_ST_TYPE(sym->st_info) == STT_FUNC ? elf_getdata(scn, NULL) : NULL;
	if (!data || !data->d_buf || symbol.offset > data->d_size ||
	    symbol.size > data->d_size - symbol.offset ||
	    ((uintptr_t)data->d_buf + symbol.offset) % __alignof__(struct bpf_insn))
		return 0;
	symbol.insns = (const struct bpf_insn *)((const char *)data->d_buf + symbol.offset);
	symbol.is_program = strcmp(section_name(code->elf, scn), ".text") != 0;
	return vec__append(&code->functions, symbol);
}

static int add_symbols(struct code *code, Elf_Scn *scn, const GElf_Shdr *shdr)
{
	Elf_Data *data = elf_getdata(scn, NULL);
	GElf_Sym sym;

	for (int i = 1; gelf_getsym(data, i, &sym); i++) {
		if (add_symbol(code, &sym, elf_strptr(code->elf, shdr->sh_link, sym.st_name)))
			return -ENOMEM;
	}
	return 0;
}

static int add_relocations(struct code *code, Elf_Scn *scn, const GElf_Shdr *shdr)
{
	Elf_Data *data = elf_getdata(scn, NULL);
	Elf_Data *symbols = elf_getdata(elf_getscn(code->elf, shdr->sh_link), NULL);
	GElf_Shdr target;
	GElf_Rel rel;
	GElf_Sym sym;

	if (!gelf_getshdr(elf_getscn(code->elf, shdr->sh_info), &target) ||
	    !(target.sh_flags & SHF_EXECINSTR))
		return 0;
	for (int i = 0;
	     gelf_getrel(data, i, &rel) && gelf_getsym(symbols, GELF_R_SYM(rel.r_info), &sym);
	     i++) {
		const struct place from = { shdr->sh_info, rel.r_offset };
		struct place *to = hash_map__findnew(&code->relocations, &from, sizeof(from),
						     sizeof(*to), NULL);

		if (!to)
			return -ENOMEM;
		*to = (struct place){ sym.st_shndx, sym.st_value };
	}
	return 0;
}

int code__read(struct code *code, Elf *elf)
{
	GElf_Shdr shdr;
	int ret = 0;

	*code = (struct code){ .elf = elf };
	for (Elf_Scn *scn = NULL;
	     !ret && (scn = elf_nextscn(elf, scn)) && gelf_getshdr(scn, &shdr);) {
		if (shdr.sh_type == SHT_SYMTAB)
			ret = add_symbols(code, scn, &shdr);
		else if (shdr.sh_type == SHT_REL)
			ret = add_relocations(code, scn, &shdr);
	}
	return ret;
}

void code__exit(struct code *code)
{
	vec__exit(&code->functions);
	vec__exit(&code->data);
	hash_map__exit(&code->relocations);
}

static struct place place_of(const struct code_symbol *function, u32 pc)
{
	return (struct place){ function->section, function->offset + pc * INSN_SIZE };
}

const struct code_symbol *code__callee(const struct code *code, const struct code_symbol *function,
				       u32 pc)
{
	const struct place call = place_of(function, pc);
	const struct place *base = hash_map__find(&code->relocations, &call, sizeof(call)) ?: &call;
	const u64 offset = base->offset + ((s64)function->insns[pc].imm + 1) * INSN_SIZE;

	vec__for_each(callee, &code->functions) {
		if (callee->section == base->section && callee->offset == offset)
			return callee;
	}
	return NULL;
}

const struct code_symbol *code__loaded(const struct code *code, const struct code_symbol *function,
				       u32 pc, s64 *offset)
{
	const struct place load = place_of(function, pc);
	const struct place *base = hash_map__find(&code->relocations, &load, sizeof(load));

	if (!base)
		return NULL;
	vec__for_each(symbol, &code->data) {
		*offset = base->offset + function->insns[pc].imm - symbol->offset;
		if (symbol->section == base->section && (u64)*offset < symbol->size)
			return symbol;
	}
	return NULL;
}
