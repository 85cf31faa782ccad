// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/object-file.h"

#include <elfutils/libdwelf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/object/elf-image.h"

#define COMPILE_HINT "compile with: clang -target bpf -O2 -g -c filter.c"

static int check_header(const struct buf *image, struct error *err)
{
	const Elf64_Ehdr *ehdr = (const Elf64_Ehdr *)image->data;
	const bool whole = image->len >= sizeof(*ehdr);

	if (!image->len) {
		error__set(err, ENOEXEC, "the file is empty");
	} else if (memcmp(image->data, ELFMAG, min(image->len, (size_t)SELFMAG)) != 0) {
		error__set(err, ENOEXEC, "not an ELF object");
	} else if (whole && ehdr->e_ident[EI_DATA] != ELFDATA2LSB) {
		error__set(err, ENOEXEC, "compiled for the other byte order (big-endian)");
	} else if (whole && (ehdr->e_machine != EM_BPF || ehdr->e_ident[EI_CLASS] != ELFCLASS64)) {
		error__set(err, ENOEXEC, "compiled for %s, not for BPF",
			   dwelf_elf_e_machine_string(ehdr->e_machine) ?: "another machine");
	} else {
		return 0;
	}
	return error__hint(err, COMPILE_HINT);
}

static int check_sections(const struct elf_image *elf, struct error *err)
{
	bool has_program = false;

	vec__for_each(shdr, &elf->sections) {
		/* .text holds only subprograms, which programs call. */
		has_program |=
			(shdr->sh_flags & SHF_EXECINSTR) && shdr->sh_size &&
			strcmp(elf_image__string(elf, elf->names, shdr->sh_name), ".text") != 0;
	}
	if (!has_program) {
		error__set(err, ENOEXEC, "the object has no programs");
		return error__hint(err,
				   "put a function in a section, as in SEC(\"fork=kernel_clone\")");
	}
	if (!elf_image__find(elf, "license")) {
		error__set(err, ENOEXEC, "the object declares no licence");
		return error__hint(
			err,
			"add char LICENSE[] SEC(\"license\") = \"GPL\"; most tracing helpers need a GPL-compatible one");
	}
	return 0;
}

int object_file__check(struct buf *image, struct error *err)
{
	struct elf_image elf;
	int ret;

	if (check_header(image, err))
		return error__code(err);
	ret = elf_image__open(&elf, image, err) ?: check_sections(&elf, err);
	elf_image__close(&elf);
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
