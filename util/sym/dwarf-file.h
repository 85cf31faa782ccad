/* SPDX-License-Identifier: GPL-2.0-only */
/* Opens a file's DWARF and iterates over its units. Warns when part of it cannot be read. */
#ifndef UTIL_SYM_DWARF_FILE_H
#define UTIL_SYM_DWARF_FILE_H

#include <elfutils/libdw.h>

#include "util/base/types.h"

/* Returns the DWARF of @elf, or NULL if none can be read. @title names the file in warnings. */
Dwarf *dwarf_file__open(Elf *elf, const char *title);

/* Like dwarf_getcfi_elf(). Nothing else may have read the .eh_frame or .eh_frame_hdr of @elf. */
Dwarf_CFI *dwarf_file__eh_frame(Elf *elf);

struct unit_cursor {
	Dwarf_CU *cu;
	Dwarf_Die die; /* for split DWARF, the unit in the .dwo file, if that file is found */
	bool lacks_split;
};

/* Moves @cursor to the next unit, or returns false at the end. Start with a zeroed @cursor. */
bool dwarf_file__next_unit(Dwarf *dwarf, struct unit_cursor *cursor);
/*
 * Like dwarf_file__next_unit(), but opens no .dwo file: for split DWARF, @cursor->die is the
 * skeleton unit.
 */
bool dwarf_file__next_skeleton(Dwarf *dwarf, struct unit_cursor *cursor);
/*
 * Moves @cursor from a skeleton unit to its split unit. Sets @cursor->lacks_split if the .dwo file
 * is not found. Does nothing for other kinds of unit.
 */
void unit_cursor__enter_split(struct unit_cursor *cursor);
/* Warns of the missing .dwo file. Call it when @cursor->lacks_split is set. */
void unit_cursor__warn(struct unit_cursor *cursor, const char *title);

#endif
