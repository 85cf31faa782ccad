/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An image is a body of code that can be probed: a program, a library, the kernel or a module. Each
 * image is read once in a run, and only as far as the probe points require.
 */
#ifndef UTIL_IMAGE_IMAGE_H
#define UTIL_IMAGE_IMAGE_H

#include "util/base/arena.h"
#include "util/base/error.h"
#include "util/base/vec.h"

struct debuginfo;
struct image;

enum function_piece {
	FUNCTION_WHOLE,
	FUNCTION_CLONE, /* .isra, .constprop: the whole function, perhaps with other arguments */
	FUNCTION_PART,	/* .part: the body, split from an initial test that stays in the function */
	FUNCTION_COLD,	/* .cold: jumped to, never called */
};

/* A function's symbol. Its strings are valid as long as the image is. */
struct func_symbol {
	const char *name;    /* without the symbol version */
	const char *version; /* the symbol version, or NULL */
	const char *module;  /* the kernel module that contains it, or NULL */
	u64 addr;	     /* link-time address; in the kernel, run-time address or 0 if hidden */
	u64 size;	     /* 0 if unknown */
	bool old_version;
	bool ifunc;
	bool extra; /* found by stripped__for_each_symbol(), not in the file's own symbol tables */
};

struct image_ops {
	/* Opens the DWARF of @image. Returns NULL if there is none. */
	struct debuginfo *(*open_debuginfo)(struct image *image);
	/* Optional: adds the symbols that were stripped, for example from the debug file. */
	int (*add_extra_functions)(struct image *image, struct error *err);
	/* Optional: changes the IFUNC @function to the implementation that it picks. */
	int (*resolve_ifunc)(struct image *image, struct func_symbol *function, struct error *err);
	const char *debuginfo_hint; /* tells the user how to get DWARF */
	/* The DWARF is huge, so download it only if a probe point requires it. */
	bool downloads_late;
};

struct image {
	const struct image_ops *ops;
	const char *title; /* for messages: a path, "this kernel", "the module xfs" */
	VEC(struct func_symbol) functions;
	bool stripped; /* it has symbols only for the functions that it exports */
	bool extras_added, debuginfo_tried;
	bool debuginfo_needed;
	struct debuginfo *debuginfo;
	struct arena arena;
};

/* Returns the DWARF of @image, which owns it, or NULL if there is none. Opens it on first use. */
struct debuginfo *image__debuginfo(struct image *image);
/*
 * Like image__debuginfo(), but on failure sets @err to say that @what needs DWARF. Also downloads
 * the DWARF of an image with downloads_late.
 */
struct debuginfo *image__need_debuginfo(struct image *image, const char *what, struct error *err);
/* Adds the stripped symbols of @image, once. Invalidates pointers into image->functions. */
int image__add_extra_functions(struct image *image, struct error *err);

/* Returns the function that contains @addr, or NULL. */
const struct func_symbol *image__function_at(const struct image *image, u64 addr);
/* Returns the size of @function or, if its symbol has none, the distance to the next function. */
u64 image__function_size(const struct image *image, const struct func_symbol *function);
void image__exit(struct image *image);

/*
 * Classifies the symbol @name by its compiler suffixes. Sets *@base_len to the length of the name
 * without them.
 */
enum function_piece func_symbol__piece(const char *name, size_t *base_len);

#endif
