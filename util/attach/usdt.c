// SPDX-License-Identifier: GPL-2.0-only
/* Programs on USDT markers: usdt/. */
#include <bpf/libbpf.h>

#include "util/attach/attachment.h"
#include "util/probe/usdt.h"

static int usdt__resolve(struct source *source, struct probe_set *set, struct error *err)
{
	struct section_spec *spec = &source->program->spec;
	struct exec_path found;

	if (usdt__find(&found, spec, set->task, err))
		return error__code(err);
	spec->exec = arena__strdup(&spec->strings, found.path);
	return spec->exec ? 0 : error__nomem(err);
}

/* A link on one process would miss its children, since nothing inherits it. */
static int usdt__attach(const struct source *source, const struct attach_context *context,
			struct error *err)
{
	const struct section_spec *spec = &source->program->spec;

	return attachments__add_link(context->attachments, source,
				     bpf_program__attach_usdt(source->program->prog, ANY_TASK,
							      spec->exec, spec->provider,
							      spec->marker, NULL),
				     NULL, err);
}

const struct source_ops usdt_source = {
	.prog_type = BPF_PROG_TYPE_KPROBE,
	.tasks = TASKS_ALL,
	.resolve = usdt__resolve,
	.attach = usdt__attach,
};
