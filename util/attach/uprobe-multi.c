// SPDX-License-Identifier: GPL-2.0-only
/* Programs on many functions of a file: uprobe.multi/ and uretprobe.multi/. */
#include <bpf/libbpf.h>

#include "util/attach/attachment.h"

static int uprobe_multi__resolve(struct source *source, struct probe_set *set, struct error *err)
{
	struct section_spec spec = source->program->spec;

	spec.kind = SECTION_UPROBE;
	return probe_set__find(set, &spec, &source->tevs, err);
}

/* One uprobe at each site, in every process: nothing would inherit a link on one. */
static int uprobe_multi__attach(const struct source *source, const struct attach_context *context,
				struct error *err)
{
	vec__for_each(tev, &source->tevs) {
		vec__for_each(site, &(*tev)->sites) {
			struct bpf_link *link =
				bpf_program__attach_uprobe(source->program->prog, (*tev)->retprobe,
							   ANY_TASK, site->where, site->offset);

			if (attachments__add_link(context->attachments, source, link, NULL, err))
				return error__code(err);
		}
	}
	return 0;
}

const struct source_ops uprobe_multi_source = {
	.prog_type = BPF_PROG_TYPE_KPROBE,
	.tasks = TASKS_ALL,
	.resolve = uprobe_multi__resolve,
	.attach = uprobe_multi__attach,
};
