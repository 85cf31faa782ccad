/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where a recording goes. A file is written under a temporary name, and takes the place of an
 * earlier recording only when it is committed.
 */
#ifndef UTIL_DATA_OUTPUT_FILE_H
#define UTIL_DATA_OUTPUT_FILE_H

#include "util/base/error.h"

struct output_file {
	const char *path; /* as the user gave it */
	int fd;
	bool stream;  /* stdout, a FIFO or a device: cannot seek, and has nothing to commit */
	char *target; /* with the user's own symbolic links followed */
	char *temp;   /* NULL once committed */
};

bool output_file__is_stdout(const char *path);
/* Call output_file__close() whatever the result. */
int output_file__open(struct output_file *out, const char *path, struct error *err);
/* Moves an earlier recording to PATH.old, and this one to PATH. */
int output_file__commit(struct output_file *out, struct error *err);
/* Deletes the file unless it was committed. Returns what close() did. */
int output_file__close(struct output_file *out);

#endif
