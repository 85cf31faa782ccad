// SPDX-License-Identifier: GPL-2.0-only
#include "util/sym/die.h"

#include <stdlib.h>
#include <string.h>

#include "util/base/buf.h"

/* The most references to follow, since damaged DWARF may have a cycle. */
#define HOPS_MAX 16

u64 die__number(Dwarf_Die *die, unsigned int attribute, u64 otherwise)
{
	Dwarf_Attribute attr;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr_integrate(die, attribute, &attr), &value) ? otherwise :
										      value;
}

bool die__follow(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *target)
{
	Dwarf_Attribute attr;

	return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &attr), target);
}

bool die__is_named(Dwarf_Die *die, const char *name)
{
	const char *own = dwarf_diename(die);

	return own && strcmp(own, name) == 0;
}

static Dwarf_Die follow_all(Dwarf_Die die, unsigned int attribute)
{
	Dwarf_Attribute attr;
	Dwarf_Die next;

	for (int i = 0;
	     i < HOPS_MAX && dwarf_formref_die(dwarf_attr(&die, attribute, &attr), &next); i++)
		die = next;
	return die;
}

Dwarf_Die die__origin(Dwarf_Die *die)
{
	return follow_all(*die, DW_AT_abstract_origin);
}

const char *die__linkage_name(Dwarf_Die *die)
{
	Dwarf_Attribute attr;

	return dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attr) ?:
					dwarf_attr_integrate(die, DW_AT_MIPS_linkage_name, &attr));
}

/* dwarf_decl_file() treats file 0 as no file, but in DWARF 5 it is the unit's main source file. */
const char *die__source_file(Dwarf_Die *die)
{
	Dwarf_Attribute attr;
	Dwarf_Files *files;
	Dwarf_Word index;
	Dwarf_Die unit;

	if (dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &attr), &index) ||
	    !dwarf_cu_die(attr.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
	    dwarf_getsrcfiles(&unit, &files, NULL))
		return NULL;
	return dwarf_filesrc(files, index, NULL, NULL);
}

char *die__qualified_name(Dwarf_Die *die)
{
	Dwarf_Die declaration = follow_all(die__origin(die), DW_AT_specification), *scopes = NULL;
	struct buf name = {};

	/* Skip the last scope, which is the compilation unit. */
	for (int i = dwarf_getscopes_die(&declaration, &scopes) - 2; i >= 0; i--) {
		if (dwarf_diename(&scopes[i]))
			buf__printf(&name, "%s%s", name.len ? "::" : "", dwarf_diename(&scopes[i]));
	}
	free(scopes);
	return name.data;
}

static int language(Dwarf_Die *die)
{
	Dwarf_Die origin = die__origin(die), unit;

	return dwarf_diecu(&origin, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
}

/* 0x2c is C17. Below, 0x2a is C++17 and 0x2b is C++20. Not every dwarf.h has names for them. */
bool die__is_c(Dwarf_Die *die)
{
	int lang = language(die);

	return lang == DW_LANG_C || lang == DW_LANG_C89 || lang == DW_LANG_C99 ||
	       lang == DW_LANG_C11 || lang == 0x2c;
}

bool die__is_cxx(Dwarf_Die *die)
{
	int lang = language(die);

	return lang == DW_LANG_C_plus_plus || lang == DW_LANG_C_plus_plus_03 ||
	       lang == DW_LANG_C_plus_plus_11 || lang == DW_LANG_C_plus_plus_14 || lang == 0x2a ||
	       lang == 0x2b;
}
