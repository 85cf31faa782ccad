// SPDX-License-Identifier: GPL-2.0-only
#include "util/bpf/object-file.h"

#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"

#define COMPILE_HINT "compile with: clang -target bpf -O2 -g -c filter.c"

static bool lies_within(u64 offset, u64 size, const struct buf *image)
{
	return offset <= image->len && size <= image->len - offset;
}

static int cut_short(const struct buf *image, struct error *err)
{
	error__set(err, ENOEXEC, "the object is cut short at %zu bytes", image->len);
	return error__hint(err, "copy or compile it again");
}

static int check_header(const struct buf *image, struct error *err)
{
	const Elf64_Ehdr *ehdr = (const Elf64_Ehdr *)image->data;

	if (!image->len) {
		error__set(err, ENOEXEC, "the file is empty");
	} else if (memcmp(image->data, ELFMAG, min(image->len, (size_t)SELFMAG)) != 0) {
		error__set(err, ENOEXEC, "not an ELF object");
	} else if (image->len < sizeof(*ehdr)) {
		return cut_short(image, err);
	} else if (ehdr->e_ident[EI_DATA] != ELFDATA2LSB) {
		error__set(err, ENOEXEC, "compiled for the other byte order (big-endian)");
	} else if (ehdr->e_machine != EM_BPF || ehdr->e_ident[EI_CLASS] != ELFCLASS64) {
		error__set(err, ENOEXEC, "compiled for %s, not for BPF",
			   dwelf_elf_e_machine_string(ehdr->e_machine) ?: "another machine");
	} else {
		return lies_within(ehdr->e_shoff, ehdr->e_shnum * sizeof(Elf64_Shdr), image) ?
			       0 :
			       cut_short(image, err);
	}
	return error__hint(err, COMPILE_HINT);
}

static int check_sections(Elf *elf, const struct buf *image, struct error *err)
{
	bool has_program = false, has_license = false;
	Elf_Scn *section = NULL;
	GElf_Shdr shdr;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return error__set(err, ENOEXEC, "the object is damaged: %s", elf_errmsg(-1));
	while ((section = elf_nextscn(elf, section))) {
		const char *name =
			gelf_getshdr(section, &shdr) ? elf_strptr(elf, names, shdr.sh_name) : NULL;

		if (!name)
			return error__set(err, ENOEXEC, "the object is damaged: %s",
					  elf_errmsg(-1));
		if (shdr.sh_type != SHT_NOBITS && !lies_within(shdr.sh_offset, shdr.sh_size, image))
			return cut_short(image, err);
		has_license |= strcmp(name, "license") == 0;
		/* .text has only the functions that programs call. */
		has_program |= (shdr.sh_flags & SHF_EXECINSTR) && shdr.sh_size &&
			       strcmp(name, ".text") != 0;
	}
	if (!has_program) {
		error__set(err, ENOEXEC, "the object has no programs");
		return error__hint(err,
				   "put a function in a section, as in SEC(\"fork=kernel_clone\")");
	}
	if (!has_license) {
		error__set(err, ENOEXEC, "the object declares no licence");
		return error__hint(
			err,
			"add char LICENSE[] SEC(\"license\") = \"GPL\"; most tracing helpers need a GPL-compatible one");
	}
	return 0;
}

int object_file__check(const struct buf *image, struct error *err)
{
	Elf *elf;
	int ret;

	if (check_header(image, err))
		return error__code(err);
	elf_version(EV_CURRENT);
	elf = elf_memory(image->data, image->len);
	ret = check_sections(elf, image, err);
	elf_end(elf);
	return ret;
}

int object_file__open(const char *path, struct error *err)
{
	int fd = file__open_regular(path);

	if (fd == -ENODEV)
		return error__set(err, ENODEV, "not a regular file");
	return fd < 0 ? error__sys(err, -fd, "cannot read it") : fd;
}

int object_file__read(const char *path, struct buf *image, struct error *err)
{
	int fd = object_file__open(path, err), ret = -EFBIG;
	struct stat st;

	if (fd < 0)
		return fd;
	if (fstat(fd, &st) || (u64)st.st_size <= OBJECT_SIZE_MAX)
		ret = file__read_fd(fd, OBJECT_SIZE_MAX, image);
	close(fd);
	if (ret == -EFBIG)
		return error__set(err, EFBIG, "larger than the limit of %llu MiB for an object",
				  OBJECT_SIZE_MAX / MiB);
	if (ret)
		return error__sys(err, -ret, "cannot read it");
	return object_file__check(image, err);
}
