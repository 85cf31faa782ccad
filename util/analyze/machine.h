/* SPDX-License-Identifier: GPL-2.0-only */
/* The recorded machine's threads and address spaces, as of the last record that was processed. */
#ifndef UTIL_ANALYZE_MACHINE_H
#define UTIL_ANALYZE_MACHINE_H

#include "util/analyze/dsos.h"
#include "util/analyze/kernel.h"
#include "util/annex/symbols.h"
#include "util/names/preload.h"

/* An exited thread keeps its maps until this many more threads have exited. */
#define MACHINE_LATE_THREADS   4096
#define MACHINE_RECENT_THREADS 256

struct thread {
	s32 pid;
	s32 tid;
	const char *comm; /* interned, so comparable by pointer; valid as long as the machine */
	bool named;	  /* @comm is a real name, not the placeholder ":TID" */
	bool exited;
	struct maps *maps; /* shared by the threads of the process */
};

struct machine {
	struct symbol_conf conf;
	struct stored_symbols stored;
	struct packed_names packed;
	struct kernel kernel;
	struct hash_map threads; /* by TID; a reused TID keeps its struct thread */
	struct hash_map names;	 /* interned comms */
	struct dsos dsos;
	struct preload preload;
	struct arena arena;
	u64 last_version;
	VEC(struct dso *) timed_jits; /* JIT dsos whose names change over time */
	u64 next_change;	      /* the time of the next change in @timed_jits */
	bool keeps_maps;	      /* never free the maps of exited processes */

	struct thread *recent[MACHINE_RECENT_THREADS]; /* a cache, by the low bits of the TID */
	struct thread *exited[MACHINE_LATE_THREADS];
	size_t nr_exited;
};

/*
 * @machine must be zeroed. This and the next two functions return 0 or -ENOMEM, and report any
 * damage to @reader.
 */
int machine__init(struct machine *machine, const struct symbol_conf *conf, struct reader *reader);
/*
 * Reads the symbol names that the recording stores in annexes. For a pipe, call it again at the end
 * of the input, where the annexes arrive.
 */
int machine__read_annexes(struct machine *machine, struct reader *reader);
/* Applies an mmap, comm, fork, exit, ksymbol or build ID @record. Ignores other types. */
int machine__process(struct machine *machine, struct reader *reader, const struct record *record);
/* Updates the JIT names to those of @time. Call it when @time reaches @machine->next_change. */
void machine__advance(struct machine *machine, u64 time);
/* Sets up @machine for the running system. Pass a NULL reader to machine__process() for it. */
int machine__init_live(struct machine *machine);
/*
 * Sets up @machine to follow the same records as the new machine @like, on another thread. See
 * @eh_frame_only in struct symbol_conf. Pass a NULL reader to machine__process() for it.
 */
int machine__init_for_eh_frame(struct machine *machine, const struct machine *like);
void machine__exit(struct machine *machine);

/* Returns the thread @tid, and creates it if needed. Returns NULL when out of memory. */
struct thread *machine__findnew_thread(struct machine *machine, s32 pid, s32 tid);

static inline const struct thread *machine__find_thread(const struct machine *machine, s32 tid)
{
	return hash_map__find(&machine->threads, &tid, sizeof(tid));
}

#endif
