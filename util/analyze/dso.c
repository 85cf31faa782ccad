// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/dso.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/sym/debug-file.h"
#include "util/sym/vdso.h"

static bool open_own_vdso(const struct dso *dso, struct elf_file *file)
{
	int fd = memfd_create("vdso", MFD_CLOEXEC);
	struct vdso vdso;
	bool found = vdso__read(&vdso) && fd >= 0 &&
		     (dso->build_id.size || dso->conf->release != RELEASE_OTHER) &&
		     !file__write_all(fd, vdso.image.data, vdso.image.len) &&
		     debug_file__open_matching(file, &dso->build_id, "/proc/self/fd/%d", fd);

	vdso__exit(&vdso);
	file__close(&fd);
	return found;
}

static bool open_under(const struct dso *dso, const char *root, struct elf_file *file)
{
	struct stat st;

	if (!debug_file__open_matching(file, &dso->build_id, "%s%s", root, dso->path))
		return false;
	if (!dso->inode || (!fstat(file->fd, &st) && st.st_ino == dso->inode))
		return true;
	elf_file__close(file);
	return false;
}

static bool open_binary(const struct dso *dso, struct elf_file *file)
{
	const struct build_id *id = &dso->build_id;

	switch (dso->kind) {
	case DSO_FILE:
		return open_under(dso, dso->conf->symfs, file) ||
		       debug_file__open_cached(file, id, "elf");
	case DSO_VDSO:
		return debug_file__open_cached(file, id, "vdso") || open_own_vdso(dso, file);
	default:
		return false;
	}
}

static void explain_missing_binary(const struct dso *dso)
{
	char hex[BUILD_ID_HEX_SIZE];
	struct elf_file other;

	if (dso->kind != DSO_FILE || dso->conf->live ||
	    !debug_file__open_matching(&other, &(struct build_id){}, "%s%s", dso->conf->symfs,
				       dso->path))
		return;
	elf_file__close(&other);
	pr_warning(
		"%s%s is not the file that was recorded (build ID %s), so its symbols are left out",
		dso->conf->symfs, dso->path, build_id__hex(&dso->build_id, hex));
}

/* Without a build ID, dates are all there is to go by. */
static void warn_if_newer(const struct dso *dso, const struct elf_file *file)
{
	const struct symbol_conf *conf = dso->conf;
	struct stat st;

	if (dso->kind == DSO_FILE && !dso->build_id.size && !*conf->symfs && conf->recorded &&
	    !fstat(file->fd, &st) && st.st_mtime > conf->recorded)
		pr_warning(
			"%s has changed since the recording, which has no build ID for it: its names may be wrong",
			dso->path);
}

static int read_segments(struct dso *dso, const struct elf_file *file)
{
	GElf_Phdr phdr;

	for (int i = 0; gelf_getphdr(file->elf, i, &phdr); i++) {
		struct segment segment = { phdr.p_offset, phdr.p_filesz, phdr.p_vaddr };

		if (phdr.p_type == PT_LOAD && vec__append(&dso->segments, segment))
			return -ENOMEM;
	}
	return 0;
}

static int load_binary(struct dso *dso)
{
	const char *root = dso->conf->symfs;
	struct elf_file file;
	char task_root[32];
	int ret;

	snprintf(task_root, sizeof(task_root), "/proc/%d/root", dso->pid);
	if (dso->pid && open_under(dso, task_root, &file)) {
		root = task_root;
	} else if (!open_binary(dso, &file)) {
		explain_missing_binary(dso);
		return 0;
	}
	warn_if_newer(dso, &file);
	ret = read_segments(dso, &file) ?: symtab__add_binary(&dso->symtab, &file, dso->path, root);
	elf_file__close(&file);
	return ret;
}

static int load_jit_map(struct dso *dso)
{
	char *path = text__printf("%s%s", dso->conf->symfs, dso->path);
	struct stat st;
	int ret = 0;

	if (!path)
		return -ENOMEM;
	if (!dso->conf->force && !stat(path, &st) && !file__has_trusted_owner(&st))
		pr_warning("%s belongs to neither you nor root; -f reads it anyway", path);
	else
		ret = symtab__add_jit_map(&dso->symtab, path);
	free(path);
	return ret;
}

int dso__load(struct dso *dso)
{
	int ret;

	if (dso->loaded)
		return 0;
	dso->loaded = true;
	ret = dso->kind == DSO_JIT ? load_jit_map(dso) : load_binary(dso);
	symtab__sort(&dso->symtab);
	return ret;
}

bool dso__link_address(const struct dso *dso, u64 mapped, u64 *addr)
{
	if (dso->kind != DSO_FILE && dso->kind != DSO_VDSO) {
		*addr = mapped + dso->bias;
		return true;
	}
	vec__for_each(segment, &dso->segments) {
		if (mapped - segment->offset < segment->size) {
			*addr = mapped - segment->offset + segment->addr;
			return true;
		}
	}
	return false;
}

/* libdw has read what it needs. A system-wide recording has more files than we may hold open. */
static void give_back_fd(struct elf_file *file)
{
	elf_cntl(file->elf, ELF_C_FDDONE);
	file__close(&file->fd);
}

Dwarf_CFI *dso__eh_frame(struct dso *dso)
{
	if (!dso->cfi_loaded && open_binary(dso, &dso->cfi_file)) {
		dso->cfi = dwarf_getcfi_elf(dso->cfi_file.elf);
		give_back_fd(&dso->cfi_file);
	}
	dso->cfi_loaded = true;
	return dso->cfi;
}

static bool take_dwarf(struct dso *dso, struct elf_file *file)
{
	dso->source.dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
	if (!dso->source.dwarf)
		return false;
	give_back_fd(file);
	dso->dwarf_file = *file;
	return true;
}

struct source *dso__source(struct dso *dso)
{
	struct elf_file file, debug;

	if (!dso->dwarf_loaded && open_binary(dso, &file)) {
		if (debug_file__open(&debug, &file, dso->path, dso->conf->symfs) &&
		    !take_dwarf(dso, &debug))
			elf_file__close(&debug);
		if (dso->source.dwarf || !take_dwarf(dso, &file))
			elf_file__close(&file);
	}
	dso->dwarf_loaded = true;
	return dso->source.dwarf ? &dso->source : NULL;
}

void dso__exit(struct dso *dso)
{
	symtab__exit(&dso->symtab);
	vec__exit(&dso->segments);
	dwarf_cfi_end(dso->cfi);
	elf_end(dso->cfi_file.elf);
	source__exit(&dso->source);
	dwarf_end(dso->source.dwarf);
	elf_end(dso->dwarf_file.elf);
}
