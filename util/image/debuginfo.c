// SPDX-License-Identifier: GPL-2.0-only
#include "util/image/debuginfo.h"

#include <fcntl.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/sym/die.h"
#include "util/sym/dwarf-file.h"

#define NESTING_MAX 512
#define NOT_LOADED  ((Dwarf_Addr)-1)

struct debuginfo *debuginfo__new(Elf *elf, Elf *code, u64 bias, const char *title)
{
	struct debuginfo *info = calloc(1, sizeof(*info));

	if (!info)
		return NULL;
	info->title = title;
	info->dwarf = dwarf_file__open(elf, title);
	info->bias = bias;
	/* libdw also opens a file that has only .debug_frame or .debug_line, so look for a unit. */
	if (!info->dwarf || !dwarf_file__next_skeleton(info->dwarf, &(struct unit_cursor){})) {
		debuginfo__delete(info);
		return NULL;
	}
	info->eh_cfi = code ? dwarf_file__eh_frame(code) : NULL;
	return info;
}

static int give_file(Dwfl_Module *module __maybe_unused, void **userdata,
		     const char *name __maybe_unused, Dwarf_Addr base __maybe_unused,
		     char **path __maybe_unused, Elf **elf __maybe_unused)
{
	return fcntl(*(int *)*userdata, F_DUPFD_CLOEXEC, 0);
}

/* Replaces libdwfl's standard search for debug files, which would query debuginfod servers. */
static int give_no_other_file(Dwfl_Module *module __maybe_unused, void **userdata __maybe_unused,
			      const char *name __maybe_unused, Dwarf_Addr base __maybe_unused,
			      const char *file __maybe_unused, const char *link __maybe_unused,
			      GElf_Word crc __maybe_unused, char **path __maybe_unused)
{
	return -1;
}

/*
 * Gives libdwfl the load address of a module's section. sysfs omits some sections, and still lists
 * the .init sections after they are freed.
 */
static int give_section(Dwfl_Module *module __maybe_unused, void **userdata __maybe_unused,
			const char *name, Dwarf_Addr base __maybe_unused, const char *section,
			GElf_Word index __maybe_unused, const GElf_Shdr *shdr __maybe_unused,
			Dwarf_Addr *addr)
{
	struct buf text = {};

	*addr = NOT_LOADED;
	if (!text__after(section, ".init") &&
	    !file__read(&text, "/sys/module/%s/sections/%s", name, section))
		*addr = strtoull(buf__text(&text), NULL, 16) ?: NOT_LOADED;
	buf__exit(&text);
	return 0;
}

struct debuginfo *debuginfo__new_module(int fd, const char *name, u64 start, u64 size)
{
	static const Dwfl_Callbacks callbacks = {
		.find_elf = give_file,
		.find_debuginfo = give_no_other_file,
		.section_address = give_section,
	};
	struct debuginfo *info = calloc(1, sizeof(*info));
	Dwfl_Module *module;
	Dwarf_Addr bias = 0;
	void **userdata;

	if (!info)
		return NULL;
	info->title = "the module";
	info->dwfl = dwfl_begin(&callbacks);
	module = info->dwfl ? dwfl_report_module(info->dwfl, name, start, start + size) : NULL;
	if (module && dwfl_report_end(info->dwfl, NULL, NULL) == 0) {
		dwfl_module_info(module, &userdata, NULL, NULL, NULL, NULL, NULL, NULL);
		*userdata = &fd;
		info->dwarf = dwfl_module_getdwarf(module, &bias);
		*userdata = NULL;
	}
	info->bias = bias;
	if (info->dwarf)
		return info;
	pr_verbose("cannot read the DWARF of the module %s: %s", name, dwfl_errmsg(-1));
	debuginfo__delete(info);
	return NULL;
}

void debuginfo__delete(struct debuginfo *info)
{
	if (!info)
		return;
	if (info->eh_cfi)
		dwarf_cfi_end(info->eh_cfi);
	if (info->dwfl)
		dwfl_end(info->dwfl);
	else
		dwarf_end(info->dwarf);
	vec__exit(&info->instances);
	free(info);
}

/* Without an entry address in @die, its first range is the entry. A cold part is listed later. */
static bool find_entry(Dwarf_Die *die, Dwarf_Addr *entry)
{
	Dwarf_Addr base, end;

	return dwarf_entrypc(die, entry) == 0 || dwarf_ranges(die, 0, &base, entry, &end) > 0;
}

static int list_below(struct debuginfo *info, Dwarf_Die *parent, u32 depth, int nesting);

static int list_instance(struct debuginfo *info, Dwarf_Die *die, u32 depth, int nesting)
{
	Dwarf_Addr entry;

	/* The linker sets the address of discarded code to 0, -1 or -2. */
	if (!find_entry(die, &entry) || !entry || entry >= (Dwarf_Addr)-2)
		return 0;
	/* Code in a module's unloaded sections keeps its offset, which is not a kernel address. */
	if (info->dwfl && (s64)(entry + info->bias) > 0)
		return 0;
	if (vec__append(&info->instances, ((struct instance){ *die, entry + info->bias, depth })))
		return -ENOMEM;
	return list_below(info, die, depth + 1, nesting);
}

/* Lists the functions defined below @parent if @depth is 0, or else the instances inlined there. */
static int list_below(struct debuginfo *info, Dwarf_Die *parent, u32 depth, int nesting)
{
	int ret = 0;

	if (nesting == NESTING_MAX)
		return 0;
	die__for_each_child(die, parent) {
		switch (dwarf_tag(die)) {
		case DW_TAG_inlined_subroutine:
			ret = depth ? list_instance(info, die, depth, nesting + 1) : 0;
			break;
		case DW_TAG_subprogram:
			if (depth || dwarf_hasattr(die, DW_AT_declaration))
				break;
			ret = list_instance(info, die, 0, nesting + 1);
			/*
			 * Lambdas and the methods of local classes are defined inside a function's
			 * DIE.
			 */
			if (!ret && !die__is_c(die))
				ret = list_below(info, die, 0, nesting + 1);
			break;
		case DW_TAG_structure_type:
		case DW_TAG_union_type:
		case DW_TAG_class_type:
			if (!depth && !die__is_c(die))
				ret = list_below(info, die, 0, nesting + 1);
			break;
		case DW_TAG_lexical_block:
		case DW_TAG_namespace:
		case DW_TAG_module:
			ret = list_below(info, die, depth, nesting + 1);
			break;
		default:
			break;
		}
		if (ret)
			break;
	}
	return ret;
}

int debuginfo__list(struct debuginfo *info, struct error *err)
{
	bool warned = false;

	if (info->listed)
		return 0;
	info->listed = true;
	debuginfo__for_each_unit(unit, info) {
		if (unit.lacks_split && !warned)
			unit_cursor__warn(&unit, info->title);
		warned |= unit.lacks_split;
		if (list_below(info, &unit.die, 0, 0))
			return error__nomem(err);
	}
	return 0;
}

struct instance *debuginfo__function_at(struct debuginfo *info, u64 addr)
{
	struct instance *nearest = NULL;

	vec__for_each(instance, &info->instances) {
		if (!instance->depth && instance->entry <= addr &&
		    (!nearest || instance->entry > nearest->entry))
			nearest = instance;
	}
	if (nearest && dwarf_haspc(&nearest->die, addr - info->bias) > 0)
		return nearest;
	/* @addr may be in a cold part, far from its function's entry. */
	vec__for_each(instance, &info->instances) {
		if (!instance->depth && dwarf_haspc(&instance->die, addr - info->bias) > 0)
			return instance;
	}
	return NULL;
}

struct instance *debuginfo__inlined_at(struct debuginfo *info, struct instance *outer, u64 addr)
{
	const struct instance *end = info->instances.items + info->instances.nr;

	for (struct instance *inner = outer + 1; inner < end && inner->depth > outer->depth;
	     inner++) {
		if (inner->depth == outer->depth + 1 &&
		    (inner->entry == addr || dwarf_haspc(&inner->die, addr - info->bias) > 0))
			return inner;
	}
	return NULL;
}

struct instance *instance__caller(struct instance *instance)
{
	u32 depth = instance->depth;

	while (depth && instance->depth >= depth)
		instance--;
	return instance;
}

struct instance *instance__host(struct instance *instance)
{
	while (instance->depth)
		instance--;
	return instance;
}
