/* SPDX-License-Identifier: GPL-2.0-only */
/* The file that a picture or an export goes to. "-" is standard output. */
#ifndef UTIL_PRINT_OUT_FILE_H
#define UTIL_PRINT_OUT_FILE_H

#include "util/base/text-stream.h"

/*
 * Says beforehand, with nothing changed, if @path cannot be written or is a recording. To give a
 * recording's name here is an easy mistake, and must not cost the recording.
 */
int out_file__check(const char *path, struct error *err);
int out_file__open(struct text_stream *out, const char *path, struct error *err);
/* Writes the rest unless @ret is an error. Returns the first error. */
int out_file__close(struct text_stream *out, int ret, struct error *err);

#endif
