// SPDX-License-Identifier: GPL-2.0-only
/* BPF_PROG_TYPE_TRACING programs, which attach by kernel BTF ID: fentry/, fexit/ and tp_btf/. */
#include <bpf/libbpf.h>

#include "util/attach/attachment.h"
#include "util/attach/link-event.h"
#include "util/base/text.h"
#include "util/insn/verdict.h"
#include "util/sys/privilege.h"

static enum bpf_attach_type tracing__attach_type(const struct section_spec *spec)
{
	if (text__after(spec->prefix, "fentry"))
		return BPF_TRACE_FENTRY;
	return text__after(spec->prefix, "fexit") ? BPF_TRACE_FEXIT : BPF_TRACE_RAW_TP;
}

static const char *target_name(const struct source *source)
{
	const char *target = source->program->spec.target, *colon = strchr(target, ':');

	return colon ? colon + 1 : target;
}

static int explain_miss(const struct source *source, struct error *err)
{
	error__set(err, ENOENT, "this kernel's BTF has no %s %s",
		   source->attach_type == BPF_TRACE_RAW_TP ? "tracepoint" : "function",
		   target_name(source));
	if (bpf_file__is_built_in(source->file))
		return error__code(err);
	return error__hint(err, "--skip %s leaves the program out", source->program->spec.name);
}

static int tracing__resolve(struct source *source, struct probe_set *set, struct error *err)
{
	static const struct probe_ops fentry = { .name = "fentry" }, fexit = { .name = "fexit" },
				      tp_btf = { .name = "tp_btf" };

	if (source->attach_type == BPF_TRACE_RAW_TP)
		return link_event__add(source, &tp_btf, set, err);
	return link_event__add(source, source->attach_type == BPF_TRACE_FEXIT ? &fexit : &fentry,
			       set, err);
}

static int tracing__describe(struct source *source, struct source_event *event,
			     struct probe_set *set, struct error *err)
{
	if (source->attach_type == BPF_TRACE_RAW_TP)
		return link_event__with_tracepoint_args(source, event, set, target_name(source),
							err);
	event->output->function = target_name(source);
	return link_event__with_parameters(source, event, set, target_name(source), 0,
					   source->attach_type == BPF_TRACE_FEXIT, err);
}

static int tracing__prepare(struct source *source, struct error *err)
{
	struct bpf_program *prog = source->program->prog;
	int ret = bpf_program__set_attach_target(prog, 0, target_name(source));

	if (ret == -ESRCH || ret == -ENOENT)
		return explain_miss(source, err);
	if (ret) {
		error__sys(err, -ret, "cannot look for %s in the BTF of the kernel and its modules",
			   target_name(source));
		return privilege__explain(err, PRIVILEGE_BPF);
	}
	/* The kernel requires these programs to return 0. A gate already does. */
	return source__has(source, ADD_GATE) ? 0 : verdict__normalize(prog, 0, err);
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
	.resolve = tracing__resolve,
	.describe_sample = tracing__describe,
	.prepare = tracing__prepare,
	.attach = tracing__attach,
};
