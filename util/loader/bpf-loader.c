// SPDX-License-Identifier: GPL-2.0-only
#include "util/loader/bpf-loader.h"

#include <bpf/libbpf.h>

#include "util/base/embed.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/insn/prologue.h"
#include "util/insn/verdict.h"

EMBED_BPF(built_in_object, "loader/built-in");

#define SPAN_ENDS(object) &(object)->sources.items[0], &(object)->sources.items[1]

/* One attempt to load an object. */
struct loading {
	struct probed_object *object;
	struct program *unplaced; /* the program for which prepare_source() failed, or NULL */
};

int bpf__prepare_load(struct probed_object *object, const struct event_spec *spec,
		      const struct compile_opts *compile, struct error *err)
{
	*object = (struct probed_object){
		.gating = { .strings_fd = -1, .scratch_fd = -1, .map_counts_fd = -1 }
	};
	if (spec->kind == EVENT_PROBE ?
		    bpf_file__init_built_in(&object->file, spec, built_in_object,
					    built_in_object_end - built_in_object, err) :
		    bpf_file__init(&object->file, spec, compile, err))
		return error__code(err);
	vec__for_each(program, &object->file.programs) {
		struct source source = { .ops = source_ops__of(program->spec.kind),
					 .file = &object->file,
					 .siblings = &object->sources,
					 .program = program };

		if (source.ops && source.ops->attach_type)
			source.attach_type = source.ops->attach_type(&program->spec);
		source.only_feeds_maps = verdict__is_always_zero(program->prog);
		if (vec__append(&object->sources, source))
			return error__nomem(err);
	}
	if (spec->timing && span__init(&object->span, SPAN_ENDS(object), err))
		return error__prefix(err, "%s", object->file.path);
	return 0;
}

/* Records @err as a failure of @program, or of the whole object if @program is NULL. */
static int add_failure(struct probed_object *object, const struct program *program,
		       struct error *err)
{
	if (program)
		program__blame(&object->file, program, err);
	else
		error__prefix(err, "%s", object->file.path);
	return vec__append(&object->failures, *err) ? error__nomem(err) : 0;
}

static void forget_events(struct source *source)
{
	vec__for_each(event, &source->events) {
		gate__exit(&event->gate);
		bpf_output__delete(event->output);
	}
	vec__exit(&source->events);
	vec__exit(&source->tevs);
}

static int add_event(struct source *source, struct probe_trace_event *tev, struct probe_set *set,
		     struct error *err)
{
	struct source_event *event = vec__push(&source->events);

	if (!event)
		return error__nomem(err);
	*event = (struct source_event){ .tev = tev, .gate.prog_fd = -1 };
	if (!source->ops->describe_sample)
		return 0;
	event->output = calloc(1, sizeof(*event->output));
	return event->output ? source->ops->describe_sample(source, event, set, err) :
			       error__nomem(err);
}

static int place(struct source *source, struct probe_set *set, struct error *err)
{
	int ret = source->ops->resolve ? source->ops->resolve(source, set, err) : 0;

	if (!ret && source->ops->has_trace_events)
		ret = probe_set__create_all(set, &source->tevs, err);
	vec__for_each(tev, &source->tevs)
		ret = ret ?: add_event(source, *tev, set, err);
	return ret;
}

/* Handles a @source whose attach point cannot be used, for the reason in @err. */
static int lose_place(struct probed_object *object, struct source *source, struct error *err)
{
	struct program *program = source->program;
	const enum section_kind kind = program->spec.kind;

	forget_events(source);
	if (object->skip_missing && (err->code == ENOENT || err->code == EOPNOTSUPP) &&
	    kind != SECTION_UPROBE && kind != SECTION_USDT && kind != SECTION_UPROBE_MULTI) {
		pr_notice("%s: %s is left out: %s", object->file.path,
			  bpf_program__name(program->prog), err->message);
		program->skipped = true;
		program->left_out = "this kernel lacks its target";
		return 0;
	}
	program->unplaced = true;
	return add_failure(object, program, err);
}

/* Leaves out both ends of a span, since one is useless without the other. */
static int drop_span(struct probed_object *object)
{
	span__exit(&object->span);
	vec__for_each(source, &object->sources) {
		forget_events(source);
		source->program->skipped = true;
		source->program->left_out =
			source->program->left_out ?: "its other end has no place";
	}
	return 0;
}

int bpf__probe(struct probed_object *object, struct probe_set *set, struct error *err)
{
	vec__for_each(source, &object->sources) {
		struct program *program = source->program;

		if (!program__is_attached(program) || !place(source, set, err))
			continue;
		/* Without sites there is no prologue to fetch the program's arguments. */
		if (program->spec.point.args.nr)
			program->left_out = "its arguments were not found";
		if (lose_place(object, source, err))
			return error__code(err);
		if (object->file.spec->timing)
			return drop_span(object);
	}
	if (object->file.spec->timing && span__pair(&object->span, SPAN_ENDS(object), err))
		return add_failure(object, NULL, err) ?: drop_span(object);
	return 0;
}

static struct source *source_of(const struct loading *loading, const struct program *program)
{
	return &loading->object->sources.items[program - loading->object->file.programs.items];
}

static struct program_type type_of(void *arg, const struct program *program)
{
	const struct source *source = source_of(arg, program);

	return (struct program_type){ source->ops->prog_type, source->attach_type };
}

static bool has_sending_gate(const struct source *source)
{
	vec__for_each(event, &source->events) {
		if (event->gate.settings.action >= GATE_SENDS)
			return source__has(source, ADD_GATE);
	}
	return false;
}

static int prepare_source(struct source *source, struct error *err)
{
	const struct program *program = source->program;

	/*
	 * A sleepable program cannot send samples, so one whose gate sends is loaded as
	 * non-sleepable. If it does need to sleep, that load fails and it is loaded without its
	 * gate.
	 */
	if (text__ends_with(program->spec.prefix ?: "", ".s") && !has_sending_gate(source))
		bpf_program__set_flags(program->prog, BPF_F_SLEEPABLE);
	/* Normalize unattached programs too: a tail-called program's result is its caller's. */
	if (source->ops->has_trace_events && verdict__normalize(program->prog, 1, err))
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
	return task_scope__share(loading->object->gating.opts.scope, loading->object->file.object,
				 err);
}

static int rewrite(void *arg, struct program *program, struct bpf_prog_load_opts *opts,
		   struct error *err)
{
	struct loading *loading = arg;
	struct source *source = source_of(loading, program);

	if (program->spec.point.args.nr && !bpf_file__is_built_in(source->file) &&
	    prologue__prepend(program->prog, opts, &source->tevs, err))
		return error__code(err);
	return gating__link(&loading->object->gating, source, opts, err);
}

/* libbpf stops at the first program that fails. Returns 1 if the load should be retried. */
static int try_to_load(struct probed_object *object, bool *lacks_program, struct error *err)
{
	static const struct load_ops ops = { type_of, prepare, rewrite };
	struct loading loading = { .object = object };
	struct program *culprit;

	if (!bpf_file__load(&object->file, &ops, &loading, &culprit, err)) {
		object->verified = true;
		return 0;
	}
	if (loading.unplaced) {
		loading.unplaced->left_out = "its target was not found";
		return lose_place(object, source_of(&loading, loading.unplaced), err) ?: 1;
	}
	if (!culprit) {
		/*
		 * A later step, such as filling a PROG_ARRAY, may fail for lack of a rejected
		 * program.
		 */
		object->verified = *lacks_program;
		return *lacks_program ? 0 : add_failure(object, NULL, err);
	}
	if (gating__fall_back(source_of(&loading, culprit), err))
		return 1;
	culprit->rejected = *lacks_program = true;
	culprit->left_out = "it is rejected";
	return add_failure(object, culprit, err) ?: 1;
}

int bpf__load(struct probed_object *object, const struct gating_opts *opts, struct error *err)
{
	bool lacks_program = false;
	int ret;

	gating__init(&object->gating, opts, object->file.spec);
	vec__for_each(source, &object->sources) {
		if (!source->program->left_out)
			gating__plan(&object->gating, source);
	}
	vec__for_each(result, &object->span.results)
		gating__plan_samples(&object->gating, object->file.spec, result);
	if (object->span.results.nr && span__create_maps(&object->span, SPAN_ENDS(object), err))
		return add_failure(object, NULL, err);
	while ((ret = try_to_load(object, &lacks_program, err)) > 0)
		;
	if (ret || object->failures.nr)
		return ret;
	vec__for_each(source, &object->sources) {
		if (!ret && !source->program->left_out &&
		    gating__finish(&object->gating, source, err))
			ret = add_failure(object, source->program, err);
	}
	return ret;
}

int bpf__foreach_tev(const struct probed_object *object, bpf_tev_fn fn, void *arg,
		     struct error *err)
{
	vec__for_each(source, &object->sources) {
		vec__for_each(event, &source->events) {
			if ((source->ops->has_trace_events || source__has(source, ADD_GATE)) &&
			    fn(event, source, arg, err))
				return error__code(err);
		}
	}
	vec__for_each(result, &object->span.results) {
		if (fn(result, object->sources.items, arg, err))
			return error__code(err);
	}
	return 0;
}

void bpf__close(struct probed_object *object)
{
	vec__for_each(source, &object->sources) {
		forget_events(source);
		free(source->why_less);
	}
	span__exit(&object->span);
	gating__exit(&object->gating);
	vec__exit(&object->sources);
	vec__exit(&object->failures);
	bpf_file__exit(&object->file);
}
