/* SPDX-License-Identifier: GPL-2.0-only */
/* The sink of 'perf bpf record': writes perf.data, fills the build-ID cache, prints the summary. */
#ifndef UTIL_SINK_FILE_H
#define UTIL_SINK_FILE_H

#include "util/sink/jit-files.h"
#include "util/sink/kernel-maps.h"
#include "util/sink/on-file.h"
#include "util/sink/sink.h"
#include "util/sink/task-history.h"

struct file_sink {
	struct sink sink;
	struct writer writer;
	u64 marked_time, marked_size; /* at the last PERF_RECORD_FINISHED_ROUND */
	bool is_open;		      /* a file is open; false between the dumps of a series */
	struct binaries binaries;
	struct kernel_maps kernel;
	struct jit_files jit;
	struct task_history history;
	struct on_file on_file;
	struct synthesizer own_records; /* writes synthesized records to the file and the history */
	u64 nr_samples;			/* in the open file, or else the previous one */
	u64 first_time, last_time;	/* the time range of those samples */
	u64 nr_lost;			/* lost samples that the last file reported */
	bool has_blocks; /* there are off-CPU samples, which have a user IP and kernel frames */
};

/* The two halves of finish(): completing the file, and then printing the summary. */
int file_sink__close(struct sink *sink, struct error *err);
int file_sink__report(struct sink *sink, struct error *err);

/* The functions below are for series.c, which writes many files. */

/* Opens a new file under a temporary name, and writes all known tasks and mappings to it. */
int file_sink__reopen(struct file_sink *file, struct error *err);
/* Like file_sink__close(), but renames the file to @path once it is complete. */
int file_sink__close_as(struct file_sink *file, const char *path, struct error *err);
/* Closes the open file, and deletes it unless it has been committed. */
void file_sink__discard(struct file_sink *file);
/* Returns whether the open file has room for @size more bytes. If not, marks the sink full. */
bool file_sink__fits(struct file_sink *file, size_t size);
/*
 * The housekeeping of round(), to be done whether or not a file is open. Returns true when the task
 * history has advanced, which is a few times a second.
 */
bool file_sink__tidy(struct file_sink *file);

#endif
