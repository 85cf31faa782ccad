// SPDX-License-Identifier: GPL-2.0-only
#include "util/sym/dwarf-file.h"

#include <dwarf.h>

#include "util/base/log.h"
#include "util/sym/elf-file.h"

/* ELFCOMPRESS_ZSTD. libelf supports it since 0.189, if it was built with zstd. */
#define COMPRESSED_BY_ZSTD 2

/*
 * libdw uses the search table in .eh_frame_hdr only if that section's header comes first, and gold
 * puts it second. Without the table, a lookup parses all functions up to the one it wants, which in
 * a large library takes 0.1 s. So swap the two headers in libelf's copy.
 */
Dwarf_CFI *dwarf_file__eh_frame(Elf *elf)
{
	const struct elf_file file = { .elf = elf };
	GElf_Shdr frames_shdr, table_shdr;
	Elf_Scn *frames = elf_file__section_by_name(&file, ".eh_frame", &frames_shdr);
	Elf_Scn *table = elf_file__section_by_name(&file, ".eh_frame_hdr", &table_shdr);

	if (frames && table && elf_ndxscn(frames) < elf_ndxscn(table) &&
	    gelf_update_shdr(frames, &table_shdr))
		gelf_update_shdr(table, &frames_shdr);
	return dwarf_getcfi_elf(elf);
}

Dwarf *dwarf_file__open(Elf *elf, const char *title)
{
	Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
	GElf_Shdr shdr;
	Elf_Scn *info =
		elf_file__section_by_name(&(struct elf_file){ .elf = elf }, ".debug_info", &shdr);
	GElf_Chdr chdr;

	/* libdw has decompressed the sections that it can, and silently skipped the others. */
	if (!info || !(shdr.sh_flags & SHF_COMPRESSED) || !gelf_getchdr(info, &chdr))
		return dwarf;
	if (chdr.ch_type == COMPRESSED_BY_ZSTD)
		pr_warning("the DWARF of %s is compressed with zstd, which this libdw cannot read",
			   title);
	else if (chdr.ch_type == ELFCOMPRESS_ZLIB)
		pr_warning("the DWARF of %s is compressed with zlib, and damaged", title);
	else
		pr_warning(
			"the DWARF of %s is compressed by method %u, which this libdw cannot read",
			title, chdr.ch_type);
	if (chdr.ch_type == COMPRESSED_BY_ZSTD)
		pr_hint("objcopy --decompress-debug-sections makes it readable");
	dwarf_end(dwarf);
	return NULL;
}

bool dwarf_file__next_skeleton(Dwarf *dwarf, struct unit_cursor *cursor)
{
	cursor->lacks_split = false;
	return !dwarf_get_units(dwarf, cursor->cu, &cursor->cu, NULL, NULL, &cursor->die, NULL);
}

void unit_cursor__enter_split(struct unit_cursor *cursor)
{
	Dwarf_Die split;
	u8 type;

	if (dwarf_cu_info(cursor->cu, NULL, &type, NULL, &split, NULL, NULL, NULL) ||
	    type != DW_UT_skeleton)
		return;
	cursor->lacks_split = !split.addr;
	if (split.addr)
		cursor->die = split;
}

bool dwarf_file__next_unit(Dwarf *dwarf, struct unit_cursor *cursor)
{
	if (!dwarf_file__next_skeleton(dwarf, cursor))
		return false;
	unit_cursor__enter_split(cursor);
	return true;
}

void unit_cursor__warn(struct unit_cursor *cursor, const char *title)
{
	Dwarf_Attribute attr;
	const char *name =
		dwarf_formstring(dwarf_attr(&cursor->die, DW_AT_dwo_name, &attr) ?:
					 dwarf_attr(&cursor->die, DW_AT_GNU_dwo_name, &attr));

	pr_warning("%s has split DWARF, and %s is missing or of another build, "
		   "so some inlined functions and variables are unknown",
		   title, name ?: "a .dwo file");
}
