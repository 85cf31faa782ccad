/* SPDX-License-Identifier: GPL-2.0-only */
/* The sites of a file's USDT markers, as <sys/sdt.h> describes them in ELF notes. */
#ifndef UTIL_IMAGE_SDT_NOTES_H
#define UTIL_IMAGE_SDT_NOTES_H

#include "util/base/vec.h"
#include "util/sym/elf-file.h"

/* Its strings last as long as the file is open. */
struct sdt_note {
	const char *provider, *name, *args;
	u64 addr;
	u64 semaphore; /* its address, or 0 */
};

typedef VEC(struct sdt_note) sdt_notes_t;

/*
 * Sorts them by marker and address, and leaves out those of code that the linker has discarded.
 * Gives 0 or -ENOMEM.
 */
int sdt_notes__read(sdt_notes_t *notes, const struct elf_file *file);
/* Gives @err a hint with the markers that may have been meant. Returns its code. */
int sdt_notes__suggest(const sdt_notes_t *notes, const char *provider, const char *name,
		       struct error *err);
/* Gives 0 for two sites of one marker. */
int sdt_note__compare_markers(const struct sdt_note *a, const struct sdt_note *b);

enum semaphore_state {
	SEMAPHORE_USABLE,
	SEMAPHORE_NOT_IN_FILE,
	/*
	 * An earlier writable segment, for RELRO, maps the same page of the file. The kernel counts
	 * in the first writable mapping, which is the wrong one until the loader has protected it.
	 */
	SEMAPHORE_SHADOWED,
};

/* Finds the offset in the file by which the kernel knows a reference counter. */
enum semaphore_state sdt_note__semaphore(const struct sdt_note *note, const struct elf_file *file,
					 u64 *offset);

#endif
