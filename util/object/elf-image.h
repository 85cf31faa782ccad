/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Edits a BPF ELF object in memory, where libelf cannot write. New contents are appended to the
 * image, so existing file offsets stay valid. The buffer itself may be reallocated.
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
	VEC(Elf64_Shdr) sections; /* each is checked to lie within @bytes, except SHT_NOBITS */
	size_t names;		  /* index of the section name string table */
};

/* Parses @bytes, which may be untrusted. Call elf_image__close() even if this fails. */
int elf_image__open(struct elf_image *elf, struct buf *bytes, struct error *err);
/* Writes the updated section header table into the image. */
int elf_image__commit(struct elf_image *elf, struct error *err);
void elf_image__close(struct elf_image *elf);

/* Returns the index of the first section called @name that is not SHT_NOBITS, or 0. */
size_t elf_image__find(const struct elf_image *elf, const char *name);
/* Returns the data of @section. It may be unaligned, and is valid until the image next grows. */
char *elf_image__data(const struct elf_image *elf, size_t section);
/* Returns the string at @offset in the string table @section, or "" if there is none. */
const char *elf_image__string(const struct elf_image *elf, size_t section, u64 offset);
/*
 * Replaces or adds the section @name, with @size bytes from @data, or zeroes if @data is NULL.
 * Returns the section's index or a negative errno.
 */
int elf_image__put(struct elf_image *elf, const char *name, const void *data, size_t size,
		   struct error *err);

/*
 * Returns a copy of the object's BTF, which the caller frees with btf__free(). The copy is empty if
 * the object has no BTF. Returns NULL and sets @err if the BTF is damaged.
 */
struct btf *elf_image__btf(const struct elf_image *elf, struct error *err);
int elf_image__set_btf(struct elf_image *elf, const struct btf *btf, struct error *err);

#endif
