/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Edits a BPF object in memory, which libelf cannot write to. New contents go at the end of the
 * image, so nothing else moves within it, though the image itself may.
 */
#ifndef UTIL_OBJECT_ELF_IMAGE_H
#define UTIL_OBJECT_ELF_IMAGE_H

#include <elf.h>

#include "util/base/buf.h"
#include "util/base/error.h"
#include "util/base/vec.h"

struct btf;

struct elf_image {
	struct buf *bytes;
	VEC(Elf64_Shdr) sections; /* each lies within the bytes, unless it is SHT_NOBITS */
	size_t names;		  /* the section that holds their names */
};

/* Takes any bytes. Call elf_image__close() whatever the result. */
int elf_image__open(struct elf_image *elf, struct buf *bytes, struct error *err);
/* Writes the changed section headers. */
int elf_image__commit(struct elf_image *elf, struct error *err);
void elf_image__close(struct elf_image *elf);

/* The index of the first section so named that has contents in the file, or 0. */
size_t elf_image__find(const struct elf_image *elf, const char *name);
/* It need not be aligned, and lasts until a section is put. */
char *elf_image__data(const struct elf_image *elf, size_t section);
/* Returns "" if there is no string there. */
const char *elf_image__string(const struct elf_image *elf, size_t section, u64 offset);
/*
 * Replaces or adds a section, with zeroes for a NULL @data. Returns its
 * index or a negative errno.
 */
int elf_image__put(struct elf_image *elf, const char *name, const void *data, size_t size,
		   struct error *err);

/* A copy of the object's BTF, which is empty if it has none, or NULL if it is damaged. */
struct btf *elf_image__btf(const struct elf_image *elf, struct error *err);
int elf_image__set_btf(struct elf_image *elf, const struct btf *btf, struct error *err);

#endif
