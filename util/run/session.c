// SPDX-License-Identifier: GPL-2.0-only
#include "util/run/session.h"

#include "util/attach/attachment.h"
#include "util/compat/lost-records.h"
#include "util/event/output-evsels.h"
#include "util/object/library-log.h"
#include "util/run/heirs.h"
#include "util/sys/perf-event.h"
#include "util/sys/privilege.h"

struct opening {
	struct session *session;
	const struct plan *plan;
	struct heirs heirs;
};

static int open_anchors(const struct opening *opening, pid_t tid, struct error *err)
{
	vec__for_each(anchor, &opening->plan->evlist.anchors) {
		struct perf_event_attr attr = perf_event__idle_trace_attr(anchor->id);
		int fd;

		attr.inherit = anchor->inherit;
		attr.enable_on_exec = opening->plan->target.kind == TARGET_WORKLOAD;
		fd = perf_event__open(&attr, tid, -1);
		if (fd == -ESRCH)
			break;
		if (fd < 0) {
			error__sys(err, -fd, "cannot plant a uprobe in task %d", tid);
			return privilege__explain(err, PRIVILEGE_PERF_EVENT);
		}
		if (attachments__add(&opening->session->attachments,
				     (struct attachment){ .fd = fd }, err))
			return error__code(err);
	}
	return 0;
}

static int before_thread(void *arg, pid_t tid, struct error *err)
{
	const struct opening *opening = arg;

	swap_guard__add_thread(&opening->session->swap_guard, tid);
	return task_scope__add_thread(&opening->plan->scope, &opening->plan->target, tid, err) ?:
		       open_anchors(opening, tid, err);
}

static int after_event(void *arg __maybe_unused, const struct event_fd *event, struct error *err)
{
	const struct source *source = event->evsel->source;

	return source && source->ops->attach_event ? source->ops->attach_event(source, event, err) :
						     0;
}

static void after_new_thread(void *arg, pid_t tid)
{
	struct opening *opening = arg;

	if (opening->plan->evlist.tracker.attr.inherit)
		heirs__follow(&opening->heirs, opening->plan->target.cpus, tid);
}

static bool is_heir(void *arg, pid_t tid)
{
	struct opening *opening = arg;

	return heirs__include(&opening->heirs, tid);
}

static int open_events(struct session *session, struct plan *plan, struct error *err)
{
	struct opening opening = { .session = session, .plan = plan };
	struct open_hooks hooks = { .before_thread = before_thread,
				    .after_event = after_event,
				    .after_new_thread = after_new_thread,
				    .is_heir = is_heir,
				    .arg = &opening };
	int ret;

	if (swap_guard__start(&session->swap_guard, &plan->evlist, &plan->target, err))
		return error__code(err);
	if (session->swap_guard.evlist)
		hooks.fds_per_thread = perf_cpu_map__nr(plan->target.cpus) + 1;
	hooks.fds_per_thread += plan->evlist.anchors.nr;
	ret = event_fds__open(&session->fds, &plan->evlist, &plan->target, &hooks, err);
	heirs__exit(&opening.heirs);
	return ret;
}

static int attach_programs(struct session *session, const struct plan *plan, struct error *err)
{
	const struct attach_context context = { &plan->evlist, &plan->target,
						&session->attachments };

	vec__for_each(object, &plan->objects) {
		for (size_t i = 0, last = object->sources.nr - 1; i < object->sources.nr; i++) {
			/* Attach the end of a span first, so that every start has its end seen. */
			const struct source *source =
				&object->sources.items[object->file.spec->timing ? last - i : i];

			if (!program__is_attached(source->program) || !source->ops->attach)
				continue;
			library_log__start();
			if (source->ops->attach(source, &context, err))
				return program__blame(source->file, source->program, err);
		}
	}
	return 0;
}

/* An event's inherit term overrides -i. */
static bool scope_inherits(const struct plan *plan)
{
	bool inherit = !plan->opts->sampling.no_inherit;

	vec__for_each(object, &plan->objects)
		inherit |= !object->gating.sampling.no_inherit;
	return inherit;
}

int session__open(struct session *session, struct plan *plan, struct error *err)
{
	const struct record_opts *opts = plan->opts;

	if (task_scope__start(&plan->scope, &plan->target, scope_inherits(plan), err) ||
	    open_events(session, plan, err) ||
	    cpu_rings__open(&session->rings, &plan->evlist, &session->fds, plan->target.cpus,
			    opts->ring_size, err) ||
	    event_arrays__fill(&plan->arrays, &session->fds, err) ||
	    bpf_ringbufs__open(&session->ringbufs, &plan->evlist, &session->fds, err) ||
	    (opts->printk && printk__open(&session->printk, &plan->probes.token, err)))
		return error__code(err);
	return attach_programs(session, plan, err);
}

void session__stop(struct session *session)
{
	event_fds__disable(&session->fds);
	swap_guard__stop(&session->swap_guard);
	printk__finish(&session->printk);
}

int session__settle(struct session *session, struct plan *plan, struct error *err)
{
	probe_set__read_counts(&plan->probes);
	probe_set__report_changes(&plan->probes);
	evlist__for_each(evsel, &plan->evlist) {
		if (evsel->source)
			source__count_hits(evsel->source, evsel);
	}
	outputs__settle(&plan->evlist);
	off_cpu__settle(&plan->off_cpu);
	lost_records__collect(&session->rings, &plan->evlist);
	return event_fds__read(&session->fds, err);
}

void session__release(struct session *session)
{
	attachments__detach_urgent(&session->attachments);
}

void session__exit(struct session *session)
{
	shared_tracepoints__exit(&session->shared_tracepoints);
	printk__exit(&session->printk);
	bpf_ringbufs__exit(&session->ringbufs);
	cpu_rings__exit(&session->rings);
	swap_guard__exit(&session->swap_guard);
	event_fds__exit(&session->fds);
	attachments__exit(&session->attachments);
}
