// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/machine.h"

#include <stdio.h>
#include <sys/utsname.h>

#include "util/base/text.h"

static int set_comm(struct machine *machine, struct thread *thread, const char *comm, bool named)
{
	thread->comm = hash_map__intern(&machine->names, comm);
	thread->named = named;
	return thread->comm ? 0 : -ENOMEM;
}

/* Reinitializes @thread. Takes over the caller's reference to @maps. */
static int reset_thread(struct machine *machine, struct thread *thread, s32 pid, s32 tid,
			struct maps *maps)
{
	char comm[16];

	maps__put(thread->maps);
	*thread = (struct thread){ .pid = pid, .tid = tid, .maps = maps };
	snprintf(comm, sizeof(comm), ":%d", tid);
	return maps ? set_comm(machine, thread, tid ? comm : "swapper", false) : -ENOMEM;
}

static struct maps *share_maps(const struct thread *thread)
{
	return thread ? maps__get(thread->maps) : NULL;
}

static struct thread *thread_slot(struct machine *machine, s32 tid)
{
	return hash_map__findnew(&machine->threads, &tid, sizeof(tid), sizeof(struct thread), NULL);
}

struct thread *machine__findnew_thread(struct machine *machine, s32 pid, s32 tid)
{
	struct thread **recent = &machine->recent[(u32)tid % MACHINE_RECENT_THREADS];
	struct thread *thread = *recent;
	struct maps *maps;

	if (!thread || thread->tid != tid)
		thread = thread_slot(machine, tid);
	if (!thread)
		return NULL;
	/* An exiting thread may have the PID -1. Any other change of PID means a missed fork. */
	if (!thread->maps || (thread->pid != pid && pid != -1)) {
		if (pid == tid || pid == -1)
			maps = maps__new(NULL);
		else
			maps = share_maps(machine__findnew_thread(machine, pid, pid));
		if (reset_thread(machine, thread, pid, tid, maps))
			return NULL;
	}
	*recent = thread;
	return thread;
}

static int process_comm(struct machine *machine, struct cursor *cur)
{
	s32 pid = cursor__u32(cur), tid = cursor__u32(cur);
	const char *comm = cursor__cstring(cur);
	struct thread *thread;

	if (cur->failed)
		return 0;
	/* Keep the maps across an exec: samples taken inside execve() still show its caller. */
	thread = machine__findnew_thread(machine, pid, tid);
	if (!thread)
		return -ENOMEM;
	/* A thread that calls exec takes over the group leader's TID, whose exit was reported. */
	thread->exited = false;
	return set_comm(machine, thread, comm, true);
}

static int process_fork(struct machine *machine, struct cursor *cur, u16 misc)
{
	s32 pid = cursor__u32(cur), ppid = cursor__u32(cur), tid = cursor__u32(cur),
	    ptid = cursor__u32(cur);
	struct thread *child, *found, parent;
	struct maps *maps;

	if (cur->failed)
		return 0;
	found = machine__findnew_thread(machine, ppid, ptid);
	child = thread_slot(machine, tid);
	if (!found || !child)
		return -ENOMEM;
	parent = *found;
	if (pid == ppid)
		maps = share_maps(&parent);
	else if (pid != tid)
		maps = share_maps(machine__findnew_thread(machine, pid, pid));
	else /* FORK_EXEC marks a synthesized fork of an existing process. Its own maps follow. */
		maps = maps__new(misc & PERF_RECORD_MISC_FORK_EXEC ? NULL : parent.maps);
	if (reset_thread(machine, child, pid, tid, maps))
		return -ENOMEM;
	return parent.named ? set_comm(machine, child, parent.comm, true) : 0;
}

/* Samples can follow PERF_RECORD_EXIT, so an exited thread keeps its maps for a while. */
static int process_exit(struct machine *machine, struct cursor *cur)
{
	struct thread **slot = &machine->exited[machine->nr_exited++ % MACHINE_LATE_THREADS];
	struct thread *oldest = *slot;
	s32 tid;

	cursor__u64(cur);
	tid = cursor__u32(cur);
	*slot = hash_map__find(&machine->threads, &tid, sizeof(tid));
	if (*slot)
		(*slot)->exited = true;
	if (!machine->keeps_maps && oldest && oldest->exited && oldest->maps &&
	    oldest->maps->users == 1) {
		maps__put(oldest->maps);
		oldest->maps = NULL;
	}
	return 0;
}

static int process_build_id(struct machine *machine, u16 misc, struct cursor *cur)
{
	u8 cpumode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	const u8 *bytes;
	const char *path;
	struct build_id *id;

	cursor__u32(cur); /* the PID, which distinguishes a guest's files from the host's */
	bytes = cursor__take(cur, round_up(BUILD_ID_MAX, sizeof(u64)));
	path = cursor__cstring(cur);
	if (cur->failed)
		return 0;
	if (cpumode == PERF_RECORD_MISC_GUEST_KERNEL || cpumode == PERF_RECORD_MISC_GUEST_USER)
		return 0;
	/* If perf found a vmlinux, it names the kernel after that file. */
	if (cpumode == PERF_RECORD_MISC_KERNEL &&
	    (strcmp(path, KERNEL_DSO_NAME) == 0 || strstr(basename(path), "vmlinux")))
		id = &machine->kernel.text.dso->build_id;
	else
		id = dsos__findnew_build_id(&machine->dsos, path);
	if (!id)
		return -ENOMEM;
	build_id__init(id, bytes,
		       misc & PERF_RECORD_MISC_BUILD_ID_SIZE ? bytes[BUILD_ID_MAX] : BUILD_ID_MAX);
	return 0;
}

static int insert_map(struct machine *machine, struct maps *maps, struct map map)
{
	maps->version = ++machine->last_version;
	return maps__insert(maps, map);
}

static int map_in_kernel(struct machine *machine, struct mmap_record *record)
{
	const char *anchor_name = text__after(record->path, KERNEL_DSO_NAME);
	struct kernel *kernel = &machine->kernel;
	struct map *map = &record->map;

	if (anchor_name) {
		kernel->text.start = kernel->text.pgoff = map->start;
		/* Under kptr_restrict, the recorder knew neither the start nor the end. */
		kernel->text.end = map->end > map->start ? map->end : UINT64_MAX;
		kernel->maps.version = ++machine->last_version;
		kernel->anchor = map->pgoff;
		kernel->anchor_name = arena__strdup(&machine->arena, anchor_name);
		if (record->build_id.size)
			kernel->text.dso->build_id = record->build_id;
		return kernel->anchor_name ? 0 : -ENOMEM;
	}
	if (record->path[0] != '/' && record->path[0] != '[')
		return 0;
	map->pgoff = 0;
	map->dso = dsos__findnew_module(&machine->dsos, record->path, map->start);
	return map->dso ? insert_map(machine, &kernel->maps, *map) : -ENOMEM;
}

void machine__advance(struct machine *machine, u64 time)
{
	machine->next_change = UINT64_MAX;
	vec__for_each(each, &machine->timed_jits) {
		struct dso *dso = *each;

		if (jit_code__next_change(&dso->jit) <= time) {
			const struct thread *thread = machine__find_thread(machine, dso->pid);

			jit_code__advance(&dso->jit, &dso->symtab, time);
			/* A new version invalidates the frames that were cached for these maps. */
			if (thread && thread->maps)
				thread->maps->version = ++machine->last_version;
		}
		machine->next_change = min(machine->next_change, jit_code__next_change(&dso->jit));
	}
}

static int note_jit_dump(struct machine *machine, s32 pid, const char *path)
{
	struct dso *dso = dsos__findnew_jit(&machine->dsos, pid);

	if (!dso)
		return -ENOMEM;
	dso->jit.dump_path = path;
	/*
	 * Read the jitdump now: its timestamps must be known before the samples that they affect.
	 */
	if (!machine->conf.monotonic || !machine->conf.recorded || dso->jit.settled)
		return 0;
	if (dso__update_jit(dso) || (dso->jit.reuses.nr && vec__append(&machine->timed_jits, dso)))
		return -ENOMEM;
	machine__advance(machine, 0);
	return 0;
}

static int process_mmap(struct machine *machine, const struct perf_event_header *header,
			struct cursor *cur)
{
	u8 cpumode = header->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct mmap_record record;
	struct thread *thread;

	mmap_record__parse(&record, header, cur);
	if (cur->failed || cpumode == PERF_RECORD_MISC_GUEST_KERNEL)
		return 0;
	if (cpumode == PERF_RECORD_MISC_KERNEL)
		return map_in_kernel(machine, &record);
	thread = machine__findnew_thread(machine, record.pid, record.tid);
	record.map.dso = dsos__findnew_mapped(&machine->dsos, &record);
	if (!thread || !record.map.dso ||
	    (jit__is_dump(record.path) && note_jit_dump(machine, record.pid, record.map.dso->path)))
		return -ENOMEM;
	return insert_map(machine, thread->maps, record.map);
}

static int process_ksymbol(struct machine *machine, struct cursor *cur)
{
	u64 start = cursor__u64(cur);
	struct symbol symbol = { .size = cursor__u32(cur) };
	struct map map = { .start = start, .end = start + symbol.size };
	u16 flags;

	cursor__number(cur, sizeof(u16)); /* ksym_type */
	flags = cursor__number(cur, sizeof(flags));
	symbol.name = cursor__cstring(cur);
	if (cur->failed)
		return 0;
	if (!(flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER)) {
		map.dso = dsos__findnew_ksymbol(&machine->dsos, symbol, start);
		if (!map.dso)
			return -ENOMEM;
	}
	return insert_map(machine, &machine->kernel.maps, map);
}

int machine__process(struct machine *machine, struct reader *reader, const struct record *record)
{
	const struct perf_event_header *header = &record->data->header;
	struct cursor cur = cursor__new(header + 1, header->size - sizeof(*header));
	int ret = 0;

	switch (header->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		ret = process_mmap(machine, header, &cur);
		break;
	case PERF_RECORD_KSYMBOL:
		ret = process_ksymbol(machine, &cur);
		break;
	case PERF_RECORD_HEADER_BUILD_ID:
		ret = process_build_id(machine, header->misc, &cur);
		break;
	case PERF_RECORD_COMM:
		ret = process_comm(machine, &cur);
		break;
	case PERF_RECORD_FORK:
		ret = process_fork(machine, &cur, header->misc);
		break;
	case PERF_RECORD_EXIT:
		ret = process_exit(machine, &cur);
		break;
	}
	if (cur.failed && reader)
		data_input__damaged(&reader->input, record->offset,
				    "a record of type %u is too short", header->type);
	return ret;
}

/* The HEADER_BUILD_ID section is a series of build ID records. */
static int read_build_ids(struct machine *machine, struct reader *reader)
{
	struct cursor cur = reader__feature(reader, HEADER_BUILD_ID);
	int ret = 0;

	while (!ret && cur.left) {
		u16 misc, size;
		struct cursor entry;

		cursor__u32(&cur);
		misc = cursor__number(&cur, sizeof(misc));
		size = cursor__number(&cur, sizeof(size)) - sizeof(struct perf_event_header);
		entry = cursor__new(cursor__take(&cur, size), size);
		ret = process_build_id(machine, misc, &entry);
		if (entry.failed)
			data_input__damaged(&reader->input,
					    reader->features.places[HEADER_BUILD_ID].offset,
					    "the BUILD_ID section makes no sense");
	}
	return ret;
}

static int add_kernel(struct machine *machine)
{
	machine->next_change = UINT64_MAX;
	machine->conf.stored = &machine->stored;
	machine->conf.preload = &machine->preload;
	machine->dsos.conf = &machine->conf;
	machine->kernel.text.dso = dsos__findnew_kernel(&machine->dsos);
	return machine->kernel.text.dso ? 0 : -ENOMEM;
}

int machine__read_annexes(struct machine *machine, struct reader *reader)
{
	int ret = stored_symbols__read(&machine->stored, reader) ?:
			  packed_names__read(&machine->packed, reader);

	if (machine->packed.found)
		machine->conf.packed = &machine->packed;
	return ret;
}

int machine__init(struct machine *machine, const struct symbol_conf *conf, struct reader *reader)
{
	const char *release = reader__feature_string(reader, HEADER_OSRELEASE);
	const struct perf_event_attr *first = &reader->events.list.items[0]->attr;
	struct utsname here;

	machine->conf = *conf;
	machine->conf.monotonic = first->use_clockid && first->clockid == CLOCK_MONOTONIC;
	machine->conf.recorded = reader->input.size ? reader->modified : 0;
	if (*release && !uname(&here))
		machine->conf.release =
			strcmp(release, here.release) == 0 ? RELEASE_SAME : RELEASE_OTHER;
	if (add_kernel(machine) || read_build_ids(machine, reader) ||
	    machine__read_annexes(machine, reader))
		return -ENOMEM;
	if (machine->conf.packed)
		return 0;
	hash_map__for_each(const struct build_id, id, &machine->dsos.build_ids)
		preload__add(&machine->preload, conf->symfs, hash_map__key(id), id);
	return 0;
}

int machine__init_live(struct machine *machine)
{
	machine->conf = (struct symbol_conf){ .symfs = "", .live = true, .release = RELEASE_SAME };
	return add_kernel(machine);
}

int machine__init_for_eh_frame(struct machine *machine, const struct machine *like)
{
	machine->conf = (struct symbol_conf){ .symfs = like->conf.symfs,
					      .release = like->conf.release,
					      .packed = like->conf.packed,
					      .eh_frame_only = true };
	hash_map__for_each(const struct build_id, id, &like->dsos.build_ids) {
		struct build_id *copy = dsos__findnew_build_id(&machine->dsos, hash_map__key(id));

		if (!copy)
			return -ENOMEM;
		*copy = *id;
	}
	return add_kernel(machine);
}

void machine__exit(struct machine *machine)
{
	hash_map__for_each(struct thread, thread, &machine->threads)
		maps__put(thread->maps);
	preload__exit(&machine->preload);
	dsos__exit(&machine->dsos);
	kernel__exit(&machine->kernel);
	stored_symbols__exit(&machine->stored);
	packed_names__exit(&machine->packed);
	vec__exit(&machine->timed_jits);
	hash_map__exit(&machine->threads);
	hash_map__exit(&machine->names);
	arena__exit(&machine->arena);
}
