/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the ELF notes in which <sys/sdt.h> describes the sites of a file's USDT markers. */
#ifndef UTIL_IMAGE_SDT_NOTES_H
#define UTIL_IMAGE_SDT_NOTES_H

#include "util/base/vec.h"
#include "util/sym/elf-file.h"

/* One site of a marker. Its strings are valid as long as the file is open. */
struct sdt_note {
	const char *provider, *name, *args;
	u64 addr;
	u64 semaphore; /* the semaphore's address, or 0 */
};

typedef VEC(struct sdt_note) sdt_notes_t;

/*
 * Reads the notes of @file into @notes, sorted by marker and then by address. Skips the notes of
 * code that the linker discarded. Returns 0 or -ENOMEM.
 */
int sdt_notes__read(sdt_notes_t *notes, const struct elf_file *file);
/* Adds a hint to @err with the markers that the user may have meant. Returns @err's code. */
int sdt_notes__suggest(const sdt_notes_t *notes, const char *provider, const char *name,
		       struct error *err);
/* Orders notes by provider and name. Returns 0 for two sites of the same marker. */
int sdt_note__compare_markers(const struct sdt_note *a, const struct sdt_note *b);

enum semaphore_state {
	SEMAPHORE_USABLE,
	SEMAPHORE_NOT_IN_FILE,
	/*
	 * An earlier writable segment, for RELRO, maps the same page of the file. The kernel
	 * increments the semaphore in the first writable mapping of that page. That is the wrong
	 * mapping until the dynamic loader has made it read-only.
	 */
	SEMAPHORE_SHADOWED,
};

/*
 * Sets *@offset to the file offset of the semaphore of @note, for a uprobe's ref_ctr_offset.
 * Returns whether the kernel can use it.
 */
enum semaphore_state sdt_note__semaphore(const struct sdt_note *note, const struct elf_file *file,
					 u64 *offset);

#endif
