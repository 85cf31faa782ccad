// SPDX-License-Identifier: GPL-2.0-only
/* Lists the kernel's functions and raw tracepoints, with their parameters from BTF. */
#include <bpf/btf.h>
#include <dirent.h>
#include <fnmatch.h>

#include "util/base/text.h"
#include "util/fetch/abi.h"
#include "util/list/catalog.h"
#include "util/sys/tracing.h"

struct prototype {
	const struct btf *btf;
	const struct btf_type *type;
};

struct search {
	struct catalog *catalog;
	const struct catalog_query *query;
	bool needs_btf; /* fentry and fexit */
	bool syscalls;	/* ksyscall and kretsyscall */
	/* Indexed by name, since libbpf would scan all types for each lookup. */
	struct hash_map prototypes;
	bool indexed;
};

static void index_btf(struct search *search, const struct btf *btf)
{
	const struct btf *base = btf ? btf__base_btf(btf) : NULL;

	for (u32 id = base ? btf__type_cnt(base) : 1; btf && id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);
		const char *name = btf__name_by_offset(btf, type->name_off);
		struct prototype *slot;

		if (!btf_is_func(type))
			continue;
		slot = hash_map__findnew(&search->prototypes, name, strlen(name), sizeof(*slot),
					 NULL);
		if (slot && !slot->btf)
			*slot = (struct prototype){ btf, btf__type_by_id(btf, type->type) };
		search->catalog->failed |= !slot;
	}
}

static void index_prototypes(struct search *search)
{
	struct kernel_btf *all = &search->catalog->kernel.btf;
	DIR *modules;

	if (search->indexed)
		return;
	search->indexed = true;
	index_btf(search, kernel_btf__of(all, NULL));
	modules = opendir("/sys/kernel/btf");
	for (const struct dirent *entry; modules && (entry = readdir(modules));) {
		if (*entry->d_name != '.' && strcmp(entry->d_name, "vmlinux") != 0)
			index_btf(search, kernel_btf__of(all, entry->d_name));
	}
	if (modules)
		closedir(modules);
}

/* Omits the first @skipped parameters. If @skipped is not 0, also omits the return type. */
static int describe(struct search *search, struct catalog_entry *entry, const char *symbol,
		    const struct prototype *prototype, size_t skipped, struct error *err)
{
	const struct place place = { .function.name = symbol };
	struct scope scope = {};
	int ret = 0;

	if (!entry || search->catalog->names_only)
		return 0;
	if (prototype)
		ret = scope__from_prototype(&scope, prototype->btf, prototype->type, &place, err);
	if (!ret && !search->needs_btf)
		ret = scope__unwrap_syscall(
			&scope, kernel_btf__of(&search->catalog->kernel.btf, NULL), &place, err);
	for (size_t i = 0; i < min(skipped, scope.variables.nr); i++)
		scope.variables.items[i].param = false;
	if (skipped)
		scope.result = (struct ctype){};
	catalog__describe(search->catalog, entry, &scope);
	scope__exit(&scope);
	return ret;
}

/*
 * Returns the name to show if @name matches, or NULL. A syscall wrapper also matches as sys_NAME.
 */
static const char *match(const struct search *search, const char *name)
{
	const char *glob = search->query->name, *call = text__after(name, host_abi.syscall_prefix);

	if (!call || !text__after(call, "sys_") || search->needs_btf)
		call = NULL;
	if (search->syscalls)
		return call && !fnmatch(glob, call, 0) ? call + strlen("sys_") : NULL;
	return !fnmatch(glob, name, 0) || (call && !fnmatch(glob, call, 0)) ? name : NULL;
}

static int offer(struct search *search, const char *symbol, const char *module, struct error *err)
{
	const struct catalog_query *query = search->query;
	const struct prototype *prototype = NULL;
	char name[KiB];
	const char *shown;
	size_t len;

	if (func_symbol__piece(symbol, &len) == FUNCTION_COLD || len >= sizeof(name) ||
	    (search->needs_btf && symbol[len]) || text__after(symbol, "__ftrace_invalid_address") ||
	    (query->file && (!module || fnmatch(query->file, module, 0))))
		return 0;
	*(char *)mempcpy(name, symbol, len) = '\0';
	shown = match(search, name);
	if (!shown)
		return 0;
	if (search->needs_btf || !search->catalog->names_only) {
		index_prototypes(search);
		prototype = hash_map__find(&search->prototypes, name, len);
	}
	if (search->needs_btf && !prototype)
		return 0;
	return describe(search,
			catalog__add(search->catalog, CATALOG_FUNCTION, "%s/%s%s%s", query->prefix,
				     query->file ? module : "", query->file ? ":" : "", shown),
			name, prototype, 0, err);
}

/* Each line of available_filter_functions is "NAME" or "NAME [MODULE]". */
static int offer_traceable(struct search *search, struct error *err)
{
	char *copy = strdup(buf__text(&search->catalog->traceable)), *lines = copy;
	int ret = copy ? 0 : error__nomem(err);

	while (!ret && lines && *lines) {
		char *line = strsep(&lines, "\n"), *name = strsep(&line, " ");

		ret = offer(search, name, line && *line++ == '[' ? strsep(&line, "]") : NULL, err);
	}
	free(copy);
	return ret;
}

static int offer_all(struct search *search, struct error *err)
{
	struct image *image = running_kernel__image(&search->catalog->kernel, NULL, NULL, err);

	if (!image)
		return error__code(err);
	vec__for_each(function, &image->functions) {
		if (offer(search, function->name, function->module, err))
			return error__code(err);
	}
	return 0;
}

static int need_btf(struct catalog *catalog, const char *prefix, struct error *err)
{
	if (kernel_btf__of(&catalog->kernel.btf, NULL))
		return 0;
	return error__set(err, EOPNOTSUPP,
			  "%s/ needs the kernel's BTF (CONFIG_DEBUG_INFO_BTF is off)", prefix);
}

int catalog__add_kernel_functions(struct catalog *catalog, const struct catalog_query *query,
				  struct error *err)
{
	struct search search = { catalog, query, .needs_btf = *query->prefix == 'f',
				 .syscalls = text__ends_with(query->prefix, "syscall") };
	int ret;

	if (tracing__check(err) || (search.needs_btf && need_btf(catalog, query->prefix, err)))
		return error__code(err);
	if (!search.needs_btf && !tracing__has("kprobe_events"))
		return error__set(err, EOPNOTSUPP,
				  "this kernel has no kprobes (CONFIG_KPROBE_EVENTS is off)");
	/* A kernel with ftrace refuses kprobes in functions that ftrace cannot trace. */
	if (!catalog->traceable.len &&
	    tracing__read(&catalog->traceable, "available_filter_functions"))
		ret = offer_all(&search, err);
	else
		ret = offer_traceable(&search, err);
	hash_map__exit(&search.prototypes);
	return ret;
}

/*
 * A tracepoint's own BTF type has no parameter names. Its __traceiter_ and __probestub_ functions
 * have them, after one extra leading parameter.
 */
int catalog__add_raw_tracepoints(struct catalog *catalog, const struct catalog_query *query,
				 struct error *err)
{
	struct search search = { catalog, query, .needs_btf = true };
	int ret = need_btf(catalog, query->prefix, err);

	index_prototypes(&search);
	hash_map__for_each(struct prototype, prototype, &search.prototypes) {
		const char *function = hash_map__key(prototype);
		const char *name = text__after(function, "__traceiter_") ?:
					   text__after(function, "__probestub_");

		if (!ret && name && !fnmatch(query->name, name, 0))
			ret = describe(&search,
				       catalog__add(catalog, CATALOG_TRACEPOINT, "%s/%s",
						    query->prefix, name),
				       function, prototype, 1, err);
	}
	hash_map__exit(&search.prototypes);
	return ret;
}
