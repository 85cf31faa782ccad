// SPDX-License-Identifier: GPL-2.0-only
/* Programs on many kernel functions through one link: kprobe.multi/ and kretprobe.multi/. */
#include <bpf/bpf.h>
#include <bpf/libbpf.h>

#include "util/attach/attachment.h"

static enum bpf_attach_type
kprobe_multi__attach_type(const struct section_spec *spec __maybe_unused)
{
	return BPF_TRACE_KPROBE_MULTI;
}

/* A kernel that knows such links gets as far as looking for the function. */
static bool kernel_knows_links(const struct program *program)
{
	LIBBPF_OPTS(bpf_link_create_opts, opts, .kprobe_multi.cnt = 1,
		    .kprobe_multi.syms = (const char *[]){ "no such function" });

	return bpf_link_create(bpf_program__fd(program->prog), 0, BPF_TRACE_KPROBE_MULTI, &opts) !=
	       -EINVAL;
}

static int kprobe_multi__attach(const struct source *source, const struct attach_context *context,
				struct error *err)
{
	const struct program *program = source->program;
	LIBBPF_OPTS(bpf_kprobe_multi_opts, opts, .retprobe = program->spec.point.retprobe);
	struct bpf_link *link =
		bpf_program__attach_kprobe_multi_opts(program->prog, program->spec.target, &opts);

	if (!link && (errno == ENOENT || errno == ESRCH))
		return error__set(err, ENOENT, "no function that this kernel can trace matches");
	if (!link && errno == EINVAL) {
		if (!kernel_knows_links(program))
			return error__set(
				err, EOPNOTSUPP,
				"this kernel cannot attach %s programs (they need Linux 5.18)",
				program->spec.prefix);
		errno = EINVAL;
	}
	return attachments__add_link(context->attachments, source, link, "CONFIG_FPROBE", err);
}

const struct source_ops kprobe_multi_source = {
	.prog_type = BPF_PROG_TYPE_KPROBE,
	.attach_type = kprobe_multi__attach_type,
	.tasks = TASKS_ALL,
	.attach = kprobe_multi__attach,
};
