/* SPDX-License-Identifier: GPL-2.0-only */
/* The output file of a flame graph or an export. "-" is standard output. */
#ifndef UTIL_PRINT_OUT_FILE_H
#define UTIL_PRINT_OUT_FILE_H

#include "util/base/text-stream.h"

/*
 * Fails if @path cannot be written or is a recording, and changes nothing. It is easy to give a
 * recording's name as the output by mistake, and that must not destroy the recording.
 */
int out_file__check(const char *path, struct error *err);
int out_file__open(struct text_stream *out, const char *path, struct error *err);
/* Flushes @out unless @ret is an error, and closes it. Returns @ret, or else any new error. */
int out_file__close(struct text_stream *out, int ret, struct error *err);

#endif
