// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/global-sections.h"

#include "util/base/hash-map.h"
#include "util/base/text.h"
#include "util/btf/btf-type.h"
#include "util/btf/datasec.h"
#include "util/object/elf-image.h"

struct home {
	u32 section, offset;
	bool ambiguous; /* in a linked object, several static variables can share a name */
};

static bool holds_globals(const char *section)
{
	return text__after(section, ".data") || text__after(section, ".bss") ||
	       text__after(section, ".rodata");
}

static const char *section_name(const struct elf_image *elf, u32 index)
{
	return index < elf->sections.nr ?
		       elf_image__string(elf, elf->names, elf->sections.items[index].sh_name) :
		       "";
}

static int read_homes(const struct elf_image *elf, const Elf64_Shdr *symtab, struct hash_map *homes)
{
	for (u64 at = 0; at + sizeof(Elf64_Sym) <= symtab->sh_size; at += sizeof(Elf64_Sym)) {
		struct home *home;
		const char *name;
		Elf64_Sym sym;
		bool added;

		memcpy(&sym, elf->bytes->data + symtab->sh_offset + at, sizeof(sym));
		if (ELF64_ST_TYPE(sym.st_info) != STT_OBJECT ||
		    !holds_globals(section_name(elf, sym.st_shndx)))
			continue;
		name = elf_image__string(elf, symtab->sh_link, sym.st_name);
		home = hash_map__findnew(homes, name, strlen(name), sizeof(*home), &added);
		if (!home)
			return -ENOMEM;
		*home = (struct home){ sym.st_shndx, sym.st_value, !added };
	}
	return 0;
}

/* Lists the misplaced variables of @section in @moves. Adds any missing DATASEC to @btf. */
static int find_moves(const struct elf_image *elf, const struct hash_map *homes, struct btf *btf,
		      u32 section, datasec_moves_t *moves)
{
	for (u32 i = 0; i < btf_vlen(btf__type_by_id(btf, section)); i++) {
		const struct btf_type *type = btf__type_by_id(btf, section);
		struct datasec_move move = { .from = section, .var = btf_var_secinfos(type)[i] };
		const char *name = btf_type__name(btf, btf__type_by_id(btf, move.var.type));
		const struct home *home = hash_map__find(homes, name, strlen(name));
		const char *right = home ? section_name(elf, home->section) : NULL;
		int to;

		if (!home || home->ambiguous || strcmp(right, btf_type__name(btf, type)) == 0)
			continue;
		to = btf__find_by_name_kind(btf, right, BTF_KIND_DATASEC);
		if (to < 0)
			to = btf__add_datasec(btf, right, 0);
		move.to = to;
		move.var.offset = home->offset;
		if (to < 0 || vec__append(moves, move))
			return -ENOMEM;
	}
	return 0;
}

static int correct(struct elf_image *elf, struct btf *btf, struct error *err)
{
	struct hash_map homes = {};
	datasec_moves_t moves = {};
	struct btf *moved = NULL;
	int ret = 0;

	vec__for_each(shdr, &elf->sections) {
		if (!ret && shdr->sh_type == SHT_SYMTAB)
			ret = read_homes(elf, shdr, &homes);
	}
	for (u32 id = 1; !ret && id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (btf_is_datasec(type) && holds_globals(btf_type__name(btf, type)))
			ret = find_moves(elf, &homes, btf, id, &moves);
	}
	if (ret || (moves.nr && !(moved = datasec__move_vars(btf, &moves))))
		ret = error__nomem(err);
	else if (moved)
		ret = elf_image__set_btf(elf, moved, err) ?: elf_image__commit(elf, err);
	btf__free(moved);
	vec__exit(&moves);
	hash_map__exit(&homes);
	return ret;
}

int global_sections__correct(struct buf *image, struct error *err)
{
	struct btf *btf = NULL;
	struct elf_image elf;
	int ret = elf_image__open(&elf, image, err);

	if (!ret) {
		btf = elf_image__btf(&elf, err);
		ret = btf ? correct(&elf, btf, err) : error__code(err);
	}
	btf__free(btf);
	elf_image__close(&elf);
	return ret;
}
