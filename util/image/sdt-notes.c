// SPDX-License-Identifier: GPL-2.0-only
#include "util/image/sdt-notes.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "util/base/buf.h"
#include "util/base/nearest.h"
#include "util/base/text.h"

#define NOTE_OWNER "stapsdt"
#define NOTE_TYPE  3

/* The most markers that a hint lists. */
#define FEW_MARKERS 12

/* A note holds three addresses and then three strings. */
static bool parse_note(struct sdt_note *note, const struct elf_file *file, const char *at,
		       size_t size)
{
	const size_t word = gelf_fsize(file->elf, ELF_T_ADDR, 1, EV_CURRENT);
	const char **strings[] = { &note->provider, &note->name, &note->args }, *end = at + size;
	u64 base = 0, *addresses[] = { &note->addr, &base, &note->semaphore }, offset;
	GElf_Shdr shdr;

	*note = (struct sdt_note){};
	if (size < ARRAY_SIZE(addresses) * word)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(addresses); i++, at += word)
		memcpy(addresses[i], at, word);
	for (size_t i = 0; i < ARRAY_SIZE(strings); i++) {
		*strings[i] = at;
		at = memchr(at, '\0', end - at);
		if (!at++)
			return false;
	}
	/* Tools such as prelink move a file's addresses without updating the notes. */
	if (base && elf_file__section_by_name(file, ".stapsdt.base", &shdr)) {
		note->addr += shdr.sh_addr - base;
		note->semaphore += note->semaphore ? shdr.sh_addr - base : 0;
	}
	return elf_file__code_offset(file, note->addr, &offset) &&
	       elf_file__is_in_code_section(file, note->addr);
}

int sdt_note__compare_markers(const struct sdt_note *a, const struct sdt_note *b)
{
	return strcmp(a->provider, b->provider) ?: strcmp(a->name, b->name);
}

static int compare_notes(const void *left, const void *right)
{
	const struct sdt_note *a = left, *b = right;

	return sdt_note__compare_markers(a, b) ?: COMPARE(a->addr, b->addr);
}

int sdt_notes__read(sdt_notes_t *notes, const struct elf_file *file)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		size_t at = 0, owner, text;
		struct sdt_note note;
		GElf_Nhdr header;
		Elf_Data *data;
		GElf_Shdr shdr;

		if (!gelf_getshdr(section, &shdr) || shdr.sh_type != SHT_NOTE)
			continue;
		data = elf_getdata(section, NULL);
		while (data && (at = gelf_getnote(data, at, &header, &owner, &text))) {
			const char *bytes = data->d_buf;

			if (header.n_type == NOTE_TYPE && header.n_namesz == sizeof(NOTE_OWNER) &&
			    memcmp(bytes + owner, NOTE_OWNER, sizeof(NOTE_OWNER)) == 0 &&
			    parse_note(&note, file, bytes + text, header.n_descsz) &&
			    vec__append(notes, note))
				return -ENOMEM;
		}
	}
	vec__sort(notes, compare_notes);
	return 0;
}

/* The distance for suggestions. A wrong provider costs little, since most files have only one. */
static size_t distance(const struct sdt_note *note, const char *provider, const char *name)
{
	return (fnmatch(name, note->name, 0) ? nearest__distance(name, note->name) : 0) +
	       (fnmatch(provider, note->provider, 0) != 0);
}

int sdt_notes__suggest(const sdt_notes_t *notes, const char *provider, const char *name,
		       struct error *err)
{
	struct nearest nearest = {};
	struct buf first = {};
	size_t nr = 0;

	vec__for_each(note, notes) {
		if (note > notes->items && !sdt_note__compare_markers(note - 1, note))
			continue;
		if (nr++ < FEW_MARKERS)
			buf__printf(&first, " %s:%s", note->provider, note->name);
		nearest__offer(&nearest, (struct near_name){
						 text__printf("%s:%s", note->provider, note->name),
						 distance(note, provider, name) });
	}
	if (nr > FEW_MARKERS)
		buf__printf(&first, " and %zu more, which 'perf bpf list usdt/FILE' shows",
			    nr - FEW_MARKERS);
	if (!nearest__hint(&nearest, err))
		error__hint(err, "it has%s", first.data ?: " none");
	buf__exit(&first);
	return error__code(err);
}

enum semaphore_state sdt_note__semaphore(const struct sdt_note *note, const struct elf_file *file,
					 u64 *offset)
{
	const u64 page = getpagesize();
	u64 mapped_until = 0;
	GElf_Phdr phdr;

	for (int i = 0; gelf_getphdr(file->elf, i, &phdr); i++) {
		if (phdr.p_type != PT_LOAD || !(phdr.p_flags & PF_W) || !phdr.p_filesz)
			continue;
		if (note->semaphore - phdr.p_vaddr < phdr.p_filesz) {
			*offset = note->semaphore - phdr.p_vaddr + phdr.p_offset;
			return *offset < mapped_until ? SEMAPHORE_SHADOWED : SEMAPHORE_USABLE;
		}
		mapped_until = (phdr.p_offset + phdr.p_filesz + page - 1) / page * page;
	}
	return SEMAPHORE_NOT_IN_FILE;
}
