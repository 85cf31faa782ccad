/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A dso is something that was mapped: a file, the vDSO, JIT code or a part of the kernel. This
 * module finds its symbols and DWARF, and loads each on first use.
 */
#ifndef UTIL_NAMES_DSO_H
#define UTIL_NAMES_DSO_H

#include "util/annex/packed.h"
#include "util/names/jit-code.h"

/* Packed recordings store these values and those of enum dso_lack, so do not renumber them. */
enum dso_kind {
	DSO_FILE,
	DSO_VDSO,
	DSO_JIT,  /* anonymous executable memory, which a JIT may name */
	DSO_ANON, /* anonymous data */
	DSO_KERNEL,
	DSO_MODULE,
	DSO_KSYMBOL, /* a BPF program, or other code that the kernel generated */
};

/* Why a loaded dso may have no name for an address. */
enum dso_lack {
	DSO_LACKS_NOTHING,
	DSO_LACKS_FILE,	   /* the file was not found */
	DSO_LACKS_SYMBOLS, /* the file is stripped, and no debug file was found */
};

struct segment {
	u64 offset;
	u64 size;
	u64 addr;
};

struct dso {
	enum dso_kind kind;
	unsigned int index; /* dsos are numbered in the order of their first mapping */
	const char *path;
	const char *short_name;	  /* interned, so comparable by pointer */
	struct build_id build_id; /* as recorded */
	const struct symbol_conf *conf;
	/* @inode, @map_start and @map_end are set only for the files of a live machine. */
	u64 inode; /* identifies a file that has no build ID; or 0 */
	/*
	 * For a live file, the last process to map it, whose root directory is searched first. For
	 * JIT code, the process that owns it.
	 */
	s32 pid;
	u64 map_start, map_end; /* where @pid mapped the file */

	bool is_code; /* at least one mapping of the file is executable */
	bool loaded;
	bool dwarf_loaded;
	bool no_debug_file;
	bool is_python; /* contains the CPython interpreter */
	enum dso_lack lack;
	struct symtab symtab;
	struct jit_code jit;
	const struct packed_dso *packed; /* its names in a packed recording, or NULL */
	struct hash_map uses;		 /* the addresses looked up, if conf->notes_uses */
	VEC(struct segment) segments;
	u64 bias; /* kernel dsos: added to a recorded address to get its address in @symtab */
	u64 base; /* the load address of a module or a BPF program */

	struct elf_file dwarf_file;
	struct source source;

	/* Counts kept by analyze/missing-names.c: */
	u64 nameless_samples; /* samples with a nameless frame in this dso */
	u64 nameless_leaves;  /* those in which it is the innermost user frame */
	u64 last_counted;
};

/*
 * Loads the symbols of @dso, which must be in user space unless the recording is packed. Returns 0
 * or -ENOMEM. A missing or unusable file is not an error: the dso then has no symbols.
 */
int dso__load(struct dso *dso);
/* Reads the names that a JIT has added since the last call. Returns 0 or -ENOMEM. */
int dso__update_jit(struct dso *dso);
void dso__exit(struct dso *dso);

/*
 * Converts @mapped, a result of map__offset(), to the address that symbols and DWARF use. Returns
 * false if no segment contains it. @dso must be loaded.
 */
bool dso__link_address(const struct dso *dso, u64 mapped, u64 *addr);

struct dso_symbol {
	const char *name; /* NULL if there is no symbol; valid as long as the dso */
	u64 start;
	u64 offset;	   /* of the address from the symbol's start */
	const void **priv; /* the symbol's own, until the next lookup; NULL in a packed recording */
};

/*
 * Fills @found with the symbol at @mapped. Loads @dso first, if it is in user space. Returns 0 or
 * -ENOMEM.
 */
int dso__find_symbol(struct dso *dso, u64 mapped, struct dso_symbol *found);
/* Like source__frames(), for @mapped. Loads the DWARF if needed, and returns 0 if there is none. */
int dso__source_frames(struct dso *dso, u64 mapped, struct source_frame frames[SOURCE_MAX_FRAMES]);

/* Opens the binary that was mapped as @file. Returns whether it was found. */
bool dso__open(struct dso *dso, struct elf_file *file);
/* Returns the DWARF of @dso, and loads it on first use. Returns NULL if there is none. */
struct source *dso__source(struct dso *dso);
/* Whether that DWARF has a .debug_frame. This is far quicker than decompressing all of it. */
bool dso__has_debug_frame(struct dso *dso);

static inline struct packed_id dso__packed_id(const struct dso *dso)
{
	return (struct packed_id){ dso->kind, &dso->build_id, dso->path };
}

static inline bool dso__in_kernel(const struct dso *dso)
{
	return dso->kind >= DSO_KERNEL;
}

#endif
