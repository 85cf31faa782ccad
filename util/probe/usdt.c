// SPDX-License-Identifier: GPL-2.0-only
#include "util/probe/usdt.h"

#include <string.h>

#include "util/base/buf.h"
#include "util/base/text.h"
#include "util/sym/elf-file.h"

#define NOTE_OWNER "stapsdt"

/* Adds " PROVIDER:NAME " once. A note holds three addresses, and then those two strings. */
static void add_marker(struct buf *markers, const char *note, size_t size, size_t addresses)
{
	const char *name =
		size > addresses ? memchr(note + addresses, '\0', size - addresses) : NULL;
	char *marker = name ? text__printf(" %s:%.*s ", note + addresses,
					   (int)(note + size - name - 1), name + 1) :
			      NULL;

	if (marker && !strstr(buf__text(markers), marker))
		buf__printf(markers, "%s", marker + !!markers->len);
	free(marker);
}

static void list_markers(Elf *elf, struct buf *markers)
{
	const size_t addresses = 3 * gelf_fsize(elf, ELF_T_ADDR, 1, EV_CURRENT);

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		size_t at = 0, owner, text;
		Elf_Data *data;
		GElf_Nhdr note;
		GElf_Shdr shdr;

		if (!gelf_getshdr(section, &shdr) || shdr.sh_type != SHT_NOTE)
			continue;
		data = elf_getdata(section, NULL);
		while (data && (at = gelf_getnote(data, at, &note, &owner, &text))) {
			const char *bytes = data->d_buf;

			if (note.n_namesz == sizeof(NOTE_OWNER) &&
			    memcmp(bytes + owner, NOTE_OWNER, sizeof(NOTE_OWNER)) == 0)
				add_marker(markers, bytes + text, note.n_descsz, addresses);
		}
	}
}

int usdt__find(struct exec_path *found, const struct section_spec *spec, pid_t task,
	       struct error *err)
{
	struct buf markers = {};
	struct elf_file file;
	char *wanted;
	int ret = 0;

	if (exec_path__find(found, spec->exec, task, err) ||
	    elf_file__open(&file, found->path, err))
		return error__code(err);
	list_markers(file.elf, &markers);
	wanted = text__printf(" %s:%s ", spec->provider, spec->marker);
	if (!wanted || markers.failed) {
		ret = error__nomem(err);
	} else if (!strstr(buf__text(&markers), wanted)) {
		error__set(err, ENOENT, "%s has no USDT %s:%s", found->path, spec->provider,
			   spec->marker);
		ret = error__hint(err, "it has %s",
				  markers.len ? text__trim(markers.data) : "none");
	}
	free(wanted);
	buf__exit(&markers);
	elf_file__close(&file);
	return ret;
}
