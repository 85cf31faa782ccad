// SPDX-License-Identifier: GPL-2.0-only
#include "util/probe/uprobe-checks.h"

#include <unistd.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/fetch/abi.h"
#include "util/image/source-lines.h"

#define LOOP_BYTES_MAX 4096

/* A return probe swaps the return address on the stack, which unwinders then cannot follow. */
static int check_return(const struct user_image *binary, const struct perf_probe_point *point,
			const places_t *places, struct error *err)
{
	bool mangled = false;

	if (user_image__is_go(binary) && !point->force) {
		error__set(
			err, EPERM,
			"%s is a Go program, which a return probe crashes when a goroutine's stack moves",
			binary->image.title);
		return error__hint(
			err,
			"probe the line of each return instead; a section that starts with force=yes; goes ahead");
	}
	vec__for_each(place, places)
		mangled |= text__after(place->function.name ?: "", "_Z") != NULL;
	if (!point->force && (mangled || user_image__has_exceptions(binary)))
		pr_warning(
			"an exception that passes through %s will abort the program, because of the return probe",
			point->function ?: perf_probe_point__name(point));
	return 0;
}

/* A breakpoint in the middle of an instruction changes what it does. */
static int check_boundary(struct user_image *binary, const struct perf_probe_point *point,
			  const struct place *place, struct error *err)
{
	const char *name = perf_probe_point__name(point);
	u64 before, after, base = point->function ? place->function.addr : 0;
	struct debuginfo *info;

	if (place->addr % host_abi.insn_align)
		return error__set(err, EILSEQ, "%s is not the start of an instruction", name);
	if (host_abi.insn_align > 1 || place__is_entry(place) || point->force)
		return 0;
	info = image__debuginfo(&binary->image);
	if (info && source_lines__bracket(info, place->addr, &before, &after)) {
		if (before == place->addr)
			return 0;
		/* libbpf's section names have no room for force=, so those get the warning. */
		if (!point->entry_only) {
			error__set(
				err, EILSEQ,
				"%s is not known to start an instruction, and a probe inside one would corrupt the program",
				name);
			return error__hint(
				err,
				"the line table has %s%#" PRIx64 " and %s%#" PRIx64
				"; if a disassembly shows that yours is right, start the section with force=yes;",
				base ? "+" : "", before - base, base ? "+" : "",
				(after ?: before) - base);
		}
	}
	pr_warning("%s must be the start of an instruction, or the probe will corrupt the program",
		   name);
	return 0;
}

/* A function that needs no frame may start right at the top of a loop. */
static bool starts_with_loop(const struct user_image *binary, const struct place *place)
{
	u8 code[LOOP_BYTES_MAX];
	ssize_t size;
	u64 offset;

	if (!place__is_entry(place) || !elf_file__code_offset(&binary->file, place->addr, &offset))
		return false;
	size = pread(binary->file.fd, code, min_t(u64, place->function.size, sizeof(code)), offset);
	return size > 0 && host_abi.jumps_to_start(code, size);
}

int uprobe__check_places(struct user_image *binary, const struct perf_probe_point *point,
			 const places_t *places, struct error *err)
{
	bool warned = false;

	vec__for_each(place, places) {
		if (!warned && starts_with_loop(binary, place)) {
			pr_warning(
				"%s seems to jump back to its first instruction, so its probe fires on each turn of that loop, not once a call",
				place->function.name);
			warned = true;
		}
		if (point->offset && check_boundary(binary, point, place, err))
			return error__code(err);
	}
	return point->retprobe ? check_return(binary, point, places, err) : 0;
}
