/* SPDX-License-Identifier: GPL-2.0-only */
/* Something that was mapped as code, and where its names come from. All is loaded on first use. */
#ifndef UTIL_ANALYZE_DSO_H
#define UTIL_ANALYZE_DSO_H

#include "util/sym/source.h"
#include "util/sym/symtab.h"

enum dso_kind {
	DSO_FILE,
	DSO_VDSO,
	DSO_JIT,  /* anonymous code, which /tmp/perf-PID.map may name */
	DSO_ANON, /* anonymous data */
	DSO_KERNEL,
	DSO_MODULE,
	DSO_KSYMBOL, /* a BPF program, or other code that the kernel has made */
};

/* What the search for symbols goes by. */
struct symbol_conf {
	const char *symfs;    /* "" for none */
	const char *kallsyms; /* or NULL */
	bool force;	      /* take files in /tmp that belong to other users */
	bool live;	      /* the records are not from a file, but of what is running now */
	time_t recorded;      /* when the recording was last written, or 0 */
	enum {
		RELEASE_UNKNOWN,
		RELEASE_SAME,
		RELEASE_OTHER
	} release; /* of the recorded kernel */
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
	s32 pid;   /* of the latest to map it, under whose root it is looked for first */

	bool loaded;
	bool cfi_loaded;
	bool dwarf_loaded;
	struct symtab symtab;
	VEC(struct segment) segments;
	u64 bias; /* in the kernel: what turns a recorded address into one of @symtab */
	u64 base; /* of a module or a BPF program: where it was mapped */

	struct elf_file cfi_file;
	Dwarf_CFI *cfi;

	struct elf_file dwarf_file;
	struct source source;
};

/* For the kinds in user space. Gives 0 or -ENOMEM; a file that cannot be used gives no symbols. */
int dso__load(struct dso *dso);
void dso__exit(struct dso *dso);

/*
 * Turns what a map gives, an offset in a file or else an address, into the address that symbols and
 * DWARF use. @dso must be loaded.
 */
bool dso__link_address(const struct dso *dso, u64 mapped, u64 *addr);

/* Each returns NULL if there is none. */
Dwarf_CFI *dso__eh_frame(struct dso *dso);
struct source *dso__source(struct dso *dso);

static inline bool dso__in_kernel(const struct dso *dso)
{
	return dso->kind >= DSO_KERNEL;
}

#endif
