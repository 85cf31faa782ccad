// SPDX-License-Identifier: GPL-2.0-only
#include "util/sink/task-history.h"

#include <sys/mman.h>

#include "util/base/clock.h"
#include "util/sys/procfs.h"

/*
 * The shortest step. A record waits at least one whole step in the journal, and a task's samples
 * can continue briefly after its exit.
 */
#define STEP_NS	    (250 * NSEC_PER_MSEC)
#define STEP_ROUNDS 4
/* The pseudo-task that owns the kernel's mappings and the BPF programs' symbols. */
#define KERNEL_TID UINT32_MAX

/* A reference-counted record. A child shares the COMM and MMAP2 records that it inherits. */
struct shared_record {
	size_t users;
	struct binary *binary; /* or NULL */
	struct perf_event_header header;
};

struct fact {
	struct shared_record *record; /* NULL if there is no such fact */
	u32 pid, tid;
	u64 time, order;
	u64 start, end;	 /* the part of a mapping that later mappings have not hidden */
	u64 last_sample; /* once the fact has ended: no later sample needs it */
};

struct known_task {
	struct known_task *next;
	u32 tid;
	u32 gone; /* the number of sweeps since the task was found to have exited */
	struct fact birth, name;
	facts_t maps; /* a process's mappings are kept in its main thread */
};

void task_history__init(struct task_history *history, struct binaries *binaries, size_t id_size)
{
	history->binaries = binaries;
	history->id_size = id_size;
}

static const union perf_event *event_of(const struct fact *fact)
{
	return (const void *)&fact->record->header;
}

static void drop(struct fact *fact)
{
	struct shared_record *record = fact->record;

	fact->record = NULL;
	if (!record || --record->users)
		return;
	if (record->binary)
		binary__put(record->binary);
	free(record);
}

static void append(struct task_history *history, facts_t *facts, struct fact *fact)
{
	if (!vec__append(facts, *fact))
		return;
	history->failed = true;
	drop(fact);
}

static struct history_slot *slot_of(struct task_history *history, u32 tid)
{
	return &history->slots[tid % HISTORY_SLOTS];
}

/* Returns the time of the last sample that may need @fact, or 0. */
static u64 last_use(struct task_history *history, const struct fact *fact)
{
	const u64 time = task_history__last_sample(history, fact->tid);

	if (fact->tid == KERNEL_TID)
		return history->newest;
	return time >= fact->time ? time : 0;
}

static void mark_needed(struct task_history *history, const struct fact *fact)
{
	const struct perf_record_mmap2 *map = &event_of(fact)->mmap2;

	if (map->header.type != PERF_RECORD_MMAP2 || !(map->prot & PROT_EXEC))
		return;
	/* The process that made the mapping counts as sampled, since a child runs its code. */
	binaries__note_sample(history->binaries, map->pid);
	if (fact->record->binary)
		fact->record->binary->needed = true;
}

static size_t size_in_past(const struct fact *fact)
{
	return sizeof(*fact) + fact->record->header.size;
}

static void retire(struct task_history *history, struct fact *fact)
{
	fact->last_sample = fact->record ? last_use(history, fact) : 0;
	if (fact->last_sample && history->marks_needed)
		mark_needed(history, fact);
	if (!fact->last_sample || !history->keeps_past) {
		drop(fact);
		return;
	}
	history->past_size += size_in_past(fact);
	append(history, &history->past, fact);
	fact->record = NULL;
}

static void retire_maps(struct task_history *history, struct known_task *task)
{
	vec__for_each(map, &task->maps)
		retire(history, map);
	vec__exit(&task->maps);
}

static void retire_all(struct task_history *history, struct known_task *task)
{
	retire(history, &task->birth);
	retire(history, &task->name);
	retire_maps(history, task);
}

static struct known_task *find_task(struct task_history *history, u32 tid)
{
	struct known_task *task = slot_of(history, tid)->tasks;

	while (task && task->tid != tid)
		task = task->next;
	return task;
}

static struct known_task *findnew_task(struct task_history *history, u32 tid)
{
	struct known_task *task = find_task(history, tid);

	if (task || !(task = calloc(1, sizeof(*task))))
		return task;
	task->tid = tid;
	task->next = slot_of(history, tid)->tasks;
	slot_of(history, tid)->tasks = task;
	history->nr_tasks++;
	history->nr_unswept++;
	return task;
}

static struct fact inherit(struct task_history *history, struct fact fact, const struct fact *birth)
{
	if (fact.record)
		fact.record->users++;
	fact.pid = birth->pid;
	fact.tid = birth->tid;
	fact.time = birth->time;
	fact.order = history->nr_facts++;
	return fact;
}

static void apply_fork(struct task_history *history, struct known_task *task,
		       const struct fact *birth)
{
	const struct perf_record_fork *fork = &event_of(birth)->fork;
	const struct known_task *parent = find_task(history, fork->ptid);

	retire_all(history, task);
	task->gone = 0;
	task->birth = *birth;
	if (parent)
		task->name = inherit(history, parent->name, birth);
	/* MISC_FORK_EXEC marks a process that was already running, whose own mappings follow. */
	parent = find_task(history, fork->ppid);
	if (!parent || fork->pid != fork->tid || (fork->header.misc & PERF_RECORD_MISC_FORK_EXEC))
		return;
	vec__for_each(map, &parent->maps) {
		struct fact copy = inherit(history, *map, birth);

		append(history, &task->maps, &copy);
	}
}

/* The kernel does not report munmap(), so a mapping ends only when a later one covers it. */
static void hide_maps(struct task_history *history, struct known_task *task, u64 start, u64 end)
{
	size_t kept = 0;

	vec__for_each(map, &task->maps) {
		if (start <= map->start && map->end <= end) {
			retire(history, map);
			continue;
		}
		if (start <= map->start)
			map->start = max(map->start, end);
		else if (map->end <= end)
			map->end = min(map->end, start);
		task->maps.items[kept++] = *map;
	}
	task->maps.nr = kept;
}

static bool removes_symbol(const union perf_event *event)
{
	return event->header.type == PERF_RECORD_KSYMBOL &&
	       (event->ksymbol.flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER);
}

/* Applies @fact to its task, and takes over its reference to the record. */
static void apply(struct task_history *history, struct fact *fact)
{
	struct known_task *task = findnew_task(history, fact->tid);
	const union perf_event *event = event_of(fact);

	fact->order = history->nr_facts++;
	if (!task) {
		history->failed = true;
		drop(fact);
	} else if (event->header.type == PERF_RECORD_FORK) {
		apply_fork(history, task, fact);
	} else if (event->header.type == PERF_RECORD_COMM) {
		if (event->header.misc & PERF_RECORD_MISC_COMM_EXEC)
			retire_maps(history, task);
		retire(history, &task->name);
		task->name = *fact;
	} else {
		hide_maps(history, task, fact->start, fact->end);
		if (removes_symbol(event))
			drop(fact);
		else
			append(history, &task->maps, fact);
	}
}

/* Starts @fact from @event. Returns false for a type of record that the history does not keep. */
static bool describe(struct fact *fact, const union perf_event *event)
{
	switch (event->header.type) {
	case PERF_RECORD_FORK:
		*fact = (struct fact){ .pid = event->fork.pid, .tid = event->fork.tid };
		return true;
	case PERF_RECORD_COMM:
		*fact = (struct fact){ .pid = event->comm.pid, .tid = event->comm.tid };
		return true;
	case PERF_RECORD_MMAP2:
		*fact = (struct fact){ .pid = event->mmap2.pid,
				       .tid = event->mmap2.pid,
				       .start = event->mmap2.start,
				       .end = event->mmap2.start + event->mmap2.len };
		return true;
	case PERF_RECORD_KSYMBOL:
		*fact = (struct fact){ .pid = KERNEL_TID,
				       .tid = KERNEL_TID,
				       .start = event->ksymbol.addr,
				       .end = event->ksymbol.addr + event->ksymbol.len };
		return true;
	default:
		return false;
	}
}

/* The start of the sample_id that ends each record. */
struct sample_id_start {
	u32 pid, tid;
	u64 time;
};

static size_t sample_id_offset(const struct task_history *history,
			       const struct perf_event_header *record)
{
	return record->size - history->id_size;
}

void task_history__add(struct task_history *history, const struct perf_event_header *record,
		       struct binary *binary)
{
	const struct sample_id_start *id =
		(const void *)((const char *)record + sample_id_offset(history, record));
	struct fact fact;

	if (!describe(&fact, (const void *)record))
		return;
	fact.record = malloc(offsetof(struct shared_record, header) + record->size);
	if (!fact.record) {
		history->failed = true;
		return;
	}
	memcpy((char *)fact.record + offsetof(struct shared_record, header), record, record->size);
	fact.record->users = 1;
	fact.record->binary = binary;
	if (binary)
		binary->users++;
	fact.time = id->time;
	fact.order = history->nr_facts++;
	history->newest = max(history->newest, fact.time);
	append(history, &history->journal, &fact);
}

static int compare_facts(const void *left, const void *right)
{
	const struct fact *a = left, *b = right;

	return COMPARE(a->time, b->time) ?: COMPARE(a->order, b->order);
}

static void apply_journal(struct task_history *history)
{
	size_t kept = 0;

	vec__sort(&history->journal, compare_facts);
	vec__for_each(fact, &history->journal) {
		if (fact->time <= history->horizon)
			apply(history, fact);
		else
			history->journal.items[kept++] = *fact;
	}
	history->journal.nr = kept;
	history->horizon = history->newest;
}

/*
 * Asks the kernel which tasks still exist, because EXIT records are unreliable. They can be lost, a
 * task that is not followed has none, and a task that execs a set-ID file has one but lives on. An
 * exited task stays for two more steps, by which time the journal has none of its records.
 */
static void sweep(struct task_history *history)
{
	history->any_gone = false;
	history->nr_unswept = 0;
	for (size_t i = 0; i < HISTORY_SLOTS; i++) {
		for (struct known_task **link = &history->slots[i].tasks, *task; (task = *link);) {
			if (task->gone < 2) {
				task->gone += task->gone || procfs__has_gone(task->tid);
				history->any_gone |= task->gone > 0;
				link = &task->next;
				continue;
			}
			*link = task->next;
			retire_all(history, task);
			free(task);
			history->nr_tasks--;
		}
	}
}

bool task_history__end_round(struct task_history *history)
{
	const u64 now = clock__now(CLOCK_MONOTONIC);

	if (++history->rounds < STEP_ROUNDS || now < history->next_step)
		return false;
	history->rounds = 0;
	history->next_step = now + STEP_NS;
	apply_journal(history);
	if (history->any_gone || history->nr_unswept > history->nr_tasks / 8)
		sweep(history);
	return true;
}

void task_history__forget(struct task_history *history, u64 time)
{
	size_t kept = 0;

	vec__for_each(fact, &history->past) {
		if (fact->last_sample >= time) {
			history->past.items[kept++] = *fact;
			continue;
		}
		history->past_size -= size_in_past(fact);
		drop(fact);
	}
	history->past.nr = kept;
}

static void borrow(struct task_history *history, facts_t *to, const struct fact *facts, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		history->failed |= facts[i].record && vec__append(to, facts[i]);
}

/* Returns copies of all past and present facts. The copies hold no reference to their records. */
static facts_t applied_facts(struct task_history *history)
{
	facts_t all = {};

	borrow(history, &all, history->past.items, history->past.nr);
	for (size_t i = 0; i < HISTORY_SLOTS; i++) {
		for (struct known_task *task = history->slots[i].tasks; task; task = task->next) {
			borrow(history, &all, &task->birth, 1);
			borrow(history, &all, &task->name, 1);
			borrow(history, &all, task->maps.items, task->maps.nr);
		}
	}
	return all;
}

/* Rewrites @event to describe the task of @fact, without depending on another task's records. */
static void retell(const struct task_history *history, union perf_event *event,
		   const struct fact *fact)
{
	struct sample_id_start *id =
		(void *)((char *)event + sample_id_offset(history, &event->header));

	id->time = fact->time;
	if (fact->tid == KERNEL_TID)
		return;
	id->pid = fact->pid;
	id->tid = fact->tid;
	if (event->header.type == PERF_RECORD_FORK) {
		event->header.misc |= PERF_RECORD_MISC_FORK_EXEC;
		event->fork.ptid = event->fork.ppid;
	} else if (event->header.type == PERF_RECORD_MMAP2) {
		event->mmap2.pid = event->mmap2.tid = fact->pid;
	} else {
		if (event->comm.tid != fact->tid)
			event->header.misc &= ~PERF_RECORD_MISC_COMM_EXEC;
		event->comm.pid = fact->pid;
		event->comm.tid = fact->tid;
	}
}

void task_history__replay(struct task_history *history, record_fn deliver, void *arg)
{
	facts_t all = applied_facts(history);
	u64 copy[(UINT16_MAX + 1) / sizeof(u64)];

	vec__sort(&all, compare_facts);
	vec__for_each(fact, &all) {
		retell(history, memcpy(copy, event_of(fact), fact->record->header.size), fact);
		deliver(arg, (const void *)copy);
	}
	vec__exit(&all);
	vec__for_each(fact, &history->journal)
		deliver(arg, &fact->record->header);
}

static void mark_if_used(struct task_history *history, const facts_t *facts, u64 time)
{
	vec__for_each(fact, facts) {
		const u64 used = fact->last_sample ?: last_use(history, fact);

		if (used && used >= time)
			mark_needed(history, fact);
	}
}

void task_history__mark_needed(struct task_history *history, u64 time)
{
	facts_t all = applied_facts(history);

	/* A child whose FORK is still in the journal uses its parent's mappings. */
	vec__sort(&history->journal, compare_facts);
	for (size_t i = history->journal.nr; i--;) {
		const struct fact *fact = &history->journal.items[i];
		const struct perf_record_fork *fork = &event_of(fact)->fork;

		if (fork->header.type == PERF_RECORD_FORK &&
		    !(fork->header.misc & PERF_RECORD_MISC_FORK_EXEC))
			task_history__note_sample(history, fork->ppid, fork->ppid,
						  last_use(history, fact));
	}
	mark_if_used(history, &all, time);
	mark_if_used(history, &history->journal, time);
	vec__exit(&all);
}

void task_history__exit(struct task_history *history)
{
	history->marks_needed = history->keeps_past = false;
	for (size_t i = 0; i < HISTORY_SLOTS; i++) {
		for (struct known_task *task; (task = history->slots[i].tasks); free(task)) {
			history->slots[i].tasks = task->next;
			retire_all(history, task);
		}
	}
	vec__for_each(fact, &history->journal)
		drop(fact);
	vec__for_each(fact, &history->past)
		drop(fact);
	vec__exit(&history->journal);
	vec__exit(&history->past);
}
