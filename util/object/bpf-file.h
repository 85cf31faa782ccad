/* SPDX-License-Identifier: GPL-2.0-only */
/* A BPF object file: its bytes, its programs with their parsed section names, and its maps. */
#ifndef UTIL_OBJECT_BPF_FILE_H
#define UTIL_OBJECT_BPF_FILE_H

#include "util/object/compile.h"
#include "util/object/map-list.h"
#include "util/spec/event-spec.h"
#include "util/spec/section.h"

#define BPF_PROGRAMS_MAX 4096

struct program {
	struct bpf_program *prog; /* changes each time the object is reopened */
	struct section_spec spec;
	const char *left_out; /* why the program is not loaded, or NULL */
	bool skipped;	      /* left out on purpose, as by --skip, so no warning is due */
	/* its attach point cannot be probed; the kernel refused to load it */
	bool unplaced, rejected;
};

struct bpf_file {
	const struct event_spec *spec;
	const char *path;
	/* The object before our edits, and its C source, which is empty for a .o file. */
	struct buf original, source;
	struct buf image;  /* the edited object, which libbpf reads until the load */
	struct buf linked; /* @image linked with our bpf_usdt_arg(); replaces it unless empty */
	char license[64];
	struct bpf_object *object;
	VEC(struct program) programs;
	bool maps_told;	 /* the notices about changes to its maps have been printed */
	map_list_t maps; /* filled in during the load */
};

/*
 * Compiles or reads the object that @spec names, opens it with libbpf, and parses its section
 * names. @spec must outlive @file. Call bpf_file__exit() even if this fails.
 */
int bpf_file__init(struct bpf_file *file, const struct event_spec *spec,
		   const struct compile_opts *compile, struct error *err);
/* Like bpf_file__init(), for an EVENT_PROBE. Its built-in object is the @size bytes at @data. */
int bpf_file__init_built_in(struct bpf_file *file, const struct event_spec *spec, const void *data,
			    size_t size, struct error *err);
/* Opens the object with libbpf again. libbpf allows only one load attempt for each bpf_object. */
int bpf_file__reopen(struct bpf_file *file, struct error *err);
void bpf_file__exit(struct bpf_file *file);

/*
 * Returns the program called @name. If there is none, returns NULL and lists the programs in @err.
 */
struct program *bpf_file__program(const struct bpf_file *file, const char *name, struct error *err);
/* Fails if none of the programs in @file would ever run. */
int bpf_file__check_use(const struct bpf_file *file, struct error *err);

/* Prefixes @err with the object's path and the section of @program. Returns the error code. */
int program__blame(const struct bpf_file *file, const struct program *program, struct error *err);
/* Returns the TARGET of the last --attach that names @program, or NULL. */
const char *program__attach_target(const struct bpf_file *file, const struct program *program);
/* Returns true if a BPF_MAP_TYPE_PROG_ARRAY of the loaded object holds @program. */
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
