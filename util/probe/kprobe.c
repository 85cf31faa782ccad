// SPDX-License-Identifier: GPL-2.0-only
/* kprobes and kretprobes: probes on functions of the kernel and its modules. */
#include <fnmatch.h>
#include <string.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/fetch/abi.h"
#include "util/fetch/site-args.h"
#include "util/image/point-search.h"
#include "util/probe/sites.h"
#include "util/sys/privilege.h"
#include "util/sys/tracing.h"

/*
 * A kretprobe's maxactive is the number of calls that it can track at once. This is the kernel's
 * upper limit. The default, ten or twice the number of CPUs, misses returns as soon as a few
 * threads sleep in the function.
 */
#define KRETPROBE_MAXACTIVE 4096
/* Each kretprobe instance takes kernel memory, so the sites of one probe point share this total. */
#define KRETPROBE_INSTANCES (64 * KRETPROBE_MAXACTIVE)

static const struct {
	const char *old, *now, *since;
} renamed[] = {
	{ "do_fork", "kernel_clone", "5.10" },
	{ "_do_fork", "kernel_clone", "5.10" },
};

static int check_support(struct error *err)
{
	if (tracing__has(kprobe_ops.events_file))
		return 0;
	error__set(err, EOPNOTSUPP, "this kernel has no kprobes (CONFIG_KPROBE_EVENTS is off)");
	return error__hint(
		err,
		"uprobes (exec=PATH;NAME=FUNCTION) and tracepoints (SYS:EVENT) still work on it");
}

static int explain_no_scope(const struct place *place, bool has_btf, struct error *err)
{
	const char *name = place->function.name ?: "that address";

	if (!place__is_entry(place))
		error__set(
			err, ENODATA,
			"past a function's entry, an argument by name needs DWARF, and none was found for %s",
			name);
	else if (has_btf)
		error__set(err, ENODATA,
			   "the kernel's BTF does not describe %s, and no DWARF was found", name);
	else
		error__set(err, ENODATA,
			   "there is neither BTF (CONFIG_DEBUG_INFO_BTF) nor DWARF for %s", name);
	return error__hint(
		err,
		"install the kernel's debug package, or give --vmlinux; registers such as %%di need neither");
}

static size_t count_named(const struct image *image, const char *name,
			  const struct func_symbol **first)
{
	size_t count = 0;

	vec__for_each(function, &image->functions) {
		if (strcmp(function->name, name) == 0 && !count++ && first)
			*first = function;
	}
	return count;
}

static int read_scope(const struct site_maker *maker, const struct place *place, bool required,
		      struct scope *scope, struct error *err)
{
	struct running_kernel *kernel = &maker->set->kernel;
	struct image *image = running_kernel__image(kernel, place->function.module, NULL, err);
	const struct btf *btf = NULL;

	if (!image || scope__from_dwarf(scope, image, place, err))
		return error__code(err);
	if (place__is_entry(place)) {
		btf = kernel_btf__of(&kernel->btf, place->function.module);
		if ((!scope->function && btf && scope__from_btf(scope, btf, place, err)) ||
		    scope__unwrap_syscall(scope, btf, place, err))
			return error__code(err);
	}
	return scope->function || !required ? 0 : explain_no_scope(place, btf, err);
}

/*
 * Returns the symbol to use as SYMBOL in the SYMBOL+OFFSET that defines a kprobe at @place, or
 * NULL. The symbol's name must be unique, because a shared name reaches only one of its functions.
 * A bare address is no substitute: the kernel treats all bare addresses of one event as the same
 * site.
 */
static const struct func_symbol *find_base(const struct image *whole, const struct place *place)
{
	const struct func_symbol *own = &place->function;

	if (own->name && count_named(whole, own->name, NULL) == 1)
		return own;
	vec__for_each(other, &whole->functions) {
		if (other->addr && other->module == own->module &&
		    place->addr - other->addr < INT32_MAX &&
		    count_named(whole, other->name, NULL) == 1)
			return other;
	}
	return NULL;
}

static int locate(const struct site_maker *maker, const struct place *place,
		  struct probe_trace_point *site, size_t nr_args, struct error *err)
{
	const struct image *whole = running_kernel__image(&maker->set->kernel, NULL, NULL, err);
	const struct func_symbol *base = whole ? find_base(whole, place) : NULL;

	if (!whole)
		return error__code(err);
	if (base) {
		site->where = text__printf("%s%s%s", base->module ?: "", base->module ? ":" : "",
					   base->name);
		site->offset = place->addr - base->addr;
	} else if (place->function.addr || !place->function.name) {
		site->where = text__printf("%#" PRIx64, place->addr);
	} else {
		error__set(err, EPERM, "%s exists several times, and its addresses are hidden",
			   place->function.name);
		return privilege__explain(err, PRIVILEGE_KERNEL_ADDRESSES);
	}
	site->ip = place->addr + host_abi.kprobe_ip_skew;
	site->entry = place__is_entry(place);
	for (struct probe_fetch *fetch = site->fetches; fetch < site->fetches + nr_args; fetch++) {
		if (fetch->base == FETCH_ADDRESS) {
			fetch->base = FETCH_CONSTANT;
			fetch->value += place->addr;
		}
	}
	return site->where ? 0 : error__nomem(err);
}

/*
 * Finds the syscall wrapper of sys_NAME, such as __x64_sys_NAME. The wrapper's only argument is a
 * pointer to the user's pt_regs.
 */
static int find_wrapper(places_t *places, struct image *image, const struct perf_probe_point *asked,
			struct error *err)
{
	struct perf_probe_point point = *asked;
	char *name = text__printf("%s%s", host_abi.syscall_prefix, asked->function);
	int ret;

	if (!name)
		return error__nomem(err);
	point.function = name;
	ret = point_search__find(places, image, &point, err);
	if (!ret && !point.retprobe && !point.entry_only && !point.one_line)
		pr_warning(
			"%s is probed at its wrapper %s, where PT_REGS_PARM1 is not the first argument but points at them all",
			asked->function, name);
	free(name);
	return ret;
}

static bool means_wrapper(const struct image *image, const char *name)
{
	size_t len = strlen(host_abi.syscall_prefix);
	bool wrapped = false;

	if (!text__after(name, "sys_"))
		return false;
	vec__for_each(function, &image->functions) {
		wrapped |= text__after(function->name, host_abi.syscall_prefix) &&
			   fnmatch(name, function->name + len, 0) == 0;
	}
	return wrapped && !count_named(image, name, NULL);
}

static int find_places(struct site_maker *maker, places_t *places, struct error *err)
{
	const struct perf_probe_point wanted = perf_probe_point__for_search(&maker->spec->point),
				      *point = &wanted;
	const struct func_symbol *function = NULL;
	int ret;

	if (!point->function)
		return point_search__find(places, maker->image, point, err);
	if (means_wrapper(maker->image, point->function))
		return find_wrapper(places, maker->image, point, err);
	/* The lines and inlined copies of a module's function are in the module's DWARF. */
	if (!maker->spec->module && count_named(maker->image, point->function, &function) == 1 &&
	    function->module)
		maker->image =
			running_kernel__image(&maker->set->kernel, function->module, NULL, err);
	ret = maker->image ? point_search__find(places, maker->image, point, err) :
			     error__code(err);
	for (size_t i = 0; ret == -ENOENT && !maker->spec->module && i < ARRAY_SIZE(renamed); i++) {
		if (strcmp(point->function, renamed[i].old) == 0)
			return error__hint(err, "it became %s in Linux %s", renamed[i].now,
					   renamed[i].since);
	}
	return ret;
}

static void warn_of_namesakes(const struct site_maker *maker, const places_t *places)
{
	const struct perf_probe_point *point = &maker->spec->point;

	if (places->nr > 1 && !maker->image->debuginfo && site_args__name_variables(point) &&
	    count_named(maker->image, point->function, NULL) > 1)
		pr_warning(
			"several functions are named %s, and BTF does not say which one it describes; their arguments may differ",
			point->function);
}

static int kprobe__find(struct probe_set *set, const struct section_spec *spec, tevs_t *tevs,
			struct error *err)
{
	struct site_maker maker = { set, spec, .read_scope = read_scope, .locate = locate };
	places_t places = {};
	int ret;

	if (check_support(err))
		return error__code(err);
	maker.image = running_kernel__image(&set->kernel, spec->module, set->vmlinux, err);
	if (!maker.image)
		return error__code(err);
	ret = find_places(&maker, &places, err) ?: sites__make(&maker, &places, tevs, err);
	if (!ret)
		warn_of_namesakes(&maker, &places);
	places__exit(&places);
	return ret;
}

static int kprobe__create_site(const struct probe_trace_event *tev,
			       const struct probe_trace_point *site, const char *name,
			       struct error *err)
{
	struct buf line = {};
	int ret;

	if (tev->retprobe)
		buf__printf(
			&line, "r%zu",
			min_t(size_t, KRETPROBE_MAXACTIVE, KRETPROBE_INSTANCES / tev->point_sites));
	buf__printf(&line, "%s:%s %s", tev->retprobe ? "" : "p", name, site->where);
	if (site->offset)
		buf__printf(&line, "+%" PRIu64, site->offset);
	ret = probe_trace_event__define(tev, site, &line, err);
	buf__exit(&line);
	if (ret == -EILSEQ)
		return error__set(err, EILSEQ, "%s is not the start of an instruction",
				  site->label);
	if (ret != -EINVAL)
		return ret;
	error__set(err, EINVAL, "the kernel allows no probe at %s", site->label);
	return error__hint(
		err,
		"code that tracing itself depends on, and start-up code, cannot be probed; try a caller");
}

const struct probe_ops kprobe_ops = {
	.name = "kprobe",
	.find = kprobe__find,
	.events_file = "kprobe_events",
	.profile_file = "kprobe_profile",
	.create_site = kprobe__create_site,
};
