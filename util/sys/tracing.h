/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Accesses files in tracefs, by paths relative to its root. tracefs is mounted first if necessary.
 */
#ifndef UTIL_SYS_TRACING_H
#define UTIL_SYS_TRACING_H

#include "util/base/buf.h"
#include "util/base/error.h"

/* Fails, and says what is missing, unless this user can use tracefs. Call it before the others. */
int tracing__check(struct error *err);

/* These return a negative errno on failure. */
int tracing__open(const char *file, int flags);
int tracing__read(struct buf *buf, const char *file);
int tracing__read_event_file(struct buf *buf, const char *sys, const char *event, const char *file);
/* Appends @line to a command file, such as kprobe_events. */
int tracing__append(const char *file, const char *line);
/* Removes @folder. Removing one under instances/ deletes that trace buffer. */
int tracing__rmdir(const char *folder);
bool tracing__has(const char *file);

typedef int (*tracing_event_fn)(const char *sys, const char *event, void *arg, struct error *err);

/*
 * Calls @fn, in order of name, for each event that matches @pattern, a glob of the form SYS:EVENT.
 * Fails if nothing matches.
 */
int tracing__for_each_event(const char *pattern, tracing_event_fn fn, void *arg, struct error *err);

#endif
