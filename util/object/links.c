// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/links.h"

#include <bpf/libbpf.h>
#include <stdio.h>
#include <string.h>

#include "util/object/libbpf-log.h"
#include "util/probe/usdt.h"
#include "util/sys/privilege.h"
#include "util/sys/tracing.h"

/* A link on one process would miss its children, since nothing inherits it. */
#define EVERY_PROCESS (-1)

/* The kernel's own ENOTSUPP, which leaks out of bpf(). */
#define KERNEL_ENOTSUPP 524

struct link_ops {
	int (*prepare)(struct program *program, struct error *err);
	int (*find)(struct program *program, struct probe_set *set, struct error *err);
	/* Returns a negative errno, with the reason in libbpf's log. */
	int (*attach)(struct program *program);
	const char *missing;	 /* what ENOENT means */
	const char *unsupported; /* what the kernel needs */
};

static int keep(struct program *program, struct bpf_link *link)
{
	if (!link)
		return -errno;
	if (!vec__append(&program->links, link))
		return 0;
	bpf_link__destroy(link);
	return -ENOMEM;
}

static int ignore_event(const char *sys __maybe_unused, const char *event __maybe_unused,
			void *arg __maybe_unused, struct error *err __maybe_unused)
{
	return 0;
}

/* A few tracepoints have no event in tracefs, and those of modules are not in vmlinux's BTF. */
static int raw_tracepoint__find(struct program *program, struct probe_set *set __maybe_unused,
				struct error *err)
{
	const char *name = program->spec.target;
	char pattern[128];

	snprintf(pattern, sizeof(pattern), "*:%s", name);
	if (tracing__check(err))
		return error__code(err);
	if (!tracing__for_each_event(pattern, ignore_event, NULL, err) ||
	    libbpf_find_vmlinux_btf_id(name, BPF_TRACE_RAW_TP) > 0)
		return 0;
	return error__set(err, ENOENT, "this kernel has no tracepoint %s", name);
}

static int raw_tracepoint__attach(struct program *program)
{
	return keep(program,
		    bpf_program__attach_raw_tracepoint(program->prog, program->spec.target));
}

static int btf__prepare(struct program *program, struct error *err)
{
	const struct section_spec *spec = &program->spec;
	const char *colon = strchr(spec->target, ':'), *name = colon ? colon + 1 : spec->target;
	int ret = bpf_program__set_attach_target(program->prog, 0, name);

	if (ret == -ESRCH || ret == -ENOENT) {
		error__set(err, ENOENT, "this kernel's BTF has no %s %s",
			   strcmp(spec->prefix, "tp_btf") == 0 ? "tracepoint" : "function", name);
		return error__hint(err, "--skip %s leaves the program out", spec->name);
	}
	if (!ret)
		return 0;
	error__sys(err, -ret, "cannot look for %s in the BTF of the kernel and its modules", name);
	return privilege__explain(err, PRIVILEGE_BPF);
}

static int btf__attach(struct program *program)
{
	return keep(program, bpf_program__attach_trace(program->prog));
}

static int usdt__find_file(struct program *program, struct probe_set *set, struct error *err)
{
	struct exec_path found;

	if (usdt__find(&found, &program->spec, set->task, err))
		return error__code(err);
	program->spec.exec = arena__strdup(&program->spec.strings, found.path);
	return program->spec.exec ? 0 : error__nomem(err);
}

static int usdt__attach(struct program *program)
{
	const struct section_spec *spec = &program->spec;

	return keep(program, bpf_program__attach_usdt(program->prog, EVERY_PROCESS, spec->exec,
						      spec->provider, spec->marker, NULL));
}

static int kprobe_multi__attach(struct program *program)
{
	LIBBPF_OPTS(bpf_kprobe_multi_opts, opts, .retprobe = program->spec.point.retprobe);

	return keep(program, bpf_program__attach_kprobe_multi_opts(program->prog,
								   program->spec.target, &opts));
}

/* It is attached as one uprobe at each site, which older kernels and libbpfs can do too. */
static int uprobe_multi__prepare(struct program *program, struct error *err __maybe_unused)
{
	bpf_program__set_expected_attach_type(program->prog, 0);
	return 0;
}

static int uprobe_multi__find(struct program *program, struct probe_set *set, struct error *err)
{
	struct section_spec spec = program->spec;

	spec.kind = SECTION_UPROBE;
	return probe_set__find(set, &spec, &program->tevs, err);
}

static int uprobe_multi__attach(struct program *program)
{
	int ret = 0;

	vec__for_each(tev, &program->tevs) {
		vec__for_each(site, &(*tev)->sites) {
			if (!ret)
				ret = keep(program,
					   bpf_program__attach_uprobe(
						   program->prog, (*tev)->retprobe, EVERY_PROCESS,
						   site->where, site->offset));
		}
	}
	return ret;
}

static const struct link_ops kinds[NR_SECTION_KINDS] = {
	[SECTION_RAW_TRACEPOINT] = {
		.find = raw_tracepoint__find,
		.attach = raw_tracepoint__attach,
		.missing = "this kernel has no such tracepoint",
	},
	[SECTION_BTF] = {
		.prepare = btf__prepare,
		.attach = btf__attach,
		.unsupported = "CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS",
	},
	[SECTION_USDT] = {
		.find = usdt__find_file,
		.attach = usdt__attach,
	},
	[SECTION_KPROBE_MULTI] = {
		.attach = kprobe_multi__attach,
		.missing = "no function that this kernel can trace matches",
		.unsupported = "CONFIG_FPROBE",
	},
	[SECTION_UPROBE_MULTI] = {
		.prepare = uprobe_multi__prepare,
		.find = uprobe_multi__find,
		.attach = uprobe_multi__attach,
	},
};

bool links__handles(const struct program *program)
{
	return program__is_attached(program) && kinds[program->spec.kind].attach;
}

int links__prepare(struct program *program, struct error *err)
{
	const struct link_ops *ops = &kinds[program->spec.kind];

	return ops->prepare ? ops->prepare(program, err) : 0;
}

int links__find(struct program *program, struct probe_set *set, struct error *err)
{
	const struct link_ops *ops = &kinds[program->spec.kind];

	return ops->find ? ops->find(program, set, err) : 0;
}

int links__attach(struct program *program, struct error *err)
{
	const struct link_ops *ops = &kinds[program->spec.kind];
	int ret;

	if (!links__handles(program))
		return 0;
	libbpf_log__start();
	ret = ops->attach(program);
	if (!ret)
		return 0;
	if (ops->missing && (ret == -ENOENT || ret == -ESRCH))
		return error__set(err, ENOENT, "%s", ops->missing);
	if (ops->unsupported && (ret == -EOPNOTSUPP || ret == -KERNEL_ENOTSUPP))
		return error__set(err, EOPNOTSUPP,
				  "this kernel cannot attach %s programs (%s is off)",
				  program->spec.prefix, ops->unsupported);
	libbpf_log__explain(err, -ret);
	return privilege__explain(err, PRIVILEGE_BPF);
}

void links__detach(struct program *program)
{
	vec__for_each(link, &program->links)
		bpf_link__destroy(*link);
	vec__exit(&program->links);
}
