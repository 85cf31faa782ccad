// SPDX-License-Identifier: GPL-2.0-only
/*
 * Programs on many functions of one file: uprobe.multi/ and uretprobe.multi/. They are attached in
 * every process, because children do not inherit a link that is made for a single process.
 */
#include <bpf/libbpf.h>

#include "util/attach/attachment.h"
#include "util/attach/link-event.h"
#include "util/sys/multi-links.h"
#include "util/sys/privilege.h"

static const struct probe_ops kind = { .name = "uprobe.multi", .user_memory = true };

static int uprobe_multi__resolve(struct source *source, struct probe_set *set, struct error *err)
{
	struct section_spec spec = source->program->spec;

	spec.kind = SECTION_UPROBE;
	if (multi_links__have_uprobes()) {
		source->attach_type = ATTACH_UPROBE_MULTI;
		spec.point.max_sites = MULTI_SITES_MAX;
	}
	if (probe_set__find(set, &spec, &source->tevs, err))
		return error__code(err);
	vec__for_each(tev, &source->tevs)
		(*tev)->ops = &kind;
	return 0;
}

static int uprobe_multi__describe(struct source *source, struct source_event *event,
				  struct probe_set *set __maybe_unused, struct error *err)
{
	return source->attach_type ? link_event__with_function(source, event, err) :
				     link_event__without_fields(source, event, err);
}

/* For kernels before Linux 6.6. The kernel takes about 0.1 s to remove each of these uprobes. */
static int attach_one_by_one(const struct source *source, attachments_t *attachments,
			     struct error *err)
{
	const struct probe_trace_event *tev = source->tevs.items[0];

	vec__for_each(site, &tev->sites) {
		struct bpf_link *link = bpf_program__attach_uprobe(
			source->program->prog, tev->retprobe, ANY_TASK, site->where, site->offset);

		if (attachments__add_link(attachments, source, link, NULL, err))
			return error__prefix(err, "%s", site->label);
	}
	return 0;
}

static int uprobe_multi__attach(const struct source *source, const struct attach_context *context,
				struct error *err)
{
	const struct probe_trace_event *tev = source->tevs.items[0];
	u64 *offsets;
	int fd;

	if (!source->attach_type)
		return attach_one_by_one(source, context->attachments, err);
	offsets = link_event__new_site_words(source);
	if (!offsets)
		return error__nomem(err);
	for (size_t i = 0; i < tev->sites.nr; i++)
		offsets[i] = tev->sites.items[i].offset;
	fd = multi_links__attach_uprobes(source__prog_fd(source), tev->sites.items->where, offsets,
					 offsets + tev->sites.nr, tev->sites.nr, tev->retprobe);
	free(offsets);
	if (fd >= 0)
		return attachments__add(context->attachments, (struct attachment){ .fd = fd }, err);
	error__sys(err, -fd, "cannot attach the program to %zu functions", tev->sites.nr);
	return privilege__explain(err, PRIVILEGE_BPF);
}

const struct source_ops uprobe_multi_source = {
	.prog_type = BPF_PROG_TYPE_KPROBE,
	.tasks = TASKS_ALL,
	.resolve = uprobe_multi__resolve,
	.describe_sample = uprobe_multi__describe,
	.attach = uprobe_multi__attach,
};
