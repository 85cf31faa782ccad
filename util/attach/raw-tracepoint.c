// SPDX-License-Identifier: GPL-2.0-only
/* Programs that take a tracepoint's raw arguments: raw_tp/. */
#include <bpf/libbpf.h>
#include <stdio.h>

#include "util/attach/attachment.h"
#include "util/attach/link-event.h"
#include "util/sys/tracing.h"

static const struct probe_ops kind = { .name = "raw_tp" };

static int ignore_event(const char *sys __maybe_unused, const char *event __maybe_unused,
			void *arg __maybe_unused, struct error *err __maybe_unused)
{
	return 0;
}

/*
 * Checks both tracefs and BTF: a few tracepoints have no event in tracefs, and those of modules are
 * not in vmlinux's BTF.
 */
static int raw_tracepoint__resolve(struct source *source, struct probe_set *set, struct error *err)
{
	const char *name = source->program->spec.target;
	char pattern[128];

	snprintf(pattern, sizeof(pattern), "*:%s", name);
	if (tracing__check(err))
		return error__code(err);
	if (!tracing__for_each_event(pattern, ignore_event, NULL, err) ||
	    libbpf_find_vmlinux_btf_id(name, BPF_TRACE_RAW_TP) > 0)
		return link_event__add(source, &kind, set, err);
	return error__set(err, ENOENT, "this kernel has no tracepoint %s", name);
}

static int raw_tracepoint__describe(struct source *source, struct source_event *event,
				    struct probe_set *set, struct error *err)
{
	return link_event__with_tracepoint_args(source, event, set, source->program->spec.target,
						err);
}

static int raw_tracepoint__attach(const struct source *source, const struct attach_context *context,
				  struct error *err)
{
	const struct program *program = source->program;
	struct bpf_link *link =
		bpf_program__attach_raw_tracepoint(program->prog, program->spec.target);

	if (!link && errno == ENOENT)
		return error__set(err, ENOENT, "this kernel has no such tracepoint");
	if (!link && errno == EINVAL)
		return error__set(err, EINVAL,
				  "the program reads more arguments than %s has in this kernel",
				  program->spec.target);
	return attachments__add_link(context->attachments, source, link, NULL, err);
}

const struct source_ops raw_tracepoint_source = {
	.prog_type = BPF_PROG_TYPE_RAW_TRACEPOINT,
	.tasks = TASKS_ALL,
	.resolve = raw_tracepoint__resolve,
	.describe_sample = raw_tracepoint__describe,
	.attach = raw_tracepoint__attach,
};
