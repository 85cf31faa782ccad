// SPDX-License-Identifier: GPL-2.0-only
#include "util/loader/span.h"

#include <sys/sysinfo.h>
#include <unistd.h>

#include "util/fetch/abi.h"
#include "util/probe/span-ends.h"

/* The map holds up to OPEN_SPANS_MAX open spans, or fewer if their strings need much memory. */
#define OPEN_SPANS_MAX	 16384
#define OPEN_SPANS_MIN	 1024
#define OPEN_SPANS_BYTES (16 * MiB)
/* The kernel's LOCAL_FREE_TARGET: how many free entries of an LRU map each CPU may hold back. */
#define LRU_ENTRIES_PER_CPU 128

_Static_assert(FETCH_RESULT_SIGNED == SPAN_RESULT_SIGNED, "the BPF side has its own copy");

static int find_returns(struct source *end, struct probe_set *set, struct error *err)
{
	return span_ends__find(set, &end[-1].tevs, &end->tevs, err);
}

int span__init(struct span *span, struct source *start, struct source *end, struct error *err)
{
	const struct section_spec *spec = &start->program->spec;
	const struct perf_probe_point *point = &spec->point;

	if (!start->ops->has_trace_events)
		return error__set(err, EINVAL,
				  "a span starts at a kprobe, a uprobe or a USDT marker");
	end->program->spec.point.unrecorded = true;
	if (point->timing == TIMING_UNTIL)
		return 0;
	if (spec->kind == SECTION_USDT || point->retprobe || point->line ||
	    (point->function && point->offset)) {
		error__set(err, EINVAL, "--slower-than times a call from its entry, and this is %s",
			   spec->kind == SECTION_USDT ? "a marker" :
			   point->retprobe	      ? "its return" :
							"within a function");
		return error__hint(err, "probe the entry, or say where the span ends with --until");
	}
	span->return_ops = *start->ops;
	span->return_ops.resolve = find_returns;
	end->ops = &span->return_ops;
	return 0;
}

static bool is_in_go(const struct probe_trace_event *tev)
{
	return tev->sites.nr && tev->sites.items->binary &&
	       user_image__is_go(tev->sites.items->binary);
}

static bool share_a_site(const struct probe_trace_event *a, const struct probe_trace_event *b)
{
	for (size_t i = 0; a->retprobe == b->retprobe && i < a->sites.nr; i++) {
		vec__for_each(site, &b->sites) {
			if (site->offset == a->sites.items[i].offset &&
			    strcmp(site->where, a->sites.items[i].where) == 0)
				return true;
		}
	}
	return false;
}

static int check_until(const struct source *start, const struct source *end, struct error *err)
{
	if (start->tevs.nr > 1) {
		error__set(err, EINVAL, "with --until, the probe must be one event, and it is %zu",
			   start->tevs.nr);
		return error__hint(err,
				   "perf bpf check lists them; name one, or give ARGs with types");
	}
	vec__for_each(tev, &end->tevs) {
		if (share_a_site(start->tevs.items[0], *tev))
			return error__set(err, EINVAL, "--until is at the same place as the probe");
	}
	return 0;
}

static int describe_record(const struct probe_trace_event *tev, struct span_settings *settings,
			   struct error *err)
{
	settings->record_size = SPAN_ARGS_OFFSET;
	vec__for_each(arg, &tev->args) {
		if (arg->string && settings->nr_strings == SPAN_STRINGS_MAX)
			return error__set(err, E2BIG, "a span can have %d strings",
					  SPAN_STRINGS_MAX);
		if (arg->string)
			settings->string_offsets[settings->nr_strings++] = settings->record_size;
		if (arg->at_end == SPAN_FIELD_RESULT) {
			settings->result_offset = settings->record_size;
			settings->result_size = arg->size;
		} else if (arg->at_end == SPAN_FIELD_DURATION) {
			settings->duration_offset = settings->record_size;
		}
		settings->record_size += probe_trace_arg__room(arg);
	}
	return 0;
}

static void describe_pairing(const struct source *start, const struct source *end,
			     const struct probe_trace_event *tev, struct span_settings *settings)
{
	settings->event = tev->id;
	settings->min_duration = start->file->spec->min_duration;
	settings->by_frame = start->program->spec.point.timing == TIMING_TO_RETURN;
	settings->chained = settings->by_frame && !tev->ends_at_returns && tev->point_sites > 1;
	settings->goroutines = is_in_go(tev);
	vec__for_each(other, &end->tevs)
		settings->goroutines &= is_in_go(*other);
}

static int add_result(struct span *span, struct source *start, const struct source *end,
		      const struct probe_trace_event *tev, struct error *err)
{
	const struct bpf_output *like = end->events.items->output;
	const char *filter = start->file->spec->filter;
	struct source_event *result = vec__push(&span->results);
	struct span_settings *settings;

	if (!result)
		return error__nomem(err);
	*result = (struct source_event){ .tev = tev,
					 .gate.prog_fd = -1,
					 .output = calloc(1, sizeof(*result->output)) };
	if (!result->output)
		return error__nomem(err);
	settings = &result->gate.settings.span;
	describe_pairing(start, end, tev, settings);
	if (like && like->place != PLACE_IN_FIELD) {
		result->output->place = like->place;
		result->output->function = like->function;
	} else if (settings->by_frame && !tev->ends_at_returns) {
		result->output->place = PLACE_IN_FIELD;
	}
	if (filter && !(result->output->selection.filter =
				(tev->converts ? record_filter__new_converted : record_filter__new)(
					filter, tev->format.data, err)))
		return error__prefix(err, "--filter");
	return describe_record(tev, settings, err);
}

static void give_role(struct source *source)
{
	vec__for_each(event, &source->events) {
		event->gate.settings =
			(struct gate_settings){ .action = GATE_PAIRS,
						.result = event->gate.settings.result };
		bpf_output__delete(event->output);
		event->output = NULL;
	}
}

int span__pair(struct span *span, struct source *start, struct source *end, struct error *err)
{
	if (start->file->spec->until && check_until(start, end, err))
		return error__code(err);
	vec__for_each(tev, &start->tevs) {
		if (add_result(span, start, end, *tev, err))
			return error__code(err);
	}
	give_role(start);
	give_role(end);
	return 0;
}

static int create_shared_maps(struct span *span, struct error *err)
{
	u32 size = sizeof(struct open_span), entries;
	int fd;

	vec__for_each(result, &span->results) {
		const struct gate_settings *settings = &result->gate.settings;

		/* Add one byte, since strings are read with a limit of GATE_STRING_SIZE + 1. */
		if (settings->action == GATE_SENDS)
			size = max_t(u32, size,
				     (sizeof(struct open_span) + settings->span.record_size +
				      settings->span.nr_strings * GATE_STRING_SIZE + 1));
	}
	entries = min(max_t(u32, OPEN_SPANS_BYTES / size, OPEN_SPANS_MIN), (u32)OPEN_SPANS_MAX);
	fd = gate__create_array(BPF_MAP_TYPE_ARRAY, "perf_bpf_blank", size, err);
	if (fd < 0)
		return fd;
	span->blank_fd = fd;
	fd = bpf_map_create(BPF_MAP_TYPE_LRU_HASH, "perf_bpf_spans", sizeof(struct span_key), size,
			    entries + LRU_ENTRIES_PER_CPU * get_nprocs(), NULL);
	if (fd < 0)
		return error__sys(err, -fd, "cannot create the map of open spans");
	span->open_fd = fd;
	return 0;
}

/* Returns how many bytes the return has popped from the stack when a return probe runs. */
static u64 skew_of(const struct probe_trace_event *end)
{
	const struct user_image *binary = end->start ? end->sites.items->binary : NULL;

	if (!end->start || !end->retprobe)
		return 0;
	return binary && binary->file.ehdr.e_machine == EM_386 ? sizeof(u32) : host_abi.stack_args;
}

static void tell_gates(const struct source_event *result, struct source *source,
		       enum span_role role)
{
	vec__for_each(event, &source->events) {
		struct gate_settings *settings = &event->gate.settings;
		const struct probe_trace_event *start = event->tev->start;

		if (role == SPAN_START ? event->tev != result->tev : start && start != result->tev)
			continue;
		settings->with_comm = result->gate.settings.with_comm;
		settings->span = result->gate.settings.span;
		settings->span.role = role;
		settings->span.sp_skew = skew_of(event->tev);
	}
}

int span__create_maps(struct span *span, struct source *start, struct source *end,
		      struct error *err)
{
	if (create_shared_maps(span, err))
		return error__code(err);
	vec__for_each(result, &span->results) {
		struct span_settings *settings = &result->gate.settings.span;
		const struct readable_args args = probe_trace_event__readable_args(result->tev);
		int fd = gate__create_array(BPF_MAP_TYPE_PERCPU_ARRAY, "perf_bpf_timed",
					    sizeof(struct span_counts), err);

		if (fd < 0)
			return fd;
		settings->counts = fd;
		if (gate__create_maps(&result->gate, err))
			return error__code(err);
		result->output->selection.weight_offset =
			readable__offset(&args, settings->duration_offset);
		settings->samples = result->gate.settings.samples;
		settings->open = span->open_fd;
		settings->blank = span->blank_fd;
		tell_gates(result, start, SPAN_START);
		tell_gates(result, end, SPAN_END);
	}
	return 0;
}

void span__exit(struct span *span)
{
	vec__for_each(result, &span->results) {
		if (result->gate.settings.span.counts)
			close(result->gate.settings.span.counts);
		gate__exit(&result->gate);
		bpf_output__delete(result->output);
	}
	vec__exit(&span->results);
	if (span->open_fd)
		close(span->open_fd);
	if (span->blank_fd)
		close(span->blank_fd);
	span->open_fd = span->blank_fd = 0;
}
