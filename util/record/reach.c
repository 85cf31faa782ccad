// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/reach.h"

#include <bpf/libbpf.h>

#include "util/base/log.h"
#include "util/record/session.h"

struct reach {
	bool every_task;
	bool whole_processes;
};

static int note_event(const struct probe_trace_event *tev, int prog_fd __maybe_unused, void *arg,
		      struct error *err __maybe_unused)
{
	struct reach *reach = arg;

	reach->every_task |= !tev->ops->per_process;
	reach->whole_processes |= tev->ops->per_process;
	return 0;
}

static struct reach find_reach(const struct bpf_file *file)
{
	struct reach reach = {};
	struct bpf_program *prog;
	struct error err;

	bpf__foreach_tev(file, note_event, &reach, &err);
	bpf_object__for_each_program(prog, bpf__object(file)) {
		enum bpf_prog_type type = bpf_program__type(prog);

		reach.every_task |= bpf_program__autoload(prog) && type != BPF_PROG_TYPE_KPROBE &&
				    type != BPF_PROG_TYPE_TRACEPOINT &&
				    type != BPF_PROG_TYPE_PERF_EVENT;
	}
	return reach;
}

/* Returns what is affected, or NULL. */
static const char *find_holders(const struct session *session, const struct session_object *object)
{
	bool ringbufs = false, maps = false;

	vec__for_each(map, &object->maps) {
		ringbufs |= map->type == BPF_MAP_TYPE_RINGBUF;
		maps |= tables__show_map(&session->tables, map);
	}
	if (!maps)
		return ringbufs ? "ring buffers" : NULL;
	return ringbufs ? "maps and ring buffers" : "maps";
}

void reach__explain(const struct session *session)
{
	const struct session_object *object = session__newest_object(session);
	const struct target_opts *asked = &session->opts->target;
	const char *holders = find_holders(session, object), *path = bpf__path(object->file);
	const struct reach reach = find_reach(object->file);

	if (!holders || object->follower.config)
		return;
	if (session->target.kind == TARGET_CPUS ?
		    asked->cpu_list && (reach.every_task || reach.whole_processes) :
		    reach.every_task)
		pr_notice("%s: its %s hold the whole machine's activity, not only the target's",
			  path, holders);
	else if (reach.whole_processes && (asked->tids.nr || session->opts->sampling.no_inherit))
		pr_notice("%s: its %s hold the activity of all the threads of a target's process",
			  path, holders);
	else
		return;
	pr_hint("a program can leave out the rest with perf_bpf_is_target(), from perf-bpf.h");
}
