// SPDX-License-Identifier: GPL-2.0-only
/* BPF_PROG_TYPE_TRACING, whose place is a type in the kernel's BTF: fentry/, fexit/ and tp_btf/. */
#include <bpf/libbpf.h>

#include "util/attach/attachment.h"
#include "util/base/text.h"
#include "util/sys/privilege.h"

static enum bpf_attach_type tracing__attach_type(const struct section_spec *spec)
{
	if (text__after(spec->prefix, "fentry"))
		return BPF_TRACE_FENTRY;
	return text__after(spec->prefix, "fexit") ? BPF_TRACE_FEXIT : BPF_TRACE_RAW_TP;
}

static int tracing__prepare(struct source *source, struct error *err)
{
	const struct section_spec *spec = &source->program->spec;
	const char *colon = strchr(spec->target, ':'), *name = colon ? colon + 1 : spec->target;
	int ret = bpf_program__set_attach_target(source->program->prog, 0, name);

	if (ret == -ESRCH || ret == -ENOENT) {
		error__set(err, ENOENT, "this kernel's BTF has no %s %s",
			   tracing__attach_type(spec) == BPF_TRACE_RAW_TP ? "tracepoint" :
									    "function",
			   name);
		return error__hint(err, "--skip %s leaves the program out", spec->name);
	}
	if (!ret)
		return 0;
	error__sys(err, -ret, "cannot look for %s in the BTF of the kernel and its modules", name);
	return privilege__explain(err, PRIVILEGE_BPF);
}

static int tracing__attach(const struct source *source, const struct attach_context *context,
			   struct error *err)
{
	return attachments__add_link(context->attachments, source,
				     bpf_program__attach_trace(source->program->prog),
				     "CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS", err);
}

const struct source_ops tracing_source = {
	.prog_type = BPF_PROG_TYPE_TRACING,
	.attach_type = tracing__attach_type,
	.tasks = TASKS_ALL,
	.prepare = tracing__prepare,
	.attach = tracing__attach,
};
