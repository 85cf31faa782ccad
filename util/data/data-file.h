/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The output file or pipe of a recording. A file is written under a temporary name, and replaces an
 * earlier recording only in data_file__commit().
 */
#ifndef UTIL_DATA_DATA_FILE_H
#define UTIL_DATA_DATA_FILE_H

#include "util/base/error.h"

struct data_file {
	const char *path; /* as the user gave it */
	int fd;
	bool stream;	   /* stdout, a FIFO or a device: cannot seek, and has nothing to commit */
	char *target;	   /* @path with trusted symbolic links resolved */
	char *temp;	   /* the temporary name; NULL once committed */
	const char *final; /* if set, the file is renamed to this on close, committed or not */
};

bool data_file__is_stdout(const char *path);
/* Returns whether @path is standard output, a FIFO or a character device. */
bool data_file__is_stream(const char *path);
/* Opens @path for writing. Call data_file__close() even if this fails. */
int data_file__open(struct data_file *out, const char *path, struct error *err);
/* Renames an earlier recording to PATH.old, and the temporary file to PATH. */
int data_file__commit(struct data_file *out, struct error *err);
/*
 * Closes the file, and deletes it unless it was committed or @out->final is set. Returns 0 or a
 * negative errno.
 */
int data_file__close(struct data_file *out);

#endif
