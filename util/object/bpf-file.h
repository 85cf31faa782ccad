/* SPDX-License-Identifier: GPL-2.0-only */
/* What the parts of the loader share. Code outside util/object goes through bpf-loader.h. */
#ifndef UTIL_OBJECT_BPF_FILE_H
#define UTIL_OBJECT_BPF_FILE_H

#include "util/object/bpf-loader.h"

struct program {
	struct bpf_program *prog;
	struct section_spec spec;
	tevs_t tevs;
	const char *left_out;	 /* why it is not loaded, or NULL */
	bool skipped;		 /* as the user asked */
	bool unplaced, rejected; /* failures that a check goes on past */
	VEC(struct bpf_link *) links;
};

struct bpf_file {
	const struct event_spec *spec;
	const char *path;
	struct buf image; /* libbpf reads it until the object is loaded */
	struct bpf_object *object;
	VEC(struct program) programs;
};

/* Opens file->image with libbpf, afresh if it was open, and applies the sections and --set. */
int bpf_file__open(struct bpf_file *file, struct error *err);
/* Returns NULL, with an error that lists the programs, if there is none so named. */
struct program *bpf_file__program(const struct bpf_file *file, const char *name, struct error *err);
/* Fails if none of the programs would ever run. */
int bpf_file__check_use(const struct bpf_file *file, struct error *err);
/* The program that the last bpf__load() failed on, or NULL. */
struct program *bpf_file__rejected(const struct bpf_file *file);
/* Puts the object and the section in front of @err. */
int program__blame(const struct bpf_file *file, const struct program *program, struct error *err);
/* Finds the program's events. Those of an evsel are yet to be created. */
int program__find(struct program *program, struct probe_set *set, struct error *err);
int program__create(struct program *program, struct probe_set *set, struct error *err);

static inline bool program__is_attached(const struct program *program)
{
	return !program->left_out && !program->spec.unattached;
}

static inline bool program__has_evsels(const struct program *program)
{
	return program__is_attached(program) && program->spec.kind <= SECTION_TRACEPOINT;
}

#endif
