// SPDX-License-Identifier: GPL-2.0-only
#include "util/sym/build-id.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/base/file.h"
#include "util/base/text.h"

void build_id__init(struct build_id *id, const void *data, size_t size)
{
	*id = (struct build_id){ .size = min(size, sizeof(id->data)) };
	memcpy(id->data, data, id->size);
}

bool build_id__equal(const struct build_id *a, const struct build_id *b)
{
	return a->size == b->size && memcmp(a->data, b->data, a->size) == 0;
}

bool build_id__matches(const struct build_id *recorded, const struct build_id *actual)
{
	return actual->size && recorded->size >= actual->size &&
	       memcmp(recorded->data, actual->data, sizeof(actual->data)) == 0;
}

const char *build_id__hex(const struct build_id *id, char hex[BUILD_ID_HEX_SIZE])
{
	hex[0] = '\0';
	for (int i = 0; i < id->size; i++)
		sprintf(hex + 2 * i, "%02x", id->data[i]);
	return hex;
}

bool build_id__from_notes_file(struct build_id *id, const char *path)
{
	struct buf notes = {};
	Elf64_Nhdr note;
	size_t at = 0;

	*id = (struct build_id){};
	if (file__read(&notes, "%s", path))
		buf__truncate(&notes, 0);
	while (!id->size && at + sizeof(note) <= notes.len) {
		size_t name = at + sizeof(note), desc;

		memcpy(&note, notes.data + at, sizeof(note));
		desc = name + round_up((size_t)note.n_namesz, 4);
		at = desc + round_up((size_t)note.n_descsz, 4);
		if (at <= notes.len && note.n_type == NT_GNU_BUILD_ID &&
		    note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    memcmp(notes.data + name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)) == 0)
			build_id__init(id, notes.data + desc, note.n_descsz);
	}
	buf__exit(&notes);
	return id->size;
}

bool build_id__of_running_kernel(struct build_id *id)
{
	return build_id__from_notes_file(id, "/sys/kernel/notes");
}

char *build_id__cache_dir(void)
{
	const char *dir = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");

	if (dir && *dir)
		return strdup(dir);
	return home && *home ? text__printf("%s/.debug", home) : NULL;
}
