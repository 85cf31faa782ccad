/* SPDX-License-Identifier: GPL-2.0-only */
/* A program or a library, as an image. */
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
	struct elf_file debug; /* the separate one; closed if there is none */
	bool debug_tried;
	struct timespec modified; /* when it was opened */
};

/* All zeroes is none. */
struct user_images {
	struct hash_map names; /* from what exec= says */
	struct hash_map paths; /* to the binaries themselves */
};

/* Opens the binary that exec=@name means, unless it is open. Returns NULL on failure. */
struct user_image *user_images__findnew(struct user_images *all, const char *name, pid_t task,
					struct error *err);
/* Warns of each that has been replaced or written to since it was opened. Says if any has. */
bool user_images__report_changes(const struct user_images *all);
void user_images__exit(struct user_images *all);

/* As stripped__for_each_symbol(). There are none unless @binary is stripped. */
int user_image__for_each_stripped_symbol(struct user_image *binary, elf_symbol_fn fn, void *arg);
bool user_image__is_go(const struct user_image *binary);
bool user_image__has_exceptions(const struct user_image *binary);

/* Changes @function to the implementation that it picks on this machine. */
int user_image__resolve_ifunc(struct image *image, struct func_symbol *function, struct error *err);

#endif
