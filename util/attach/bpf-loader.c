// SPDX-License-Identifier: GPL-2.0-only
#include "util/attach/bpf-loader.h"

#include <bpf/libbpf.h>

#include "util/base/text.h"
#include "util/insn/prologue.h"
#include "util/insn/verdict.h"

/* One attempt to load an object. */
struct loading {
	struct probed_object *object;
	const struct task_scope *scope;
	struct program *unplaced; /* whose source could not prepare it */
};

int bpf__prepare_load(struct probed_object *object, const struct event_spec *spec,
		      const struct compile_opts *compile, struct error *err)
{
	*object = (struct probed_object){};
	if (bpf_file__init(&object->file, spec, compile, err))
		return error__code(err);
	vec__for_each(program, &object->file.programs) {
		const struct source source = { .ops = source_ops__of(program->spec.kind),
					       .file = &object->file,
					       .program = program };

		if (vec__append(&object->sources, source))
			return error__nomem(err);
	}
	return 0;
}

/* Takes @err as a failure of @program, or with NULL of the whole object. */
static int add_failure(struct probed_object *object, const struct program *program,
		       struct error *err)
{
	if (program)
		program__blame(&object->file, program, err);
	else
		error__prefix(err, "%s", object->file.path);
	return vec__append(&object->failures, *err) ? error__nomem(err) : 0;
}

static int place(struct source *source, struct probe_set *set, struct error *err)
{
	if (source->ops->resolve && source->ops->resolve(source, set, err))
		return error__code(err);
	vec__for_each(tev, &source->tevs) {
		if (source->ops->has_trace_events && probe_set__create(set, *tev, err))
			return error__code(err);
	}
	return 0;
}

int bpf__probe(struct probed_object *object, struct probe_set *set, struct error *err)
{
	vec__for_each(source, &object->sources) {
		struct program *program = source->program;

		if (!program__is_attached(program) || !place(source, set, err))
			continue;
		program->unplaced = true;
		source->tevs.nr = 0;
		/* Its arguments come from its sites. */
		if (program->spec.point.args.nr)
			program->left_out = "its arguments were not found";
		if (add_failure(object, program, err))
			return error__code(err);
	}
	return 0;
}

static struct program_type type_of(const struct program *program)
{
	const struct source_ops *ops = source_ops__of(program->spec.kind);

	return (struct program_type){ ops->prog_type,
				      ops->attach_type ? ops->attach_type(&program->spec) : 0 };
}

static int prepare_source(struct source *source, struct error *err)
{
	const struct program *program = source->program;

	if (text__ends_with(program->spec.prefix ?: "", ".s"))
		bpf_program__set_flags(program->prog, BPF_F_SLEEPABLE);
	/* Unattached ones too, since the result of a tail call is its caller's. */
	if (source->ops->has_trace_events && verdict__normalize(program->prog, err))
		return error__code(err);
	return source->ops->prepare ? source->ops->prepare(source, err) : 0;
}

static int prepare(void *arg, struct error *err)
{
	struct loading *loading = arg;

	vec__for_each(source, &loading->object->sources) {
		if (!source->program->left_out && prepare_source(source, err)) {
			loading->unplaced = source->program;
			return error__code(err);
		}
	}
	return task_scope__share(loading->scope, loading->object->file.object, err);
}

static int rewrite(void *arg, struct program *program, struct bpf_prog_load_opts *opts,
		   struct error *err)
{
	const struct probed_object *object = ((struct loading *)arg)->object;
	const struct source *source = &object->sources.items[program - object->file.programs.items];

	return program->spec.point.args.nr ?
		       prologue__prepend(program->prog, opts, &source->tevs, err) :
		       0;
}

/* libbpf stops at the first program that fails, so it starts again without that one. */
int bpf__load(struct probed_object *object, const struct task_scope *scope, struct error *err)
{
	static const struct load_ops ops = { type_of, prepare, rewrite };

	for (bool again = false;; again = true) {
		struct loading loading = { .object = object, .scope = scope };
		struct program *culprit;

		if (!bpf_file__load(&object->file, &ops, &loading, &culprit, err))
			break;
		if (loading.unplaced) {
			culprit = loading.unplaced;
			culprit->unplaced = true;
			culprit->left_out = "its target was not found";
		} else if (culprit) {
			culprit->rejected = true;
			culprit->left_out = "it is rejected";
		} else if (again) {
			/* What comes after the programs, such as an array of them, misses one. */
			break;
		}
		if (add_failure(object, culprit, err))
			return error__code(err);
		if (!culprit)
			return 0;
	}
	object->verified = true;
	return 0;
}

int bpf__foreach_tev(const struct probed_object *object, bpf_tev_fn fn, void *arg,
		     struct error *err)
{
	vec__for_each(source, &object->sources) {
		vec__for_each(tev, &source->tevs) {
			if (source->ops->has_trace_events && fn(*tev, source, arg, err))
				return error__code(err);
		}
	}
	return 0;
}

void bpf__close(struct probed_object *object)
{
	vec__for_each(source, &object->sources)
		vec__exit(&source->tevs);
	vec__exit(&object->sources);
	vec__exit(&object->failures);
	bpf_file__exit(&object->file);
}
