// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/synthesize-tasks.h"

#include <sys/mman.h>

#include "util/base/log.h"

struct synth {
	const struct synthesizer *to;
	bool data_maps;
	pid_t pid, tid; /* the task whose mappings are being read */
	int hidden;	/* number of processes whose mappings this user may not read */
};

static int add_map(const struct proc_map *map, void *arg)
{
	const struct synth *synth = arg;
	bool code = map->prot & PROT_EXEC;
	struct perf_record_mmap2 record = {
		.header.misc = PERF_RECORD_MISC_USER | (code ? 0 : PERF_RECORD_MISC_MMAP_DATA),
		.pid = synth->pid,
		.tid = synth->tid,
		.start = map->start,
		.len = map->end - map->start,
		.pgoff = map->offset,
		.maj = map->major,
		.min = map->minor,
		.ino = map->inode,
		.prot = map->prot,
		.flags = map->shared ? MAP_SHARED : MAP_PRIVATE,
	};

	if (!code && !synth->data_maps)
		return 0;
	synthesize__mmap(synth->to, &record, *map->path ? map->path : "//anon", NULL, NULL);
	return 0;
}

static int add_thread(struct synth *synth, pid_t tid)
{
	struct proc_task task;
	int ret = procfs__task(tid, &task);

	if (ret)
		return procfs__unless_gone(ret);
	synthesize__fork(synth->to, task.pid, tid, tid == task.pid ? task.ppid : task.pid);
	synthesize__comm(synth->to, task.pid, tid, task.comm);
	return 0;
}

static int add_process(struct synth *synth, pid_t pid)
{
	pids_t tids = {};
	int ret = procfs__unless_gone(procfs__threads(pid, &tids)), maps = 0;

	vec__for_each(tid, &tids)
		ret = ret ?: add_thread(synth, *tid);
	/* If the main thread has exited, its maps file is empty, so try the other threads. */
	synth->pid = pid;
	for (size_t i = 0; !ret && maps <= 0 && i < tids.nr; i++) {
		synth->tid = tids.items[i];
		maps = procfs__for_each_map(synth->tid, add_map, synth);
		ret = procfs__unless_gone(min(maps, 0));
	}
	vec__exit(&tids);
	if (ret != -EACCES && ret != -EPERM)
		return ret;
	synth->hidden++;
	return 0;
}

int synthesize__tasks(const struct synthesizer *to, const struct target *target, bool data_maps,
		      struct error *err)
{
	struct synth synth = { .to = to, .data_maps = data_maps };
	pids_t pids = {};
	int ret;

	if (target->kind == TARGET_WORKLOAD) {
		/* This is perf's name for the workload until its exec reports the real comm. */
		synthesize__comm(to, target->tids.items[0], target->tids.items[0], "perf-exec");
		return 0;
	}
	ret = target__processes(target, &pids);
	vec__for_each(pid, &pids)
		ret = ret ?: add_process(&synth, *pid);
	vec__exit(&pids);
	if (synth.hidden)
		pr_warning(
			"the maps of %d process%s cannot be read without CAP_SYS_PTRACE, so the functions there will have no names",
			synth.hidden, synth.hidden == 1 ? "" : "es");
	return ret ? error__sys(err, -ret, "cannot read the running tasks from /proc") : 0;
}
