// SPDX-License-Identifier: GPL-2.0-only
/* uprobes and uretprobes: probes on functions of programs and libraries. */
#include "util/probe/uprobe.h"

#include <stdio.h>
#include <string.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/image/point-search.h"
#include "util/probe/site-marks.h"
#include "util/probe/sites.h"
#include "util/probe/uprobe-checks.h"
#include "util/probe/uretprobe-checks.h"
#include "util/sys/arch.h"
#include "util/sys/tracing.h"

static struct user_image *binary_of(const struct site_maker *maker)
{
	return container_of(maker->image, struct user_image, image);
}

static int read_scope(const struct site_maker *maker, const struct place *place, bool required,
		      struct scope *scope, struct error *err)
{
	if (required && !image__need_debuginfo(maker->image, "an argument by name", err))
		return error__hint(err, "%s; $arg1 and registers such as %%di need none",
				   maker->image->ops->debuginfo_hint);
	if (scope__from_dwarf(scope, maker->image, place, err))
		return error__code(err);
	if (scope->function || !required)
		return 0;
	error__set(err, ENODATA, "the DWARF of %s has no variables for %s", maker->image->title,
		   place->function.name ?: "that address");
	return error__hint(
		err,
		"it may be assembly, or built without -g; $arg1 and registers such as %%di still work");
}

int uprobe__locate(struct probe_trace_point *site, const struct user_image *binary, u64 addr,
		   struct error *err)
{
	if (!elf_file__code_offset(&binary->file, addr, &site->offset))
		return error__set(err, ENOEXEC, "%s does not hold the code of %s",
				  binary->where.path, site->label);
	site->binary = binary;
	site->ip = site->offset % UPROBE_PAGE_SIZE;
	site->where = strdup(binary->where.path);
	return site->where ? 0 : error__nomem(err);
}

static int locate(const struct site_maker *maker, const struct place *place,
		  struct probe_trace_point *site, size_t nr_args, struct error *err)
{
	if (place->skipped.len)
		pr_verbose("%s is probed %d bytes further on: %s", site->label, place->skipped.len,
			   place->skipped.why);
	for (struct probe_fetch *fetch = site->fetches; fetch < site->fetches + nr_args; fetch++) {
		if (fetch->base == FETCH_ADDRESS)
			fetch->value -= place->skipped.len;
	}
	site->starts_function = place__is_entry(place);
	return uprobe__locate(site, binary_of(maker), place->addr + place->skipped.len, err);
}

static bool starts_function(const struct user_image *binary, u64 addr)
{
	const struct func_symbol *function = image__function_at(&binary->image, addr);

	return function && function->addr == addr;
}

/*
 * Converts @number, a probe point given as a bare number, to a virtual address. perf and libbpf
 * take such a number as a file offset, while nm and debuggers show addresses, so both are accepted.
 */
static int read_address(const struct user_image *binary, u64 *number, struct error *err)
{
	u64 addr, unused;
	bool is_offset = elf_file__code_address(&binary->file, *number, &addr);
	bool is_address = elf_file__code_offset(&binary->file, *number, &unused);

	if (!is_offset && !is_address)
		return error__set(err, ERANGE, "%s has no code at %#" PRIx64, binary->where.path,
				  *number);
	if (is_offset && is_address && addr != *number) {
		is_offset = starts_function(binary, addr);
		if (is_offset == starts_function(binary, *number)) {
			error__set(err, EINVAL,
				   "%#" PRIx64
				   " is both an address and an offset in %s, of different code",
				   *number, binary->where.path);
			return error__hint(err, "write FUNC+OFFSET");
		}
	}
	if (is_offset)
		*number = addr;
	return 0;
}

/*
 * Warns if @binary does not use the 64-bit C calling convention. A BPF program that reads the
 * argument registers itself would silently get wrong values.
 */
static void warn_of_convention(const struct user_image *binary,
			       const struct perf_probe_point *point)
{
	if (point->retprobe || point->one_line)
		return;
	if (binary->file.ehdr.e_ident[EI_CLASS] == ELFCLASS32)
		pr_warning(
			"%s is 32-bit code, whose arguments are not where BPF_KPROBE and PT_REGS_PARMn look for them",
			binary->image.title);
	else if (point->entry_only && binary->file.ehdr.e_machine == EM_X86_64 &&
		 user_image__is_go(binary))
		pr_notice(
			"Go passes arguments in ax, bx, cx, di and si, which is not where BPF_KPROBE and PT_REGS_PARMn look for them");
}

static int find_places(struct site_maker *maker, places_t *places, struct error *err)
{
	struct perf_probe_point point = perf_probe_point__for_search(&maker->spec->point);
	struct user_image *binary = binary_of(maker);

	if (point.args.nr && binary->file.ehdr.e_machine != host_arch.elf_machine)
		return error__set(
			err, ENOEXEC,
			"%s is built for another architecture, whose arguments cannot be read",
			binary->where.path);
	if (!point.function && !point.file &&
	    (image__add_extra_functions(&binary->image, err) ||
	     read_address(binary, &point.offset, err)))
		return error__code(err);
	if (point_search__find(places, &binary->image, &point, err))
		return error__code(err);
	maker->ends_at_returns = point.timing == TIMING_TO_RETURN && !point.force &&
				 return_hazards__in_file(binary, places);
	point.retprobe &= !maker->ends_at_returns;
	if (uprobe__check_places(binary, &point, places, err))
		return error__code(err);
	warn_of_convention(binary, &point);
	return 0;
}

struct user_image *uprobe__open_binary(struct probe_set *set, const struct section_spec *spec,
				       struct error *err)
{
	if (tracing__has(uprobe_ops.events_file))
		return user_images__findnew(&set->binaries, spec->exec, set->task, err);
	error__set(err, EOPNOTSUPP, "this kernel has no uprobes (CONFIG_UPROBE_EVENTS is off)");
	return NULL;
}

static int uprobe__find(struct probe_set *set, const struct section_spec *spec, tevs_t *tevs,
			struct error *err)
{
	struct site_maker maker = { set, spec, .read_scope = read_scope, .locate = locate };
	struct user_image *binary = uprobe__open_binary(set, spec, err);
	places_t places = {};
	int ret;

	if (!binary)
		return error__code(err);
	maker.image = &binary->image;
	maker.other_abi = spec->point.args.nr && host_arch.elf_machine == EM_X86_64 &&
			  user_image__is_go(binary);
	ret = find_places(&maker, &places, err) ?: sites__make(&maker, &places, tevs, err);
	places__exit(&places);
	return ret || (!spec->point.args.nr && !spec->point.timing) || spec->point.retprobe ?
		       ret :
		       site_marks__assign(tevs, err);
}

/* tracefs splits a probe definition at white space, and treats # as the start of a comment. */
static bool tracefs_can_read(const char *path)
{
	for (const unsigned char *p = (const unsigned char *)path; *p; p++) {
		if (*p <= ' ' || *p == '#' || *p >= 0x7f)
			return false;
	}
	return strlen(path) < KiB;
}

int uprobe__create_site(const struct probe_trace_event *tev, const struct probe_trace_point *site,
			const char *name, struct error *err)
{
	struct buf line = {};
	char alias[32];
	int ret;

	/* The offsets are valid for the file that we read. Use its fd if the path was replaced. */
	snprintf(alias, sizeof(alias), "/proc/self/fd/%d", site->binary->file.fd);
	buf__printf(&line, "%c:%s %s:%#" PRIx64, tev->retprobe ? 'r' : 'p', name,
		    tracefs_can_read(site->where) && file__is_same(site->where, alias) ?
			    site->where :
			    alias,
		    site->offset);
	if (site->ref_ctr_offset)
		buf__printf(&line, "(%#" PRIx64 ")", site->ref_ctr_offset);
	ret = probe_trace_event__define(tev, site, &line, err);
	buf__exit(&line);
	return ret;
}

const struct probe_ops uprobe_ops = {
	.name = "uprobe",
	.find = uprobe__find,
	.per_process = true,
	.user_memory = true,
	.events_file = "uprobe_events",
	.profile_file = "uprobe_profile",
	.create_site = uprobe__create_site,
};
