// SPDX-License-Identifier: GPL-2.0-only
#include "util/loader/twins.h"

#include <bpf/libbpf.h>
#include <string.h>

#include "util/base/log.h"
#include "util/base/text.h"

enum moment {
	MOMENT_NONE,
	MOMENT_TRACEPOINT,
	MOMENT_ENTRY,
	MOMENT_RETURN,
};

struct hook {
	enum moment moment;
	const char *name;
	int rank; /* of two twins, the one with the lower rank is kept */
};

static struct hook hook_of(const struct program *program)
{
	const struct section_spec *spec = &program->spec;

	if (!program__is_attached(program) || !spec->prefix)
		return (struct hook){};
	if (spec->kind == SECTION_KPROBE && spec->point.function && !spec->point.offset)
		return (struct hook){ spec->point.retprobe ? MOMENT_RETURN : MOMENT_ENTRY,
				      spec->point.function, 1 };
	if (spec->kind == SECTION_RAW_TRACEPOINT)
		return (struct hook){ MOMENT_TRACEPOINT, spec->target, 1 };
	if (spec->kind == SECTION_TRACEPOINT)
		return (struct hook){ MOMENT_TRACEPOINT, strchr(spec->name, ':') + 1, 2 };
	if (spec->kind != SECTION_BTF)
		return (struct hook){};
	return (struct hook){ text__after(spec->prefix, "fentry") ? MOMENT_ENTRY :
			      text__after(spec->prefix, "fexit")  ? MOMENT_RETURN :
								    MOMENT_TRACEPOINT,
			      (strchr(spec->target, ':') ?: spec->target - 1) + 1, 0 };
}

static const struct program *better_twin(const struct bpf_file *file, const struct program *program)
{
	const struct hook own = hook_of(program);

	for (size_t i = 0; own.rank && i < file->programs.nr; i++) {
		const struct hook other = hook_of(&file->programs.items[i]);

		if (other.moment == own.moment && other.rank < own.rank &&
		    strcmp(other.name, own.name) == 0)
			return &file->programs.items[i];
	}
	return NULL;
}

void twins__warn(const struct bpf_file *file)
{
	struct buf pairs = {}, skip = {};

	vec__for_each(program, &file->programs) {
		const struct program *twin = better_twin(file, program);
		const char *name = bpf_program__name(program->prog);

		if (!twin)
			continue;
		buf__printf(&pairs, "%s%s and %s both run at %s", pairs.len ? "; " : "",
			    bpf_program__name(twin->prog), name, hook_of(program).name);
		buf__printf(&skip, "%s%s", skip.len ? "," : "", name);
	}
	if (skip.len) {
		pr_warning("%s: what its programs count may be counted twice: %s", file->path,
			   buf__text(&pairs));
		pr_hint("if they are alternatives for different kernels, give --skip %s",
			skip.data);
	}
	buf__exit(&pairs);
	buf__exit(&skip);
}
