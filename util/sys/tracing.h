/* SPDX-License-Identifier: GPL-2.0-only */
/* Files in tracefs, named from its top. It is mounted first if it has to be. */
#ifndef UTIL_SYS_TRACING_H
#define UTIL_SYS_TRACING_H

#include "util/base/buf.h"
#include "util/base/error.h"

/* Fails, with what is missing, unless this user can use tracefs. Call it before the rest. */
int tracing__check(struct error *err);

/* These return a negative errno on failure. */
int tracing__open(const char *file, int flags);
int tracing__read(struct buf *buf, const char *file);
int tracing__read_event_file(struct buf *buf, const char *sys, const char *event, const char *file);
/* Adds one line to a file of commands, such as kprobe_events. */
int tracing__append(const char *file, const char *line);
/* A folder under instances/ is a trace buffer of its own. */
int tracing__rmdir(const char *folder);
bool tracing__has(const char *file);

typedef int (*tracing_event_fn)(const char *sys, const char *event, void *arg, struct error *err);

/* Calls @fn for each event that the glob SYS:EVENT matches, by name. No match is an error. */
int tracing__for_each_event(const char *pattern, tracing_event_fn fn, void *arg, struct error *err);

#endif
