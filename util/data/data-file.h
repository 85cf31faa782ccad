/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where a recording goes. A file is written under a temporary name, and takes the place of an
 * earlier recording only when it is committed.
 */
#ifndef UTIL_DATA_DATA_FILE_H
#define UTIL_DATA_DATA_FILE_H

#include "util/base/error.h"

struct data_file {
	const char *path; /* as the user gave it */
	int fd;
	bool stream;	   /* stdout, a FIFO or a device: cannot seek, and has nothing to commit */
	char *target;	   /* with the user's own symbolic links followed */
	char *temp;	   /* NULL once committed */
	const char *final; /* if set, closing gives it this name, committed or not */
};

bool data_file__is_stdout(const char *path);
/* Whether @path is that, a FIFO or a device. */
bool data_file__is_stream(const char *path);
/* Call data_file__close() whatever the result. */
int data_file__open(struct data_file *out, const char *path, struct error *err);
/* Moves an earlier recording to PATH.old, and this one to PATH. */
int data_file__commit(struct data_file *out, struct error *err);
/* Deletes the file unless it was committed or has a final name. Returns 0 or a negative errno. */
int data_file__close(struct data_file *out);

#endif
