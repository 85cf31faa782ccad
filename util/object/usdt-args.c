// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/usdt-args.h"

#include <bpf/libbpf.h>
#include <gelf.h>
#include <stdio.h>
#include <sys/mman.h>

#include "util/base/embed.h"
#include "util/base/file.h"
#include "util/base/text.h"
#include "util/object/library-log.h"

EMBED_BPF(functions, "object/usdt-args");

/* A memfd with a path, since libbpf's linker only accepts paths. */
struct memory_file {
	int fd;
	char path[32];
};

static bool is_replaceable(const char *name, const GElf_Sym *sym)
{
	return name && text__after(name, "bpf_usdt_") &&
	       (sym->st_shndx == SHN_UNDEF || GELF_ST_BIND(sym->st_info) == STB_WEAK);
}

static bool wants_functions(const struct buf *image)
{
	Elf *elf = elf_version(EV_CURRENT) ? elf_memory(image->data, image->len) : NULL;
	bool found = false;
	GElf_Shdr shdr;
	GElf_Sym sym;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		Elf_Data *symbols = gelf_getshdr(section, &shdr) && shdr.sh_type == SHT_SYMTAB ?
					    elf_getdata(section, NULL) :
					    NULL;

		for (int i = 0; gelf_getsym(symbols, i, &sym); i++)
			found |= is_replaceable(elf_strptr(elf, shdr.sh_link, sym.st_name), &sym);
	}
	elf_end(elf);
	return found;
}

static int memory_file__open(struct memory_file *file, const void *data, size_t size)
{
	file->fd = memfd_create("perf-bpf", MFD_CLOEXEC);
	if (file->fd < 0)
		return -errno;
	snprintf(file->path, sizeof(file->path), "/proc/self/fd/%d", file->fd);
	return file__write_all(file->fd, data, size);
}

static int run_linker(const char *result, const char *first, const char *second)
{
	struct bpf_linker *linker = bpf_linker__new(result, NULL);
	int ret = linker ? 0 : -errno;

	ret = ret ?: bpf_linker__add_file(linker, first, NULL);
	ret = ret ?: bpf_linker__add_file(linker, second, NULL);
	ret = ret ?: bpf_linker__finalize(linker);
	bpf_linker__free(linker);
	return ret;
}

int usdt_args__link(struct buf *linked, const struct buf *image, struct error *err)
{
	struct memory_file theirs = { .fd = -1 }, ours = { .fd = -1 }, result = { .fd = -1 };
	int ret;

	if (!wants_functions(image))
		return 0;
	library_log__start();
	ret = memory_file__open(&theirs, image->data, image->len);
	ret = ret ?: memory_file__open(&ours, functions, functions_end - functions);
	ret = ret ?: memory_file__open(&result, "", 0);
	ret = ret ?: run_linker(result.path, theirs.path, ours.path);
	ret = ret ?: file__read_fd(result.fd, SIZE_MAX, linked);
	file__close(&theirs.fd);
	file__close(&ours.fd);
	file__close(&result.fd);
	if (!ret)
		return 0;
	library_log__explain(err, -ret);
	error__prefix(err, "cannot link it with bpf_usdt_arg()");
	return error__hint(err, "it must be compiled with -g");
}
