/* SPDX-License-Identifier: GPL-2.0-only */
/* The image of a user-space program or library. */
#ifndef UTIL_IMAGE_USER_IMAGE_H
#define UTIL_IMAGE_USER_IMAGE_H

#include "util/base/hash-map.h"
#include "util/image/exec-path.h"
#include "util/image/image.h"
#include "util/sym/elf-file.h"

struct user_image {
	struct image image;
	struct exec_path where;
	struct elf_file file;
	struct elf_file debug; /* the separate debug file; closed if there is none */
	bool debug_tried;
	struct timespec modified; /* the file's mtime when it was opened */
};

/* The binaries that a run has opened. A zeroed struct is empty. */
struct user_images {
	struct hash_map names; /* exec= value -> binary */
	struct hash_map paths; /* resolved path -> binary; this map owns the binaries */
};

/*
 * Returns the binary that exec=@name means, opening it on first use. See exec_path__find() for
 * @task. @all owns the binary. Returns NULL on failure.
 */
struct user_image *user_images__findnew(struct user_images *all, const char *name, pid_t task,
					struct error *err);
/* Warns about each binary replaced or modified since it was opened. Returns true if any was. */
bool user_images__report_changes(const struct user_images *all);
void user_images__exit(struct user_images *all);

/* Calls stripped__for_each_symbol() on @binary and its debug file, if @binary is stripped. */
int user_image__for_each_stripped_symbol(struct user_image *binary, elf_symbol_fn fn, void *arg);
bool user_image__is_go(const struct user_image *binary);
bool user_image__has_exceptions(const struct user_image *binary);

/* Changes the IFUNC @function to the implementation that it picks on this machine. */
int user_image__resolve_ifunc(struct image *image, struct func_symbol *function, struct error *err);

#endif
