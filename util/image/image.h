/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A body of code that probes can go into: a program, a library, the kernel or a module. Each is
 * read once in a run, and only as far as the sections need.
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
	FUNCTION_CLONE, /* .isra, .constprop: all of it, but perhaps with other arguments */
	FUNCTION_PART,	/* .part: what follows a first test, which stays behind */
	FUNCTION_COLD,	/* .cold: jumped to, never called */
};

/* A function's symbol. Its strings last as long as the image. */
struct func_symbol {
	const char *name;    /* without a version */
	const char *version; /* or NULL */
	const char *module;  /* NULL outside modules */
	u64 addr;	     /* as linked; in the kernel as loaded, or 0 if that is hidden */
	u64 size;	     /* 0 if it is not known */
	bool old_version;
	bool ifunc;
	bool extra; /* only stripped__for_each_symbol() gives it */
};

struct image_ops {
	/* Returns the DWARF, or NULL if there is none. */
	struct debuginfo *(*open_debuginfo)(struct image *image);
	/* Optional: adds the symbols that were stripped, from wherever they are. */
	int (*add_extra_functions)(struct image *image, struct error *err);
	/* Optional: changes the IFUNC @function to the code that it picks. */
	int (*resolve_ifunc)(struct image *image, struct func_symbol *function, struct error *err);
	const char *debuginfo_hint; /* how to get DWARF */
	bool downloads_late; /* its DWARF is huge, and is downloaded only if nothing else will do */
};

struct image {
	const struct image_ops *ops;
	const char *title; /* for messages: a path, "this kernel", "the module xfs" */
	VEC(struct func_symbol) functions;
	bool stripped; /* it has symbols only for what it exports */
	bool extras_added, debuginfo_tried;
	bool debuginfo_needed;
	struct debuginfo *debuginfo;
	struct arena arena;
};

/* Returns NULL if there is no DWARF. */
struct debuginfo *image__debuginfo(struct image *image);
/* The same, but with an error that says that @what needs it. */
struct debuginfo *image__need_debuginfo(struct image *image, const char *what, struct error *err);
/* May move image->functions. */
int image__add_extra_functions(struct image *image, struct error *err);

/* Returns the function that holds @addr, or NULL. */
const struct func_symbol *image__function_at(const struct image *image, u64 addr);
/* Where the symbol has no size, this is the distance to the next. */
u64 image__function_size(const struct image *image, const struct func_symbol *function);
void image__exit(struct image *image);

/* What the compiler's suffixes say of @name. *@base_len is the length without them. */
enum function_piece func_symbol__piece(const char *name, size_t *base_len);

#endif
