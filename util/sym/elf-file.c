// SPDX-License-Identifier: GPL-2.0-only
#include "util/sym/elf-file.h"

#include <elfutils/libdwelf.h>
#include <string.h>

#include "util/base/file.h"

#define VERSYM_HIDDEN 0x8000

struct build_id elf__build_id(Elf *elf)
{
	struct build_id id = {};
	const void *data;
	ssize_t size = elf ? dwelf_elf_gnu_build_id(elf, &data) : 0;

	if (size > 0)
		build_id__init(&id, data, size);
	return id;
}

int elf_file__open(struct elf_file *file, const char *path, struct error *err)
{
	int fd = file__open_regular(path);

	*file = (struct elf_file){ .fd = -1 };
	if (fd == -ENODEV)
		return error__set(err, ENODEV, "%s is not a regular file", path);
	if (fd < 0)
		return error__sys(err, -fd, "cannot open %s", path);
	file->fd = fd;

	/* Do not mmap the file: we would get SIGBUS if it were rewritten while we have it open. */
	elf_version(EV_CURRENT);
	file->elf = elf_begin(fd, ELF_C_READ, NULL);
	if (!gelf_getehdr(file->elf, &file->ehdr)) {
		elf_file__close(file);
		return error__set(err, ENOEXEC, "%s is not an ELF file", path);
	}
	file->build_id = elf__build_id(file->elf);
	return 0;
}

void elf_file__close(struct elf_file *file)
{
	elf_end(file->elf);
	file->elf = NULL;
	file__close(&file->fd);
}

Elf_Scn *elf_file__section_by_type(const struct elf_file *file, u32 type, GElf_Shdr *shdr)
{
	Elf_Scn *section = NULL;

	while ((section = elf_nextscn(file->elf, section))) {
		if (gelf_getshdr(section, shdr) && shdr->sh_type == type)
			break;
	}
	return section;
}

Elf_Scn *elf_file__section_by_name(const struct elf_file *file, const char *name, GElf_Shdr *shdr)
{
	Elf_Scn *section = NULL;
	size_t names;

	while (!elf_getshdrstrndx(file->elf, &names) &&
	       (section = elf_nextscn(file->elf, section))) {
		if (gelf_getshdr(section, shdr) &&
		    strcmp(elf_strptr(file->elf, names, shdr->sh_name) ?: "", name) == 0)
			break;
	}
	return section;
}

bool elf_file__is_stripped(const struct elf_file *file)
{
	GElf_Shdr shdr;

	return !elf_file__section_by_type(file, SHT_SYMTAB, &shdr);
}

bool elf_file__is_python(const struct elf_file *file)
{
	GElf_Sym sym;

	return elf_file__find_symbol(file, SHT_DYNSYM, "_PyEval_EvalFrameDefault", &sym) &&
	       sym.st_shndx != SHN_UNDEF;
}

bool elf_file__dynamic(const struct elf_file *file, s64 tag, u64 *value)
{
	GElf_Shdr shdr;
	Elf_Data *data = elf_getdata(elf_file__section_by_type(file, SHT_DYNAMIC, &shdr), NULL);
	GElf_Dyn entry;

	for (int i = 0; gelf_getdyn(data, i, &entry); i++) {
		if (entry.d_tag == tag) {
			*value = entry.d_un.d_val;
			return true;
		}
	}
	return false;
}

/* Linkers add a DT_DEBUG entry only to executables, including position-independent ones. */
bool elf_file__is_program(const struct elf_file *file)
{
	u64 unused;

	return elf_file__dynamic(file, DT_DEBUG, &unused) || file->ehdr.e_type == ET_EXEC;
}

bool elf_file__is_loader(const struct elf_file *file)
{
	GElf_Sym sym;
	u64 unused;

	return !elf_file__is_program(file) && !elf_file__dynamic(file, DT_NEEDED, &unused) &&
	       elf_file__find_symbol(file, SHT_DYNSYM, "_dl_allocate_tls", &sym);
}

bool elf_file__is_in_code_section(const struct elf_file *file, u64 addr)
{
	GElf_Shdr shdr;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		if (gelf_getshdr(section, &shdr) && shdr.sh_flags & SHF_EXECINSTR &&
		    addr - shdr.sh_addr < shdr.sh_size)
			return true;
	}
	return false;
}

int elf_file__for_each_symbol(const struct elf_file *file, u32 table, elf_symbol_fn fn, void *arg)
{
	Elf_Data *symbols, *versions = NULL;
	struct elf_symbol symbol = { .file = file };
	GElf_Shdr shdr = {};
	int ret = 0;

	if (table == SHT_DYNSYM)
		versions =
			elf_getdata(elf_file__section_by_type(file, SHT_GNU_versym, &shdr), NULL);
	symbols = elf_getdata(elf_file__section_by_type(file, table, &shdr), NULL);

	for (int i = 0; !ret && gelf_getsym(symbols, i, &symbol.sym); i++) {
		GElf_Versym version = 0;

		symbol.name = elf_strptr(file->elf, shdr.sh_link, symbol.sym.st_name);
		if (!symbol.name || !*symbol.name || symbol.sym.st_shndx == SHN_UNDEF)
			continue;
		symbol.old_version =
			gelf_getversym(versions, i, &version) && (version & VERSYM_HIDDEN);
		symbol.version = version & ~VERSYM_HIDDEN;
		ret = fn(&symbol, arg);
	}
	return ret;
}

bool elf_file__find_symbol(const struct elf_file *file, u32 table, const char *name, GElf_Sym *sym)
{
	GElf_Shdr shdr = {};
	Elf_Scn *section = elf_file__section_by_type(file, table, &shdr);
	const Elf_Data *names =
		section ? elf_getdata(elf_getscn(file->elf, shdr.sh_link), NULL) : NULL;
	Elf_Data *symbols;

	/* Most files lack the name altogether, and this finds that out far sooner. */
	if (!names || !names->d_buf || !memmem(names->d_buf, names->d_size, name, strlen(name) + 1))
		return false;
	symbols = elf_getdata(section, NULL);
	for (int i = 0; gelf_getsym(symbols, i, sym); i++) {
		if (strcmp(elf_strptr(file->elf, shdr.sh_link, sym->st_name) ?: "", name) == 0)
			return true;
	}
	return false;
}

bool elf_file__symbol_value(const struct elf_file *file, const char *name, u64 *value)
{
	GElf_Sym sym = {};
	bool found = elf_file__find_symbol(file, SHT_SYMTAB, name, &sym);

	*value = sym.st_value;
	return found && sym.st_shndx != SHN_UNDEF;
}

u32 elf_file__segment_flags(const struct elf_file *file, u64 addr)
{
	GElf_Phdr phdr;

	for (int i = 0; gelf_getphdr(file->elf, i, &phdr); i++) {
		if (phdr.p_type == PT_LOAD && addr - phdr.p_vaddr < phdr.p_filesz)
			return phdr.p_flags;
	}
	return 0;
}

bool elf_file__code_offset(const struct elf_file *file, u64 addr, u64 *offset)
{
	GElf_Phdr phdr;

	for (int i = 0; gelf_getphdr(file->elf, i, &phdr); i++) {
		if (phdr.p_type == PT_LOAD && (phdr.p_flags & PF_X) &&
		    addr - phdr.p_vaddr < phdr.p_filesz) {
			*offset = addr - phdr.p_vaddr + phdr.p_offset;
			return true;
		}
	}
	return false;
}

bool elf_file__code_address(const struct elf_file *file, u64 offset, u64 *addr)
{
	GElf_Phdr phdr;

	for (int i = 0; gelf_getphdr(file->elf, i, &phdr); i++) {
		if (phdr.p_type == PT_LOAD && (phdr.p_flags & PF_X) &&
		    offset - phdr.p_offset < phdr.p_filesz) {
			*addr = offset - phdr.p_offset + phdr.p_vaddr;
			return true;
		}
	}
	return false;
}
