/* SPDX-License-Identifier: GPL-2.0-only */
/* Something that was mapped as code, and where its names come from. All is loaded on first use. */
#ifndef UTIL_NAMES_DSO_H
#define UTIL_NAMES_DSO_H

#include "util/annex/packed.h"
#include "util/names/jit-code.h"

/* Packed recordings hold these numbers, and those of enum dso_lack. */
enum dso_kind {
	DSO_FILE,
	DSO_VDSO,
	DSO_JIT,  /* code in memory, which a JIT may name */
	DSO_ANON, /* anonymous data */
	DSO_KERNEL,
	DSO_MODULE,
	DSO_KSYMBOL, /* a BPF program, or other code that the kernel has made */
};

/* Why a dso that is loaded may have no name for an address. */
enum dso_lack {
	DSO_LACKS_NOTHING,
	DSO_LACKS_FILE,	   /* it is nowhere to be found */
	DSO_LACKS_SYMBOLS, /* it is stripped, and has no debug file */
};

struct segment {
	u64 offset;
	u64 size;
	u64 addr;
};

struct dso {
	enum dso_kind kind;
	unsigned int index; /* in the order that they were first mapped */
	const char *path;
	const char *short_name;	  /* equal ones are the same pointer */
	struct build_id build_id; /* as recorded */
	const struct symbol_conf *conf;
	/* Of a live machine's files: */
	u64 inode; /* tells the file where there is no build ID, or is 0 */
	s32 pid; /* of the latest to map it, under whose root it is looked for first; or of a JIT */
	u64 map_start, map_end; /* where that one mapped it */

	bool is_code; /* of a file: some mapping of it is executable */
	bool loaded;
	bool dwarf_loaded;
	bool no_debug_file;
	bool is_python; /* it has the interpreter */
	enum dso_lack lack;
	struct symtab symtab;
	struct jit_code jit;
	const struct packed_dso *packed; /* or NULL */
	struct hash_map uses;		 /* a set of mapped addresses, if the conf asks for it */
	VEC(struct segment) segments;
	u64 bias; /* in the kernel: what turns a recorded address into one of @symtab */
	u64 base; /* of a module or a BPF program: where it was mapped */

	struct elf_file dwarf_file;
	struct source source;

	/* Of the samples that missing-names.h has counted: */
	u64 nameless_samples; /* that have a frame here without a name */
	u64 nameless_leaves;  /* whose innermost frame in user space is one */
	u64 last_counted;
};

/* For the kinds in user space, and any of a packed recording. Gives 0 or -ENOMEM; a file that
 * cannot be used gives no symbols. */
int dso__load(struct dso *dso);
/* Reads what a JIT has named since the last call. Gives 0 or -ENOMEM. */
int dso__update_jit(struct dso *dso);
void dso__exit(struct dso *dso);

/*
 * Turns what a map gives, an offset in a file or else an address, into the address that symbols and
 * DWARF use. @dso must be loaded.
 */
bool dso__link_address(const struct dso *dso, u64 mapped, u64 *addr);

struct dso_symbol {
	const char *name; /* NULL if there is none; it lasts as long as the dso */
	u64 start;
	u64 offset; /* of the address in it */
};

/* These load @dso, if it is in user space. The first gives 0 or -ENOMEM. */
int dso__find_symbol(struct dso *dso, u64 mapped, struct dso_symbol *found);
/* As source__frames(). Gives 0 where there is no DWARF. */
int dso__source_frames(struct dso *dso, u64 mapped, struct source_frame frames[SOURCE_MAX_FRAMES]);

/* Whether it has opened @file, the binary that was mapped. */
bool dso__open(struct dso *dso, struct elf_file *file);
/* Returns NULL if there is none. */
struct source *dso__source(struct dso *dso);

static inline struct packed_id dso__packed_id(const struct dso *dso)
{
	return (struct packed_id){ dso->kind, &dso->build_id, dso->path };
}

static inline bool dso__in_kernel(const struct dso *dso)
{
	return dso->kind >= DSO_KERNEL;
}

#endif
