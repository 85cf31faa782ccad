// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/session.h"

#include <sys/resource.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/object/check.h"
#include "util/record/carrier.h"
#include "util/record/counters.h"
#include "util/record/event-attr.h"
#include "util/record/reach.h"
#include "util/record/sampled.h"
#include "util/sys/perf-event.h"

/* One event of the command line, while its evsels are added. */
struct adding {
	struct session *session;
	const struct event_spec *spec;
};

static int add_evsel(const struct probe_trace_event *tev, int prog_fd, void *arg, struct error *err)
{
	const struct adding *adding = arg;
	struct session *session = adding->session;
	struct evsel *evsel =
		evsel__new(adding->spec, tev, &session->opts->sampling, &session->target, err);

	if (!evsel)
		return error__code(err);
	evsel->prog_fd = prog_fd;
	evlist__add(&session->evlist, evsel);
	return 0;
}

/* All that an object's maps and SEC("perf_event") programs need, once it is loaded. */
static int wire_object(struct session *session, struct error *err)
{
	struct session_object *object = session__newest_object(session);

	if (map_list__read(&object->maps, object->file, err))
		return error__code(err);
	if (!session->opts->dry_run &&
	    follower__start(&object->follower, &object->maps, &session->target,
			    !session->opts->sampling.no_inherit, err))
		return error__prefix(err, "%s", bpf__path(object->file));
	if (sampled__add_object(session, err) || counters__add_object(session, err) ||
	    outputs__add_object(session, err))
		return error__code(err);
	if (session->opts->tables.shown &&
	    tables__add_object(&session->tables, bpf__object(object->file), bpf__path(object->file),
			       &object->maps, err))
		return error__code(err);
	if (!session->opts->dry_run)
		reach__explain(session);
	return 0;
}

static int add_object(struct adding *adding, struct error *err)
{
	struct session *session = adding->session;
	struct bpf_file *file = bpf__prepare_load(adding->spec, &session->opts->compile, err);

	if (!file)
		return error__code(err);
	if (vec__append(&session->objects,
			((struct session_object){ .spec = adding->spec, .file = file }))) {
		bpf__close(file);
		return error__nomem(err);
	}
	if (session->opts->dry_run ?
		    bpf__check(file, &session->probes, err) :
		    bpf__probe(file, &session->probes, err) || bpf__load(file, err))
		return error__code(err);
	return bpf__foreach_tev(file, add_evsel, adding, err) ?: wire_object(session, err);
}

static int add_tracepoints(struct adding *adding, struct error *err)
{
	const struct section_spec where = { .kind = SECTION_TRACEPOINT,
					    .name = adding->spec->name };
	struct probe_set *probes = &adding->session->probes;
	tevs_t tevs = {};
	int ret = probe_set__find(probes, &where, &tevs, err);

	vec__for_each(tev, &tevs) {
		ret = ret ?: probe_set__create(probes, *tev, err);
		ret = ret ?: add_evsel(*tev, -1, adding, err);
	}
	vec__exit(&tevs);
	return ret;
}

static int add_event(struct session *session, const struct event_spec *spec, struct error *err)
{
	struct adding adding = { session, spec };

	if (spec->kind == EVENT_OBJECT)
		return add_object(&adding, err);
	if (spec->kind == EVENT_TRACEPOINT)
		return add_tracepoints(&adding, err);
	return add_evsel(NULL, -1, &adding, err);
}

static int add_named_event(struct session *session, const char *name, struct error *err)
{
	event_specs_t specs = {};
	int ret = event_specs__parse(&specs, name, err) ?: add_event(session, specs.items, err);

	event_specs__exit(&specs);
	return ret;
}

/* With no -e, perf samples cycles, or cpu-clock where there is no such counter. */
static int add_default_event(struct session *session, struct error *err)
{
	struct perf_event_attr attr = perf_event__dummy_attr();
	int fd, ret;

	attr.type = PERF_TYPE_HARDWARE;
	attr.config = PERF_COUNT_HW_CPU_CYCLES;
	attr.sample_period = GiB;
	fd = perf_event__open(&attr, 0, -1);
	ret = add_named_event(session, fd < 0 ? "cpu-clock" : "cycles", err);
	file__close(&fd);
	return ret;
}

/* Where a sample has to be taken for a program to run or to send, stat counts the samples. */
static void stop_sampling(struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (!evsel->output && !evsel__is_gated(evsel))
			evsel__count_only(evsel);
	}
}

static int open_events(struct session *session, struct error *err)
{
	struct evlist *evlist = &session->evlist;

	if (session->opts->counting)
		stop_sampling(evlist);
	if (outputs__finish(session, err) || evlist__open(evlist, &session->target, err) ||
	    rings__open(&session->rings, evlist, &session->target, session->opts->ring_size, err) ||
	    outputs__connect(&session->outputs, evlist, err) ||
	    ringbufs__open(&session->ringbufs, &session->outputs, evlist, err))
		return error__code(err);
	return session->opts->printk ? printk__open(&session->printk, &session->probes.token, err) :
				       0;
}

/* -F and -c reach every event, as in perf, though they are seldom meant for a program's. */
static void warn_of_rates(struct session *session)
{
	const struct sampling *asked = &session->opts->sampling;

	if (asked->frequency && asked->frequency != FREQUENCY_MAX &&
	    asked->frequency > event_attr__max_frequency())
		pr_warning("-F is cut to %" PRIu64
			   ", the value of kernel.perf_event_max_sample_rate",
			   event_attr__max_frequency());
	evlist__for_each(evsel, &session->evlist) {
		const struct perf_event_attr *attr = &evsel->core.attr;

		if (evsel->tev && evsel->prog_fd >= 0 && (asked->frequency || asked->period) &&
		    (attr->freq || attr->sample_period > 1)) {
			pr_warning(
				"%s applies to %s too, so only some of the hits that its program keeps are recorded",
				asked->frequency ? "-F" : "-c", evsel->name);
			pr_hint("for all of them, write FILE.o/period=1/");
			return;
		}
	}
}

/* The workload was forked before this, and keeps the user's limit. */
static void raise_fd_limit(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

int session__open(struct session *session, const struct record_opts *opts, pid_t workload,
		  struct error *err)
{
	*session = (struct session){ .opts = opts, .tables.opts = &opts->tables };
	evlist__init(&session->evlist);
	raise_fd_limit();
	if (target__init(&session->target, &opts->target, workload, err))
		return error__code(err);
	session->probes.vmlinux = opts->vmlinux;
	if (session->target.kind == TARGET_TASKS && session->target.tids.nr)
		session->probes.task = session->target.tids.items[session->target.tids.nr - 1];
	vec__for_each(spec, &opts->events) {
		if (add_event(session, spec, err))
			return error__code(err);
	}
	if (!opts->events.nr && add_default_event(session, err))
		return error__code(err);
	if (opts->dry_run)
		return outputs__finish(session, err);
	/* Programs without an evsel still need a run that follows the target. */
	if (!session->evlist.core.nr_entries && add_named_event(session, "dummy:u", err))
		return error__code(err);
	if (tables__apply_options(&session->tables, err) || open_events(session, err))
		return error__code(err);
	vec__for_each(object, &session->objects) {
		if (bpf__attach_links(object->file, err))
			return error__code(err);
	}
	if (carriers__attach(&session->evlist, &session->target, err))
		return error__code(err);
	warn_of_rates(session);
	return 0;
}

struct running_process {
	struct tables *tables;
	pid_t pid;
};

static int note_running_map(const struct proc_map *map, void *arg)
{
	const struct running_process *process = arg;
	struct perf_record_mmap2 record = {
		.header = { PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, sizeof(record) },
		.pid = process->pid,
		.tid = process->pid,
		.start = map->start,
		.len = map->end - map->start,
		.pgoff = map->offset,
		.ino = map->inode,
		.prot = map->prot,
	};

	snprintf(record.filename, sizeof(record.filename), "%s", map->path);
	tables__add_task_record(process->tables, &record.header, 0);
	return 0;
}

static void note_running_processes(struct session *session)
{
	pids_t pids = {};

	target__processes(&session->target, &pids);
	vec__for_each(pid, &pids) {
		struct running_process process = { &session->tables, *pid };
		pids_t tids = {};

		/* The first thread shows no maps once it has exited. */
		procfs__threads(*pid, &tids);
		vec__for_each(tid, &tids) {
			if (procfs__for_each_map(*tid, note_running_map, &process) > 0)
				break;
		}
		vec__exit(&tids);
	}
	vec__exit(&pids);
}

int session__track(struct session *session, struct error *err)
{
	if (evlist__enable(&session->evlist, true, err))
		return error__code(err);
	if (session->tables.has_stacks && session->target.kind != TARGET_WORKLOAD)
		note_running_processes(session);
	return session->outputs.wires.nr ? members__init(&session->members, &session->target, err) :
					   0;
}

void session__note_task(struct session *session, const struct perf_event_header *record, u64 time)
{
	members__note(&session->members, record, time);
	tables__add_task_record(&session->tables, record, time);
}

void session__stop(struct session *session)
{
	evlist__disable(&session->evlist);
	probe_set__read_counts(&session->probes);
	printk__finish(&session->printk);
}

void session__exit(struct session *session)
{
	printk__exit(&session->printk);
	tables__exit(&session->tables);
	members__exit(&session->members);
	ringbufs__exit(&session->ringbufs);
	outputs__exit(&session->outputs);
	rings__exit(&session->rings);
	evlist__exit(&session->evlist);
	vec__for_each(object, &session->objects) {
		follower__exit(&object->follower);
		vec__exit(&object->maps);
		bpf__unprobe(object->file);
		bpf__close(object->file);
	}
	vec__exit(&session->objects);
	probe_set__exit(&session->probes);
	target__exit(&session->target);
}
