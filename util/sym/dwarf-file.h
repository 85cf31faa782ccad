/* SPDX-License-Identifier: GPL-2.0-only */
/* Opens a file's DWARF and walks its units, and says why where some of it cannot be read. */
#ifndef UTIL_SYM_DWARF_FILE_H
#define UTIL_SYM_DWARF_FILE_H

#include <elfutils/libdw.h>

#include "util/base/types.h"

/* Returns NULL unless @elf has DWARF that can be read. @title names it in a warning. */
Dwarf *dwarf_file__open(Elf *elf, const char *title);

struct unit_cursor {
	Dwarf_CU *cu;
	Dwarf_Die die; /* of split DWARF, the one in the .dwo file if that is found */
	bool lacks_split;
};

/* Moves @cursor, which starts as zeroes, to the next unit. */
bool dwarf_file__next_unit(Dwarf *dwarf, struct unit_cursor *cursor);
/* The same, but it opens no .dwo file: @cursor->die is the unit's skeleton. */
bool dwarf_file__next_skeleton(Dwarf *dwarf, struct unit_cursor *cursor);
/* Moves such a cursor to the split part of its unit, if it has one. */
void unit_cursor__enter_split(struct unit_cursor *cursor);
/* For a cursor that @lacks_split. */
void unit_cursor__warn(struct unit_cursor *cursor, const char *title);

#endif
