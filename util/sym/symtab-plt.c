// SPDX-License-Identifier: GPL-2.0-only
/*
 * Adds symbols for PLT stubs. Each stub jumps through a GOT slot, and the relocation of that slot
 * names the function. We decode the jump, which works with every linker's layout. Counting stubs
 * would not.
 */
#include <string.h>

#include "util/base/hash-map.h"
#include "util/base/text.h"
#include "util/sym/symtab.h"

/* Returns the GOT slot that the stub at @addr jumps through, or 0 if no stub starts at @addr. */
typedef u64 (*find_slot_fn)(const u8 *code, size_t len, u64 addr);

/* jmp *slot(%rip), perhaps after an endbr64 and a bnd prefix */
static u64 find_slot_x86_64(const u8 *code, size_t len, u64 addr)
{
	size_t at = len >= 4 && memcmp(code, "\xf3\x0f\x1e\xfa", 4) == 0 ? 4 : 0;
	s32 distance;

	at += at < len && code[at] == 0xf2;
	if (at + 6 > len || code[at] != 0xff || code[at + 1] != 0x25)
		return 0;
	memcpy(&distance, code + at + 2, sizeof(distance));
	return addr + at + 6 + distance;
}

/* adrp x16, page; ldr x17, [x16, offset] */
static u64 find_slot_arm64(const u8 *code, size_t len, u64 addr)
{
	u32 insns[2];
	s64 pages;

	if (len < sizeof(insns))
		return 0;
	memcpy(insns, code, sizeof(insns));
	if ((insns[0] & 0x9f00001f) != 0x90000010 || (insns[1] & 0xffc003ff) != 0xf9400211)
		return 0;
	pages = extend_bits((insns[0] >> 5) << 2 | (insns[0] >> 29 & 3), 21, true);
	return (addr & ~0xfffULL) + pages * 4096 + (insns[1] >> 10 & 0xfff) * 8;
}

static const struct plt_arch {
	u16 machine;
	size_t step; /* stubs start at multiples of this */
	find_slot_fn find_slot;
} plt_archs[] = {
	{ EM_X86_64, 8, find_slot_x86_64 },
	{ EM_AARCH64, 4, find_slot_arm64 },
};

struct slot {
	const char *name; /* NULL for an IFUNC that the file itself defines */
	u64 resolver;
};

/* The two architectures have no type number in common. */
static bool fills_got_slot(u32 type)
{
	return type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT ||
	       type == R_X86_64_IRELATIVE || type == R_AARCH64_JUMP_SLOT ||
	       type == R_AARCH64_GLOB_DAT || type == R_AARCH64_IRELATIVE;
}

/* Leaves out the relative relocations that come first, of which a library can have megabytes. */
static Elf_Data *read_relocs(const struct elf_file *file, Elf_Scn *section, const GElf_Shdr *shdr)
{
	const size_t size = gelf_fsize(file->elf, ELF_T_RELA, 1, EV_CURRENT);
	u64 addr, nr;

	if (!elf_file__dynamic(file, DT_RELA, &addr) || addr != shdr->sh_addr ||
	    !elf_file__dynamic(file, DT_RELACOUNT, &nr) || nr >= shdr->sh_size / size)
		return elf_getdata(section, NULL);
	return elf_getdata_rawchunk(file->elf, shdr->sh_offset + nr * size,
				    shdr->sh_size - nr * size, ELF_T_RELA);
}

static int add_slots(struct hash_map *slots, const struct elf_file *file, Elf_Scn *section,
		     const GElf_Shdr *shdr)
{
	Elf *elf = file->elf;
	Elf_Scn *table = elf_getscn(elf, shdr->sh_link);
	Elf_Data *relocs = read_relocs(file, section, shdr), *symbols = elf_getdata(table, NULL);
	GElf_Shdr table_shdr = {};
	GElf_Rela rela;

	gelf_getshdr(table, &table_shdr);
	for (int i = 0; gelf_getrela(relocs, i, &rela); i++) {
		struct slot *slot;
		GElf_Sym sym;

		if (!fills_got_slot(GELF_R_TYPE(rela.r_info)))
			continue;
		slot = hash_map__findnew(slots, &rela.r_offset, sizeof(u64), sizeof(*slot), NULL);
		if (!slot)
			return -ENOMEM;
		slot->resolver = rela.r_addend;
		if (GELF_R_SYM(rela.r_info) && gelf_getsym(symbols, GELF_R_SYM(rela.r_info), &sym))
			slot->name = elf_strptr(elf, table_shdr.sh_link, sym.st_name);
	}
	return 0;
}

static int add_stubs(struct symtab *symtab, const struct plt_arch *arch,
		     const struct hash_map *slots, const Elf_Data *code, u64 addr)
{
	int ret = 0;

	for (size_t at = 0; !ret && code && code->d_buf && at < code->d_size; at += arch->step) {
		size_t left = code->d_size - at;
		u64 target = arch->find_slot((u8 *)code->d_buf + at, left, addr + at);
		const struct slot *slot = hash_map__find(slots, &target, sizeof(target));
		struct symbol stub = { .start = addr + at, .reach = min_t(size_t, left, 16) };
		char *name;

		if (!slot)
			continue;
		/* A stub without a name is named as objdump does. */
		name = slot->name ? text__printf("%s@plt", slot->name) :
				    text__printf("*ABS*+%#" PRIx64 "@plt", slot->resolver);
		stub.name = name;
		ret = name ? symtab__add(symtab, stub) : -ENOMEM;
		free(name);
	}
	return ret;
}

static int add_all(struct symtab *symtab, const struct plt_arch *arch, const struct elf_file *file)
{
	Elf *elf = file->elf;
	struct hash_map slots = {};
	Elf_Scn *section = NULL;
	size_t names = 0;
	GElf_Shdr shdr;
	int ret = 0;

	while (!ret && (section = elf_nextscn(elf, section))) {
		if (gelf_getshdr(section, &shdr) && shdr.sh_type == SHT_RELA &&
		    (shdr.sh_flags & SHF_ALLOC))
			ret = add_slots(&slots, file, section, &shdr);
	}
	elf_getshdrstrndx(elf, &names);
	while (!ret && (section = elf_nextscn(elf, section))) {
		if (gelf_getshdr(section, &shdr) &&
		    text__after(elf_strptr(elf, names, shdr.sh_name) ?: "", ".plt"))
			ret = add_stubs(symtab, arch, &slots, elf_getdata(section, NULL),
					shdr.sh_addr);
	}
	hash_map__exit(&slots);
	return ret;
}

int symtab__add_plt(struct symtab *symtab, const struct elf_file *file)
{
	for (size_t i = 0; i < ARRAY_SIZE(plt_archs); i++) {
		if (plt_archs[i].machine == file->ehdr.e_machine)
			return add_all(symtab, &plt_archs[i], file);
	}
	return 0;
}
