// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/legacy-maps.h"

#include <bpf/btf.h>
#include <linux/bpf.h>
#include <string.h>

#include "util/object/elf-image.h"

/* The fields that every loader's map struct starts with. The oldest structs lack map_flags. */
static const char *const fields[] = { "type", "key_size", "value_size", "max_entries",
				      "map_flags" };

#define NR_FIELDS    (sizeof(fields) / sizeof(*fields))
#define OLD_SIZE_MIN (4 * sizeof(u32))
#define NEW_SIZE     (NR_FIELDS * sizeof(u64))

struct legacy_map {
	u32 symbol; /* index in the symbol table */
	u64 offset; /* offset in the "maps" section */
	u32 values[NR_FIELDS];
	int var; /* ID of the new BTF variable */
};

struct rewrite {
	struct elf_image elf;
	size_t old, symtab; /* section indices of "maps" and of the symbol table */
	VEC(struct legacy_map) maps;
	u64 start; /* offset of the new definitions in .maps */
};

static int damaged(struct error *err, const char *what)
{
	return error__set(err, ENOEXEC, "the object is damaged: %s", what);
}

static bool read_symbol(const struct rewrite *rw, u64 index, Elf64_Sym *sym)
{
	if (index >= rw->elf.sections.items[rw->symtab].sh_size / sizeof(*sym))
		return false;
	memcpy(sym, elf_image__data(&rw->elf, rw->symtab) + index * sizeof(*sym), sizeof(*sym));
	return true;
}

static const char *symbol_name(const struct rewrite *rw, u32 index)
{
	Elf64_Sym sym = {};

	read_symbol(rw, index, &sym);
	return elf_image__string(&rw->elf, rw->elf.sections.items[rw->symtab].sh_link, sym.st_name);
}

static int read_definition(const struct rewrite *rw, struct legacy_map *map, struct error *err)
{
	const u64 room = rw->elf.sections.items[rw->old].sh_size;
	const char *data = elf_image__data(&rw->elf, rw->old);
	Elf64_Sym sym = {};
	u64 size;

	read_symbol(rw, map->symbol, &sym);
	/* Early compilers gave symbols no size. */
	size = sym.st_size ?: room / rw->maps.nr;
	if (map->offset > room || size > room - map->offset)
		return damaged(err, "it lies outside its section");
	if (size < OLD_SIZE_MIN)
		return error__set(
			err, EINVAL,
			"%" PRIu64
			" bytes are too few for type, key_size, value_size and max_entries",
			size);
	memcpy(map->values, data + map->offset, min(size, (u64)sizeof(map->values)));
	for (u64 at = sizeof(map->values); at < size; at++) {
		if (!data[map->offset + at])
			continue;
		error__set(
			err, EINVAL,
			"it sets a field after the flags, whose meaning differs from loader to loader");
		return error__hint(err, "define it in SEC(\".maps\"), where fields have names");
	}
	return 0;
}

static int find_maps(struct rewrite *rw, struct error *err)
{
	Elf64_Sym sym;

	for (size_t i = 1; i < rw->elf.sections.nr && !rw->symtab; i++)
		rw->symtab = rw->elf.sections.items[i].sh_type == SHT_SYMTAB ? i : 0;
	if (!rw->symtab)
		return error__set(err, ENOEXEC, "the object is stripped of its symbols");
	for (u32 i = 1; read_symbol(rw, i, &sym); i++) {
		const struct legacy_map map = { .symbol = i, .offset = sym.st_value };

		if (sym.st_shndx != rw->old || ELF64_ST_TYPE(sym.st_info) == STT_SECTION)
			continue;
		if (rw->maps.nr == LEGACY_MAPS_MAX)
			return error__set(err, E2BIG, "more than %d maps", LEGACY_MAPS_MAX);
		if (!*symbol_name(rw, i))
			return damaged(err, "a map has no name");
		if (vec__append(&rw->maps, map))
			return error__nomem(err);
	}
	vec__for_each(map, &rw->maps) {
		if (read_definition(rw, map, err))
			return error__prefix(err, "map %s", symbol_name(rw, map->symbol));
	}
	return 0;
}

/*
 * Points @rel at the map's own symbol, as libbpf requires. The compiler refers to a static map by
 * the section's symbol and an offset.
 */
static int redirect(const struct rewrite *rw, Elf64_Rel *rel, size_t code, struct error *err)
{
	const u64 size = rw->elf.sections.items[code].sh_size;
	char *data = elf_image__data(&rw->elf, code);
	struct bpf_insn insn;
	Elf64_Sym sym;

	if (!read_symbol(rw, ELF64_R_SYM(rel->r_info), &sym) || sym.st_shndx != rw->old)
		return 0;
	if (size < sizeof(insn) || rel->r_offset > size - sizeof(insn))
		return damaged(err, "a relocation lies outside its section");
	memcpy(&insn, data + rel->r_offset, sizeof(insn));
	vec__for_each(map, &rw->maps) {
		if (map->offset != sym.st_value + insn.imm)
			continue;
		insn.imm = 0;
		memcpy(data + rel->r_offset, &insn, sizeof(insn));
		rel->r_info = ELF64_R_INFO((u64)map->symbol, ELF64_R_TYPE(rel->r_info));
		return 0;
	}
	return error__set(err, EINVAL, "a program refers to the middle of a map's definition");
}

static int redirect_all(const struct rewrite *rw, struct error *err)
{
	const struct elf_image *elf = &rw->elf;

	vec__for_each(shdr, &elf->sections) {
		const Elf64_Shdr *code = shdr->sh_info < elf->sections.nr ?
						 &elf->sections.items[shdr->sh_info] :
						 NULL;
		Elf64_Rel rel;

		if (shdr->sh_type != SHT_REL || !code || code->sh_type != SHT_PROGBITS ||
		    !(code->sh_flags & SHF_EXECINSTR))
			continue;
		for (u64 at = 0; at + sizeof(rel) <= shdr->sh_size; at += sizeof(rel)) {
			char *entry = elf->bytes->data + shdr->sh_offset + at;

			memcpy(&rel, entry, sizeof(rel));
			if (redirect(rw, &rel, shdr->sh_info, err))
				return error__code(err);
			memcpy(entry, &rel, sizeof(rel));
		}
	}
	return 0;
}

/* Moves the maps' symbols to .maps. That section is all zeroes, as the definitions are in BTF. */
static int move_symbols(struct rewrite *rw, struct error *err)
{
	size_t existing = elf_image__find(&rw->elf, ".maps");
	int section;

	rw->start = existing ? round_up(rw->elf.sections.items[existing].sh_size, sizeof(u64)) : 0;
	section = elf_image__put(&rw->elf, ".maps", NULL, rw->start + rw->maps.nr * NEW_SIZE, err);
	if (section < 0)
		return section;
	for (size_t i = 0; i < rw->maps.nr; i++) {
		const u32 index = rw->maps.items[i].symbol;
		Elf64_Sym sym;

		if (!read_symbol(rw, index, &sym))
			return damaged(err, "its sections overlap");
		sym.st_info = ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT);
		sym.st_shndx = section;
		sym.st_value = rw->start + i * NEW_SIZE;
		sym.st_size = NEW_SIZE;
		memcpy(elf_image__data(&rw->elf, rw->symtab) + index * sizeof(sym), &sym,
		       sizeof(sym));
	}
	return 0;
}

/*
 * Adds the BTF for @map, and returns the ID of its variable. Each field is encoded as __uint(FIELD,
 * VALUE) does it: as a pointer to an array of VALUE integers.
 */
static int add_definition(struct btf *btf, const struct legacy_map *map, const char *name,
			  int integer)
{
	int pointers[NR_FIELDS], type, ret = 0;

	for (size_t i = 0; i < NR_FIELDS; i++) {
		type = btf__add_array(btf, integer, integer, map->values[i]);
		pointers[i] = type < 0 ? type : btf__add_ptr(btf, type);
		if (pointers[i] < 0)
			return pointers[i];
	}
	type = btf__add_struct(btf, NULL, NEW_SIZE);
	for (size_t i = 0; type > 0 && !ret && i < NR_FIELDS; i++)
		ret = btf__add_field(btf, fields[i], pointers[i], i * 64, 0);
	return type < 0 ? type : ret ?: btf__add_var(btf, name, BTF_VAR_GLOBAL_ALLOCATED, type);
}

/*
 * Turns the DATASEC called @name into one that nothing uses, since a type cannot be removed from
 * BTF. It gets a size and offsets, because libbpf would otherwise look for its section in the ELF
 * file. Returns its ID, or 0 if there is none.
 */
static int retire_section(struct btf *btf, const char *name)
{
	int id = btf__find_by_name_kind(btf, name, BTF_KIND_DATASEC);
	struct btf_type *t = id > 0 ? (struct btf_type *)btf__type_by_id(btf, id) : NULL;

	if (!t)
		return 0;
	t->name_off += *name == '.';
	t->size = 0;
	for (u32 i = 0; i < btf_vlen(t); i++) {
		btf_var_secinfos(t)[i].offset = t->size;
		t->size += btf_var_secinfos(t)[i].size;
	}
	return id;
}

static int add_definitions(struct rewrite *rw, struct btf *btf)
{
	/* Use one-byte elements, since the kernel rejects an array type larger than 4 GiB. */
	int integer = btf__add_int(btf, "unsigned char", 1, 0), before, ret;

	if (integer < 0)
		return integer;
	vec__for_each(map, &rw->maps) {
		map->var = add_definition(btf, map, symbol_name(rw, map->symbol), integer);
		if (map->var < 0)
			return map->var;
	}
	retire_section(btf, "maps");
	before = retire_section(btf, ".maps");
	/* Leave the size and offsets 0, as a compiler does. libbpf fills them in from the ELF. */
	ret = btf__add_datasec(btf, ".maps", 0);
	for (u32 i = 0; ret >= 0 && before && i < btf_vlen(btf__type_by_id(btf, before)); i++) {
		const struct btf_var_secinfo info =
			btf_var_secinfos(btf__type_by_id(btf, before))[i];

		ret = btf__add_datasec_var_info(btf, info.type, 0, info.size);
	}
	for (size_t i = 0; ret >= 0 && i < rw->maps.nr; i++)
		ret = btf__add_datasec_var_info(btf, rw->maps.items[i].var, 0, NEW_SIZE);
	return min(ret, 0);
}

static int define_maps(struct rewrite *rw, struct error *err)
{
	struct btf *btf = elf_image__btf(&rw->elf, err);
	int ret;

	if (!btf)
		return error__code(err);
	ret = add_definitions(rw, btf);
	if (ret)
		error__sys(err, -ret, "cannot add its maps to its BTF");
	else
		ret = elf_image__set_btf(&rw->elf, btf, err);
	btf__free(btf);
	return ret;
}

static int rewrite(struct rewrite *rw, struct error *err)
{
	if (find_maps(rw, err) || redirect_all(rw, err))
		return error__code(err);
	if (rw->maps.nr && (move_symbols(rw, err) || define_maps(rw, err)))
		return error__code(err);
	/* libbpf ignores a section that has no name and no contents. */
	rw->elf.sections.items[rw->old] = (Elf64_Shdr){ .sh_type = SHT_PROGBITS };
	return elf_image__commit(&rw->elf, err);
}

int legacy_maps__rewrite(struct buf *image, struct error *err)
{
	struct rewrite rw = {};
	int ret = elf_image__open(&rw.elf, image, err);

	rw.old = ret ? 0 : elf_image__find(&rw.elf, "maps");
	if (rw.old)
		ret = rewrite(&rw, err);
	vec__exit(&rw.maps);
	elf_image__close(&rw.elf);
	return ret;
}
