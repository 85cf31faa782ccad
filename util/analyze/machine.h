/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The recorded machine's threads and address spaces, as they stood at the
 * last record given to it.
 */
#ifndef UTIL_ANALYZE_MACHINE_H
#define UTIL_ANALYZE_MACHINE_H

#include "util/analyze/dsos.h"
#include "util/analyze/kernel.h"
#include "util/annex/symbols.h"

/* How many threads may exit before the first of them gives up its maps. */
#define MACHINE_LATE_THREADS   4096
#define MACHINE_RECENT_THREADS 256

struct thread {
	s32 pid;
	s32 tid;
	const char *comm; /* equal names are the same pointer, which lasts as long as the machine */
	bool named;	  /* @comm is a real name, and not ":TID" */
	bool exited;
	struct maps *maps; /* its process's */
};

struct machine {
	struct symbol_conf conf;
	struct stored_symbols stored;
	struct packed_names packed;
	struct kernel kernel;
	struct hash_map threads; /* by tid; one that is reused keeps its struct */
	struct hash_map names;	 /* of threads */
	struct dsos dsos;
	struct arena arena;
	u64 last_version;
	VEC(struct dso *) timed_jits; /* whose names change with time */
	u64 next_change;	      /* of any of those */
	bool keeps_maps;	      /* of processes that have exited, however many */

	struct thread *recent[MACHINE_RECENT_THREADS]; /* by the low bits of the tid */
	struct thread *exited[MACHINE_LATE_THREADS];
	size_t nr_exited;
};

/* @machine must be zeroes. Both give 0 or -ENOMEM, and tell @reader of any damage. */
int machine__init(struct machine *machine, const struct symbol_conf *conf, struct reader *reader);
/* Takes the names that the recording holds. Again, for a pipe whose end has brought them. */
int machine__read_annexes(struct machine *machine, struct reader *reader);
/* Follows an mmap, fork or the like, and ignores other records. */
int machine__process(struct machine *machine, struct reader *reader, const struct record *record);
/* For when the records have reached @next_change. */
void machine__advance(struct machine *machine, u64 time);
/* For the running system, whose records come with a NULL reader. */
int machine__init_live(struct machine *machine);
void machine__exit(struct machine *machine);

/* Returns NULL when out of memory. */
struct thread *machine__findnew_thread(struct machine *machine, s32 pid, s32 tid);

static inline const struct thread *machine__find_thread(const struct machine *machine, s32 tid)
{
	return hash_map__find(&machine->threads, &tid, sizeof(tid));
}

#endif
