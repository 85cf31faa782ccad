/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From a BPF object to events with programs, in the steps of perf's own loader:
 *
 *	bpf__prepare_load()	compiles or opens the object, and reads its section names
 *	bpf__probe()		turns them into probe_trace_events, and creates those
 *	bpf__load()		loads the programs
 *	bpf__foreach_tev()	hands out each event with its program
 *	bpf__attach_links()	attaches the programs that have no event, such as fentry
 *	bpf__unprobe()		removes the probes
 *
 * Errors name the object, and the section where there is one.
 */
#ifndef UTIL_OBJECT_BPF_LOADER_H
#define UTIL_OBJECT_BPF_LOADER_H

#include "util/object/compile.h"
#include "util/probe/probe-set.h"
#include "util/spec/event-spec.h"

#define BPF_PROGRAMS_MAX 4096

struct bpf_file;
struct bpf_object;
struct bpf_program;

typedef int (*bpf_tev_fn)(const struct probe_trace_event *tev, int prog_fd, void *arg,
			  struct error *err);

/* @spec must outlive the result, which is NULL on failure. */
struct bpf_file *bpf__prepare_load(const struct event_spec *spec,
				   const struct compile_opts *compile, struct error *err);
/* The events belong to @set, which must outlive @file. */
int bpf__probe(struct bpf_file *file, struct probe_set *set, struct error *err);
int bpf__load(struct bpf_file *file, struct error *err);
/* Stops at the first failure of @fn. The fds belong to @file. */
int bpf__foreach_tev(const struct bpf_file *file, bpf_tev_fn fn, void *arg, struct error *err);
/* Also tells the user of each program that does not run. */
int bpf__attach_links(struct bpf_file *file, struct error *err);
/* Every perf event on the probes must have been closed. */
void bpf__unprobe(struct bpf_file *file);
/* Accepts NULL. */
void bpf__close(struct bpf_file *file);

/* Programs that are skipped, or of a kind that is never loaded, have autoload off in it. */
struct bpf_object *bpf__object(const struct bpf_file *file);
const char *bpf__path(const struct bpf_file *file);
/* The TARGET of the last --attach that names @prog, or NULL. */
const char *bpf__attach_target(const struct bpf_file *file, const struct bpf_program *prog);

#endif
