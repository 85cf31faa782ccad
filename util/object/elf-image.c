// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/elf-image.h"

#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <string.h>

#include "util/btf/btf-check.h"

static bool lies_within(u64 offset, u64 size, const struct buf *bytes)
{
	return offset <= bytes->len && size <= bytes->len - offset;
}

static int cut_short(const struct buf *bytes, struct error *err)
{
	error__set(err, ENOEXEC, "the object is cut short at %zu bytes", bytes->len);
	return error__hint(err, "copy or compile it again");
}

int elf_image__open(struct elf_image *elf, struct buf *bytes, struct error *err)
{
	const Elf64_Ehdr *ehdr = (const Elf64_Ehdr *)bytes->data;

	*elf = (struct elf_image){ .bytes = bytes };
	if (bytes->len < sizeof(*ehdr) ||
	    !lies_within(ehdr->e_shoff, ehdr->e_shnum * sizeof(Elf64_Shdr), bytes))
		return cut_short(bytes, err);
	for (size_t i = 0; i < ehdr->e_shnum; i++) {
		Elf64_Shdr *shdr = vec__push(&elf->sections);

		if (!shdr)
			return error__nomem(err);
		memcpy(shdr, bytes->data + ehdr->e_shoff + i * sizeof(*shdr), sizeof(*shdr));
		if (shdr->sh_type != SHT_NOBITS &&
		    !lies_within(shdr->sh_offset, shdr->sh_size, bytes))
			return cut_short(bytes, err);
	}
	elf->names = ehdr->e_shstrndx;
	if (elf->names >= elf->sections.nr || elf->sections.items[elf->names].sh_type != SHT_STRTAB)
		return error__set(err, ENOEXEC,
				  "the object is damaged: its sections have no names");
	return 0;
}

/* Appends @size zero bytes to the image. Returns their offset, or 0 if out of memory. */
static u64 extend(struct elf_image *elf, size_t size)
{
	u64 offset = round_up(elf->bytes->len, sizeof(u64));

	buf__add_zeroes(elf->bytes, offset - elf->bytes->len + size);
	return elf->bytes->failed ? 0 : offset;
}

int elf_image__commit(struct elf_image *elf, struct error *err)
{
	const size_t size = elf->sections.nr * sizeof(Elf64_Shdr);
	const u64 offset = extend(elf, size);
	Elf64_Ehdr *ehdr = (Elf64_Ehdr *)elf->bytes->data;

	if (!offset)
		return error__nomem(err);
	memcpy(elf->bytes->data + offset, elf->sections.items, size);
	ehdr->e_shoff = offset;
	ehdr->e_shnum = elf->sections.nr;
	return 0;
}

void elf_image__close(struct elf_image *elf)
{
	vec__exit(&elf->sections);
}

char *elf_image__data(const struct elf_image *elf, size_t section)
{
	return elf->bytes->data + elf->sections.items[section].sh_offset;
}

/* A struct buf always ends in a NUL, so even an unterminated string stays in bounds. */
const char *elf_image__string(const struct elf_image *elf, size_t section, u64 offset)
{
	if (section >= elf->sections.nr || elf->sections.items[section].sh_type != SHT_STRTAB ||
	    offset >= elf->sections.items[section].sh_size)
		return "";
	return elf_image__data(elf, section) + offset;
}

size_t elf_image__find(const struct elf_image *elf, const char *name)
{
	for (size_t i = 1; i < elf->sections.nr; i++) {
		const Elf64_Shdr *shdr = &elf->sections.items[i];

		if (shdr->sh_type != SHT_NOBITS &&
		    strcmp(elf_image__string(elf, elf->names, shdr->sh_name), name) == 0)
			return i;
	}
	return 0;
}

static int add_section(struct elf_image *elf, const char *name, struct error *err)
{
	Elf64_Shdr *names = &elf->sections.items[elf->names];
	const Elf64_Shdr added = { .sh_name = names->sh_size,
				   .sh_type = SHT_PROGBITS,
				   .sh_addralign = sizeof(u64) };
	const size_t len = strlen(name) + 1;
	const u64 offset = extend(elf, names->sh_size + len);

	if (!offset)
		return error__nomem(err);
	if (elf->sections.nr + 1 >= SHN_LORESERVE)
		return error__set(err, E2BIG, "the object has too many sections");
	memcpy(elf->bytes->data + offset, elf_image__data(elf, elf->names), names->sh_size);
	memcpy(elf->bytes->data + offset + names->sh_size, name, len);
	names->sh_offset = offset;
	names->sh_size += len;
	return vec__append(&elf->sections, added) ? error__nomem(err) : (int)elf->sections.nr - 1;
}

int elf_image__put(struct elf_image *elf, const char *name, const void *data, size_t size,
		   struct error *err)
{
	int index = (int)elf_image__find(elf, name) ?: add_section(elf, name, err);
	u64 offset;

	if (index < 0)
		return index;
	offset = extend(elf, size);
	if (!offset)
		return error__nomem(err);
	if (data)
		memcpy(elf->bytes->data + offset, data, size);
	elf->sections.items[index].sh_offset = offset;
	elf->sections.items[index].sh_size = size;
	return index;
}

struct btf *elf_image__btf(const struct elf_image *elf, struct error *err)
{
	size_t index = elf_image__find(elf, ".BTF");
	struct btf *btf =
		index ? btf__new(elf_image__data(elf, index), elf->sections.items[index].sh_size) :
			btf__new_empty();

	if (btf && btf_check__is_sound(btf))
		return btf;
	btf__free(btf);
	error__set(err, ENOEXEC, "the object's BTF is damaged, or too new for libbpf %s",
		   libbpf_version_string());
	return NULL;
}

int elf_image__set_btf(struct elf_image *elf, const struct btf *btf, struct error *err)
{
	u32 size = 0;
	const void *data = btf__raw_data(btf, &size);
	int ret = data ? elf_image__put(elf, ".BTF", data, size, err) : error__nomem(err);

	return min(ret, 0);
}
