// SPDX-License-Identifier: GPL-2.0-only
/* Programs on many kernel functions through one link: kprobe.multi/ and kretprobe.multi/. */
#include <bpf/libbpf.h>
#include <fnmatch.h>

#include "util/attach/attachment.h"
#include "util/attach/link-event.h"
#include "util/base/hash-map.h"
#include "util/sym/kallsyms.h"
#include "util/sys/multi-links.h"
#include "util/sys/privilege.h"
#include "util/sys/tracing.h"

static const struct probe_ops kind = { .name = "kprobe.multi" };

struct search {
	struct hash_map names;
	struct probe_trace_event *tev;
};

static enum bpf_attach_type
kprobe_multi__attach_type(const struct section_spec *spec __maybe_unused)
{
	return BPF_TRACE_KPROBE_MULTI;
}

/* Lists the traceable functions. kallsyms has others too, and any of those fails the whole link. */
static int find_names(struct hash_map *names, const char *glob, struct error *err)
{
	struct buf text = {};
	int ret = tracing__read(&text, "available_filter_functions");

	for (char *rest = text.data; !ret && rest;) {
		char *line = strsep(&rest, "\n"), *name = strsep(&line, " ");

		if (fnmatch(glob, name, 0) == 0 && !hash_map__intern(names, name))
			ret = -ENOMEM;
	}
	buf__exit(&text);
	return ret ? error__sys(err, -ret, "cannot list the functions that can be traced") : 0;
}

/* Sites are attached by address, since several static functions can share a name. */
static int add_site(const struct kallsym *sym, void *arg)
{
	struct search *search = arg;
	struct probe_trace_point *site;

	if (!kallsym__is_function(sym) ||
	    !hash_map__find(&search->names, sym->name, strlen(sym->name)))
		return 0;
	if (!sym->addr)
		return -EPERM;
	site = vec__push(&search->tev->sites);
	if (!site)
		return -ENOMEM;
	*site = (struct probe_trace_point){ .where = strdup(sym->name), .ip = sym->addr };
	return site->where ? 0 : -ENOMEM;
}

static int find_sites(struct search *search, const char *glob, struct error *err)
{
	int ret;

	if (tracing__check(err) || find_names(&search->names, glob, err))
		return error__code(err);
	ret = kallsyms__for_each(PROC_KALLSYMS, add_site, search);
	if (ret) {
		error__sys(err, -ret, "cannot read the functions' addresses");
		return privilege__explain(err, PRIVILEGE_KERNEL_ADDRESSES);
	}
	if (!search->tev->sites.nr)
		return error__set(err, ENOENT, "no function that this kernel can trace matches");
	if (search->tev->sites.nr > MULTI_SITES_MAX)
		return error__set(err, E2BIG,
				  "it matches more than %d functions, which is the limit",
				  MULTI_SITES_MAX);
	return 0;
}

static int kprobe_multi__resolve(struct source *source, struct probe_set *set, struct error *err)
{
	const char *lack = multi_links__why_no_kprobes();
	struct search search = {};
	int ret;

	if (lack)
		return error__set(err, EOPNOTSUPP, "this kernel cannot attach %s programs (%s)",
				  source->program->spec.prefix, lack);
	if (link_event__add(source, &kind, set, err))
		return error__code(err);
	search.tev = source->tevs.items[0];
	ret = find_sites(&search, source->program->spec.target, err);
	hash_map__exit(&search.names);
	return ret;
}

static int kprobe_multi__describe(struct source *source, struct source_event *event,
				  struct probe_set *set __maybe_unused, struct error *err)
{
	return link_event__with_function(source, event, err);
}

static int kprobe_multi__attach(const struct source *source, const struct attach_context *context,
				struct error *err)
{
	const struct probe_trace_event *tev = source->tevs.items[0];
	u64 *addrs = link_event__new_site_words(source);
	LIBBPF_OPTS(bpf_kprobe_multi_opts, opts, .addrs = addrs, .cnt = tev->sites.nr,
		    .retprobe = tev->retprobe);
	int ret;

	if (!addrs)
		return error__nomem(err);
	opts.cookies = (const __u64 *)addrs + tev->sites.nr;
	for (size_t i = 0; i < tev->sites.nr; i++)
		addrs[i] = tev->sites.items[i].ip;
	ret = attachments__add_link(
		context->attachments, source,
		bpf_program__attach_kprobe_multi_opts(source->program->prog, NULL, &opts),
		"CONFIG_FPROBE", err);
	free(addrs);
	return ret;
}

const struct source_ops kprobe_multi_source = {
	.prog_type = BPF_PROG_TYPE_KPROBE,
	.attach_type = kprobe_multi__attach_type,
	.tasks = TASKS_ALL,
	.resolve = kprobe_multi__resolve,
	.describe_sample = kprobe_multi__describe,
	.attach = kprobe_multi__attach,
};
