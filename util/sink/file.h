/* SPDX-License-Identifier: GPL-2.0-only */
/* The sink of record: a perf.data, the build-ID cache, and the closing lines. */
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
	bool is_open; /* a series has times without a file */
	struct binaries binaries;
	struct kernel_maps kernel;
	struct jit_files jit;
	struct task_history history;
	struct on_file on_file;
	struct synthesizer own_records; /* which go straight into the file and the history */
	u64 nr_samples;			/* in the open file, or the last one */
	u64 first_time, last_time;	/* of those */
	u64 nr_lost;			/* that the last file told of */
	bool has_blocks; /* whose samples have a user address, and kernel frames too */
};

/* The two halves of its finish(): making the file whole, and then the closing lines. */
int file_sink__close(struct sink *sink, struct error *err);
int file_sink__report(struct sink *sink, struct error *err);

/* For a series of files. */

/* Opens another file, under a temporary name, and starts it with all tasks and maps. */
int file_sink__reopen(struct file_sink *file, struct error *err);
/* As file_sink__close(), and the file gets the name @path once it is whole. */
int file_sink__close_as(struct file_sink *file, const char *path, struct error *err);
/* Deletes a file that has not been committed. */
void file_sink__discard(struct file_sink *file);
/* Whether the open file has room for @size more bytes. If it has not, the sink is full. */
bool file_sink__fits(struct file_sink *file, size_t size);
/* What its round() does whether or not a file is open. Returns true a few times a second. */
bool file_sink__tidy(struct file_sink *file);

#endif
