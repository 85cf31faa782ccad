/* SPDX-License-Identifier: GPL-2.0-only */
/* A BPF object: its bytes, its programs with what their section names say, and its maps. */
#ifndef UTIL_OBJECT_BPF_FILE_H
#define UTIL_OBJECT_BPF_FILE_H

#include "util/object/compile.h"
#include "util/object/map-list.h"
#include "util/spec/event-spec.h"
#include "util/spec/section.h"

#define BPF_PROGRAMS_MAX 4096

struct program {
	struct bpf_program *prog; /* which changes each time that the object is opened */
	struct section_spec spec;
	const char *left_out;	 /* why it is not loaded, or NULL */
	bool skipped;		 /* as the user asked */
	bool unplaced, rejected; /* it has no place to run; the kernel refuses it */
};

struct bpf_file {
	const struct event_spec *spec;
	const char *path;
	struct buf original, source; /* as they were given; no source, for an object file */
	struct buf image;	     /* libbpf reads it until the object is loaded */
	struct buf linked; /* or this, unless it is empty: the same with our bpf_usdt_arg() */
	char license[64];
	struct bpf_object *object;
	VEC(struct program) programs;
	bool maps_told;	 /* the user has heard what is changed in its maps */
	map_list_t maps; /* once it is loaded */
};

/*
 * Compiles or reads the object, opens it, and parses its section names. @spec must outlive @file.
 * Call bpf_file__exit() whatever the result.
 */
int bpf_file__init(struct bpf_file *file, const struct event_spec *spec,
		   const struct compile_opts *compile, struct error *err);
/* The same for an EVENT_PROBE, whose object is the @size bytes at @data. */
int bpf_file__init_built_in(struct bpf_file *file, const struct event_spec *spec, const void *data,
			    size_t size, struct error *err);
/* Opens file->image with libbpf afresh, since libbpf can try to load an object only once. */
int bpf_file__reopen(struct bpf_file *file, struct error *err);
void bpf_file__exit(struct bpf_file *file);

/* Returns NULL, with an error that lists the programs, if there is none so named. */
struct program *bpf_file__program(const struct bpf_file *file, const char *name, struct error *err);
/* Fails if none of the programs would ever run. */
int bpf_file__check_use(const struct bpf_file *file, struct error *err);

/* Puts the object and the section in front of @err. */
int program__blame(const struct bpf_file *file, const struct program *program, struct error *err);
/* The TARGET of the last --attach that names @program, or NULL. */
const char *program__attach_target(const struct bpf_file *file, const struct program *program);
/* Whether one of the loaded object's arrays of programs holds it. */
bool program__is_tail_called(const struct bpf_file *file, const struct program *program);

static inline bool bpf_file__is_built_in(const struct bpf_file *file)
{
	return file->spec->kind == EVENT_PROBE;
}

static inline bool program__is_attached(const struct program *program)
{
	return !program->left_out && !program->spec.unattached;
}

#endif
