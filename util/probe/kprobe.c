// SPDX-License-Identifier: GPL-2.0-only
/* Probes on functions of the kernel and its modules. */
#include <stdio.h>
#include <string.h>

#include "util/base/text.h"
#include "util/probe/probe-set.h"
#include "util/sys/modules.h"
#include "util/sys/privilege.h"
#include "util/sys/tracefs.h"

/*
 * How many calls a return probe can follow at once; the kernel allows no more. Its default, ten
 * or twice the CPUs, misses returns as soon as a few threads sleep in the function.
 */
#define KRETPROBE_MAXACTIVE "4096"

static const struct {
	const char *old, *now, *since;
} renamed[] = {
	{ "do_fork", "kernel_clone", "5.10" },
	{ "_do_fork", "kernel_clone", "5.10" },
};

static int check_support(struct error *err)
{
	if (tracefs__has(kprobe_ops.events_file))
		return 0;
	error__set(err, EOPNOTSUPP, "this kernel has no kprobes (CONFIG_KPROBE_EVENTS is off)");
	return error__hint(
		err,
		"uprobes (exec=PATH;NAME=FUNCTION) and tracepoints (SYS:EVENT) still work on it");
}

static bool in_module(const struct kernel_symbols *symbols, const struct kernel_symbol *function,
		      const char *module)
{
	return !*module || strcmp(kernel_symbols__string(symbols, function->module), module) == 0;
}

static int explain_miss(const struct kernel_symbols *symbols, const char *name, const char *module,
			struct error *err)
{
	if (*module) {
		vec__for_each(function, &symbols->functions) {
			if (in_module(symbols, function, module))
				return error__set(err, ENOENT, "the module %s has no function %s",
						  module, name);
		}
		error__set(err, ENOENT, "the module %s is not loaded", module);
		return error__hint(err,
				   "load it, or leave out module= if it is built into the kernel");
	}
	error__set(err, ENOENT, "this kernel has no function %s", name);
	for (size_t i = 0; i < ARRAY_SIZE(renamed); i++) {
		if (strcmp(name, renamed[i].old) == 0)
			return error__hint(err, "it became %s in Linux %s", renamed[i].now,
					   renamed[i].since);
	}
	return error__hint(
		err,
		"/proc/kallsyms lists its functions; for one in a program, put exec=PATH; first");
}

/* A name would reach only one of several functions that share it, so those go by address. */
static int add_site(struct probe_trace_event *tev, const struct kernel_symbols *symbols,
		    const struct kernel_symbol *function, bool by_name, u64 offset,
		    struct error *err)
{
	const char *name = kernel_symbols__string(symbols, function->name);
	const char *module = kernel_symbols__string(symbols, function->module);
	char *where;
	int ret;

	if (!by_name && !function->addr) {
		error__set(err, EPERM, "%s exists several times, and its addresses are hidden",
			   name);
		return privilege__explain(err, PRIVILEGE_KERNEL_ADDRESSES);
	}
	if (by_name)
		where = text__printf("%s%s%s", module, *module ? ":" : "", name);
	else
		where = text__printf("%#" PRIx64, function->addr + offset);
	ret = where ? probe_trace_event__add_site(tev, where, by_name ? offset : 0, err) :
		      error__nomem(err);
	free(where);
	return ret;
}

/* The kernel takes any offset, and would probe whichever function lies there. */
static int check_offset(const struct kernel_symbols *symbols, const struct kernel_symbol *function,
			u64 offset, struct error *err)
{
	u64 size = UINT32_MAX;

	vec__for_each(other, &symbols->functions) {
		if (other->addr > function->addr)
			size = min(size, other->addr - function->addr);
	}
	if (offset < size)
		return 0;
	return error__set(err, ERANGE, "%s is only %" PRIu64 " bytes long",
			  kernel_symbols__string(symbols, function->name), size);
}

static int kprobe__find(struct probe_set *set, const struct section_spec *spec, tevs_t *tevs,
			struct error *err)
{
	const struct perf_probe_point *point = &spec->point;
	const struct kernel_symbols *symbols = &set->kernel;
	VEC(const struct kernel_symbol *) found = {};
	struct probe_trace_event *tev;
	char module[MODULE_NAME_SIZE];
	int ret = 0;

	if (check_support(err) || kernel_symbols__load(&set->kernel, err))
		return error__code(err);
	module__name(module, spec->module ?: "");
	tev = probe_set__new_probe(set, spec, tevs);
	if (!tev)
		return error__nomem(err);
	vec__for_each(function, &symbols->functions) {
		if (strcmp(kernel_symbols__string(symbols, function->name), point->function) == 0 &&
		    in_module(symbols, function, module) && vec__append(&found, function))
			ret = error__nomem(err);
	}
	if (!ret && !found.nr)
		ret = explain_miss(symbols, point->function, module, err);
	vec__for_each(function, &found) {
		ret = ret ?: check_offset(symbols, *function, point->offset, err);
		ret = ret ?: add_site(tev, symbols, *function, found.nr == 1, point->offset, err);
	}
	vec__exit(&found);
	return ret;
}

static int kprobe__create_site(const struct probe_trace_event *tev,
			       const struct probe_trace_point *site, const char *name,
			       struct error *err)
{
	struct buf line = {};
	size_t place;
	int ret;

	buf__printf(&line, "%s:%s ", tev->retprobe ? "r" KRETPROBE_MAXACTIVE : "p", name);
	place = line.len;
	buf__printf(&line, "%s", site->where);
	if (site->offset)
		buf__printf(&line, "+%" PRIu64, site->offset);
	ret = line.failed ? -ENOMEM : tracefs__append(kprobe_ops.events_file, line.data);
	if (ret == -EILSEQ) {
		error__set(err, EILSEQ, "%s is not the start of an instruction", line.data + place);
	} else if (ret == -EINVAL) {
		error__set(err, EINVAL, "the kernel allows no probe at %s", line.data + place);
		error__hint(
			err,
			"code that tracing itself depends on, and start-up code, cannot be probed; try a caller");
	} else if (ret) {
		error__sys(err, -ret, "cannot create a kprobe at %s", site->where);
		privilege__explain(err, PRIVILEGE_TRACEFS);
	}
	buf__exit(&line);
	return ret;
}

const struct probe_ops kprobe_ops = {
	.name = "kprobe",
	.find = kprobe__find,
	.events_file = "kprobe_events",
	.profile_file = "kprobe_profile",
	.create_site = kprobe__create_site,
};
