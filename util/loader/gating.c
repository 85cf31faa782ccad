// SPDX-License-Identifier: GPL-2.0-only
#include "util/loader/gating.h"

#include <fcntl.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/event/cut-strings.h"
#include "util/insn/prologue.h"
#include "util/object/verifier-log.h"

/* The number of redirects that a gate needs in addition to wrappers[]. */
#define GATE_REDIRECTS 3

static const struct {
	struct redirect plain;
	const char *stamped; /* the section to use instead for ADD_STAMPS, or NULL */
} wrappers[] = {
	{ { BPF_FUNC_perf_event_output, .section = "linked/perf_event_output" }, NULL },
	{ { BPF_FUNC_ringbuf_reserve, .section = "linked/ringbuf_reserve" },
	  "linked/ringbuf_reserve_stamped" },
	{ { BPF_FUNC_ringbuf_output, .section = "linked/ringbuf_output" },
	  "linked/ringbuf_output_stamped" },
	{ { BPF_FUNC_ringbuf_reserve_dynptr, .section = "linked/ringbuf_reserve_dynptr" }, NULL },
};

/* The state of one call to gating__link(). */
struct linking {
	struct gating *gating;
	struct source *source;
	const struct bpf_prog_load_opts *opts;
	struct gate_settings common; /* the settings that all of the program's gates share */
	struct redirect redirects[ARRAY_SIZE(wrappers) + GATE_REDIRECTS];
	size_t nr_wrappers;
};

void gating__init(struct gating *gating, const struct gating_opts *opts,
		  const struct event_spec *spec)
{
	struct error unused; /* bad terms are reported when the evsels are created */

	*gating = (struct gating){ *opts, *opts->sampling, .strings_fd = -1, .scratch_fd = -1,
				   .map_counts_fd = -1 };
	vec__for_each(term, &spec->terms)
		sampling__apply_term(&gating->sampling, term, &unused);
}

void gating__plan_samples(const struct gating *gating, const struct event_spec *spec,
			  struct source_event *event)
{
	const struct event_modifiers *mods = &spec->modifiers;
	const bool chosen = event_modifiers__choose_level(mods);
	const struct sampling *sampling = &gating->sampling;
	struct selection *selection = &event->output->selection;
	struct gate_settings *settings = &event->gate.settings;

	selection->exclude_user = chosen && !mods->user;
	selection->exclude_kernel = chosen && !mods->kernel;
	settings->with_comm = !!selection->filter;
	settings->action = GATE_SENDS;
	if (gating->opts.counts_suffice) {
		if (!selection__needs_hits(selection))
			settings->action = GATE_COUNTS;
		if (settings->action == GATE_COUNTS && settings->func_ip &&
		    spec->kind == EVENT_PROBE)
			settings->nr_sites = event->tev->sites.nr;
	} else if (sampling->period > 1) {
		if (selection__needs_hits(selection))
			selection->period = sampling->period;
		else
			settings->period = sampling->period;
	} else if (!sampling->period && sampling->frequency) {
		selection->interval = NSEC_PER_SEC / min(sampling->frequency, (u64)NSEC_PER_SEC);
	}
}

static bool copies_strings(const struct gating *gating, const struct source_event *event)
{
	return event->gate.settings.action == GATE_RETURNS && !gating->opts.counts_suffice &&
	       cut_strings__can_mend(event->tev);
}

/* A marker's own fields are left out, since its sites are told apart only if it has ARGs. */
static bool checks_args(const struct gating *gating, const struct source *source,
			const struct source_event *event)
{
	return event->gate.settings.action == GATE_RETURNS && source->program->spec.point.args.nr &&
	       (!gating->opts.counts_suffice || source->file->spec->filter) &&
	       prologue__reads_memory(event->tev);
}

void gating__plan(const struct gating *gating, struct source *source)
{
	source->wanted = source->events.nr && !source->why_less ? ADD_GATE : 0;
	source->allowed = ADD_GATE | ADD_WRAPPERS | ADD_STAMPS | ADD_STRINGS;
	vec__for_each(event, &source->events) {
		struct gate_settings *settings = &event->gate.settings;

		settings->target_only =
			source->file->spec->target_only || settings->action == GATE_PAIRS;
		settings->preemptible = source->ops->prog_type != BPF_PROG_TYPE_TRACEPOINT;
		if (event->output)
			gating__plan_samples(gating, source->file->spec, event);
		else if (source->wanted &&
			 (copies_strings(gating, event) || checks_args(gating, source, event)))
			source->wanted |= ADD_STRINGS;
	}
}

/*
 * @asks is set if the code looks tasks up in the scope. Otherwise it needs only our PID namespace.
 */
static int use_scope(struct linking *linking, bool asks, struct error *err)
{
	struct task_scope *scope = linking->gating->opts.scope;

	scope->asked |= asks;
	if (task_scope__create(scope, err))
		return error__code(err);
	linking->common.program.scope_config = scope->config_fd;
	linking->common.program.scope_tasks = scope->tasks_fd;
	return 0;
}

static bool is_wrapped(const struct loaded_map *map)
{
	return map->type == BPF_MAP_TYPE_PERF_EVENT_ARRAY || map->type == BPF_MAP_TYPE_RINGBUF;
}

/* Returns true if @prog refers to the map @fd. A negative @fd matches any map or global. */
static bool uses_map(const struct bpf_program *prog, int fd)
{
	const struct bpf_insn *insns = bpf_program__insns(prog);

	for (size_t i = 0; i < bpf_program__insn_cnt(prog); i++) {
		if (insns[i].code == (BPF_LD | BPF_IMM | BPF_DW) &&
		    (insns[i].src_reg == BPF_PSEUDO_MAP_FD ||
		     insns[i].src_reg == BPF_PSEUDO_MAP_VALUE) &&
		    (fd < 0 || insns[i].imm == fd))
			return true;
	}
	return false;
}

static int set_up_wrappers(struct linking *linking, struct error *err)
{
	struct program_settings *settings = &linking->common.program;
	struct gating *gating = linking->gating;

	if (gating->map_counts_fd < 0) {
		gating->map_counts_fd = gate__create_array(BPF_MAP_TYPE_ARRAY, "perf_bpf_maps",
							   sizeof(struct map_counts), err);
		if (getrandom(&gating->stamp_magic, sizeof(gating->stamp_magic), GRND_NONBLOCK) < 0)
			gating->stamp_magic = LINK_NUMBER;
		gating->stamp_magic |= 1;
	}
	if (gating->map_counts_fd < 0 ||
	    use_scope(linking, linking->redirects[0].number == BPF_FUNC_perf_event_output, err))
		return error__code(err);
	settings->map_counts = gating->map_counts_fd;
	settings->stamp_magic = gating->stamp_magic;
	/* Omit maps that the program does not use: the kernel may not allow them for its type. */
	vec__for_each(map, &linking->source->file->maps) {
		if (is_wrapped(map) && settings->nr_maps < GATE_MAPS_MAX)
			settings->maps[settings->nr_maps++] =
				uses_map(linking->source->program->prog, map->fd) ? map->fd : 0;
	}
	return 0;
}

static void choose_wrappers(struct linking *linking)
{
	struct source *source = linking->source;
	const struct bpf_program *prog = source->program->prog;

	for (size_t i = 0; i < ARRAY_SIZE(wrappers); i++) {
		struct redirect redirect = wrappers[i].plain;

		if ((redirect.number == BPF_FUNC_perf_event_output &&
		     !linking->common.program.scoped) ||
		    !insns__call_helper(bpf_program__insns(prog), bpf_program__insn_cnt(prog),
					redirect.number))
			continue;
		source->wanted |= ADD_WRAPPERS | (wrappers[i].stamped ? ADD_STAMPS : 0);
		if (wrappers[i].stamped && source__has(source, ADD_STAMPS))
			redirect.section = wrappers[i].stamped;
		if (source__has(source, ADD_WRAPPERS))
			linking->redirects[linking->nr_wrappers++] = redirect;
	}
}

static const char *sender_of(const struct gate_settings *settings)
{
	if (settings->span.role)
		return settings->span.role == SPAN_START ? "span/start" : "span/end";
	if (settings->nr_strings)
		return "linked/send_strings";
	if (settings->checks_args)
		return "linked/only_check_args";
	if (settings->marker_fields)
		return "linked/send_marker";
	return settings->record_size ? "linked/send_record" : "linked/send_words";
}

/* Links the program with its wrappers and the gate of @event. A NULL @event means no gate. */
static int link_one(struct linking *linking, const struct source_event *event,
		    struct linked_program *linked, struct error *err)
{
	const struct source *source = linking->source;
	struct link_request request = {
		.prog = source->program->prog,
		.opts = linking->opts,
		.btf = bpf_object__btf(source->file->object),
		.redirects = linking->redirects,
		.nr_redirects = linking->nr_wrappers,
		.settings = &linking->common,
	};
	struct assembly finder = {};
	struct gate_settings settings;
	int ret = 0;

	if (event) {
		settings = event->gate.settings;
		settings.program = linking->common.program;
		request.settings = &settings;
		request.entry = "linked/gate";
		linking->redirects[request.nr_redirects++] =
			(struct redirect){ LINK_IN_SCOPE, .section = "linked/in_scope" };
		linking->redirects[request.nr_redirects++] =
			(struct redirect){ LINK_SEND, .section = sender_of(&settings) };
		linking->redirects[request.nr_redirects++] =
			(struct redirect){ LINK_FETCH, .code = &finder };
		if (settings.nr_strings || settings.checks_args)
			ret = prologue__arg_checker(&finder, event->tev, settings.nr_strings, err);
		else if (settings.span.role == SPAN_START)
			ret = prologue__span_filler(&finder, event->tev, err);
	}
	linked_program__exit(linked);
	ret = ret ?: linked_program__init(linked, &request, err);
	assembly__exit(&finder);
	return ret;
}

static int set_up_strings(struct linking *linking, struct source_event *event, struct error *err)
{
	struct gate_settings *settings = &event->gate.settings;
	struct gating *gating = linking->gating;

	settings->nr_strings = 0;
	settings->checks_args = source__has(linking->source, ADD_STRINGS) &&
				checks_args(gating, linking->source, event);
	settings->in_kernel =
		(settings->span.role || settings->checks_args) && !event->tev->ops->user_memory;
	if (!source__has(linking->source, ADD_STRINGS) || !copies_strings(gating, event))
		return 0;
	if (gating->strings_fd < 0)
		gating->strings_fd = gate__create_strings_scratch(err);
	if (gating->strings_fd < 0)
		return gating->strings_fd;
	settings->strings_scratch = gating->strings_fd;
	cut_strings__describe(event->tev, settings);
	return 0;
}

static int set_up_gate(struct linking *linking, struct source_event *event, struct error *err)
{
	struct gate *gate = &event->gate;
	struct gate_settings *settings = &gate->settings;
	struct gating *gating = linking->gating;

	gate__exit(gate);
	if (set_up_strings(linking, event, err))
		return error__code(err);
	if (linking->common.program.scoped &&
	    (settings->action != GATE_RETURNS || settings->target_only || settings->in_kernel) &&
	    use_scope(linking, true, err))
		return error__code(err);
	gating->opts.scope->needs_tids |= settings->task_field && linking->common.program.scoped;
	if (settings->record_size && settings->action == GATE_SENDS) {
		if (gating->scratch_fd < 0)
			gating->scratch_fd =
				gate__create_array(BPF_MAP_TYPE_PERCPU_ARRAY, "perf_bpf_record",
						   sizeof(struct gate_record), err);
		if (gating->scratch_fd < 0)
			return gating->scratch_fd;
		settings->scratch = gating->scratch_fd;
	}
	return gate__create_maps(gate, err);
}

static int explain_refusal(const struct bpf_program *prog, const struct bpf_prog_load_opts *opts,
			   int code, struct error *err)
{
	if (!*opts->log_buf)
		return error__sys(err, code, "the kernel refuses it");
	log__lines(LOG_VERBOSE, opts->log_buf);
	return verifier_log__explain(opts->log_buf, strnlen(opts->log_buf, opts->log_size),
				     bpf_program__name(prog), code, err);
}

static int load_gate(struct linking *linking, struct source_event *event, struct error *err)
{
	const struct bpf_program *prog = linking->source->program->prog;
	struct linked_program linked = {};
	int ret = link_one(linking, event, &linked, err);

	if (!ret) {
		size_t log_size;

		/* With a buffer and no level, libbpf asks for the log only after a failure. */
		linked.opts.log_buf = (char *)bpf_program__log_buf(prog, &log_size);
		linked.opts.log_size = log_size;
		ret = bpf_prog_load(bpf_program__type(prog), bpf_program__name(prog),
				    linking->source->file->license, linked.code.insns.items,
				    linked.code.insns.nr, &linked.opts);
		event->gate.prog_fd = max(ret, -1);
		ret = ret < 0 ? explain_refusal(prog, &linked.opts, -ret, err) : 0;
	}
	linked_program__exit(&linked);
	return ret;
}

/*
 * libbpf fills PROG_ARRAYs with the programs that it loads, and a tail call must reach the program
 * itself, not a gate. So libbpf may not load a gate in an object that has a PROG_ARRAY.
 */
static bool may_be_tail_called(const struct bpf_file *file)
{
	vec__for_each(map, &file->maps) {
		if (map->type == BPF_MAP_TYPE_PROG_ARRAY)
			return true;
	}
	return false;
}

int gating__link(struct gating *gating, struct source *source, struct bpf_prog_load_opts *opts,
		 struct error *err)
{
	struct linking linking = { .gating = gating, .source = source, .opts = opts };
	struct linked_program *linked = &gating->linked;
	const struct source_event *for_libbpf = NULL;

	linking.common.program.scoped = !target__is_machine(gating->opts.target);
	linking.common.program.original_only = gating->sampling.no_inherit;
	source->only_feeds_maps &= uses_map(source->program->prog, -1);
	choose_wrappers(&linking);
	if (linking.nr_wrappers && set_up_wrappers(&linking, err))
		return error__code(err);
	for (size_t i = 0; source__has(source, ADD_GATE) && i < source->events.nr; i++) {
		struct source_event *event = &source->events.items[i];

		if (set_up_gate(&linking, event, err))
			return error__code(err);
		if (!for_libbpf && !may_be_tail_called(source->file))
			for_libbpf = event;
		else if (load_gate(&linking, event, err))
			return error__code(err);
	}
	if (!for_libbpf && !linking.nr_wrappers)
		return 0;
	if (link_one(&linking, for_libbpf, linked, err))
		return error__code(err);
	memcpy(opts, &linked->opts, linked->opts.sz);
	if (bpf_program__set_insns(source->program->prog, linked->code.insns.items,
				   linked->code.insns.nr))
		return error__nomem(err);
	return 0;
}

/*
 * The order of attempts is: all additions; without stamps, strings or both; only the wrappers; only
 * the gate; and no additions.
 */
bool gating__fall_back(struct source *source, const struct error *why)
{
	const unsigned int had = source->wanted & source->allowed;
	const char *reason = strstr(why->message, ": ");

	/* The built-in program does nothing without its gate. */
	if (!had || (had == ADD_GATE && bpf_file__is_built_in(source->file)))
		return false;
	if (had & ADD_STAMPS) {
		source->allowed &= ~ADD_STAMPS;
		return true;
	}
	if (had & ADD_STRINGS) {
		source->allowed = (source->allowed & ~ADD_STRINGS) | ADD_STAMPS;
		return true;
	}
	if (had == (ADD_GATE | ADD_WRAPPERS))
		source->allowed = ADD_WRAPPERS;
	else
		source->allowed = had == ADD_WRAPPERS ? ADD_GATE : 0;
	if (!source->why_less)
		source->why_less = strdup(reason ? reason + 2 : why->message);
	return true;
}

int gating__finish(struct gating *gating, const struct source *source, struct error *err)
{
	const bool unwrapped =
		(source->wanted & ADD_WRAPPERS) && !source__has(source, ADD_WRAPPERS);
	const int first_gate = source->events.nr ? source->events.items[0].gate.prog_fd : -1;
	u32 index = 0;

	vec__for_each(map, &source->file->maps) {
		if (!is_wrapped(map))
			continue;
		map->counts_fd = gating->map_counts_fd;
		map->counts_index = min(index, (u32)GATE_MAPS_MAX);
		map->stamp_magic = gating->stamp_magic;
		map->unwatched |= index++ >= GATE_MAPS_MAX || unwrapped;
	}
	if (source->file->spec->target_only && source->events.nr && !source__has(source, ADD_GATE))
		return error__set(err, EINVAL,
				  "--target-only needs a gate, which it cannot have: %s",
				  source->why_less ?: "out of memory");
	/* Replace the program's fd, so that libbpf attaches the gate in place of the program. */
	if (source__has(source, ADD_GATE) && first_gate >= 0 &&
	    dup3(first_gate, source__prog_fd(source), O_CLOEXEC) < 0)
		return error__sys(err, errno, "cannot put its gate in its place");
	return 0;
}

void gating__exit(struct gating *gating)
{
	linked_program__exit(&gating->linked);
	file__close(&gating->strings_fd);
	file__close(&gating->scratch_fd);
	file__close(&gating->map_counts_fd);
}
