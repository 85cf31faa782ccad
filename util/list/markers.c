// SPDX-License-Identifier: GPL-2.0-only
/* Lists the USDT markers of a program or a library, with the types of their arguments. */
#include <fnmatch.h>
#include <stdio.h>

#include "util/fetch/usdt-operand.h"
#include "util/image/sdt-notes.h"
#include "util/list/catalog.h"

struct arguments {
	struct usdt_operand all[USDT_ARGS_MAX];
	size_t nr;
};

/* Accepts every symbol, since only the operands' types are needed. */
static const char *find_any_symbol(void *arg __maybe_unused, const char *name __maybe_unused,
				   enum usdt_symbol_kind kind __maybe_unused, s64 *value)
{
	*value = 0;
	return NULL;
}

/*
 * Merges one site into @args. A constant has only its literal's type, so a variable at another site
 * is preferred.
 */
static void take_site(struct arguments *args, const struct sdt_note *note, u16 machine)
{
	const struct usdt_site site = { machine, note->addr, find_any_symbol, NULL };
	const char *text = strcmp(note->args, ":") == 0 ? "" : note->args;

	for (size_t i = 0; *(text += strspn(text, " ")) && i < USDT_ARGS_MAX; i++) {
		struct usdt_operand operand, *known = &args->all[i];

		text += usdt_operand__parse(&operand, text, &site);
		if (i == args->nr || known->unreadable ||
		    (usdt_operand__is_constant(known) && !operand.unreadable))
			*known = operand;
		args->nr = max(args->nr, i + 1);
	}
}

static void describe(struct catalog *catalog, struct catalog_entry *entry,
		     const struct arguments *args)
{
	entry->described = true;
	for (size_t i = 0; i < args->nr; i++) {
		const struct usdt_operand *operand = &args->all[i];
		char name[32], type[16];

		snprintf(name, sizeof(name), "arg%zu", i + 1);
		snprintf(type, sizeof(type), "%c%d",
			 operand->is_float  ? 'f' :
			 operand->is_signed ? 's' :
					      'u',
			 8 * operand->size);
		catalog__add_field(
			catalog, entry,
			(struct catalog_field){ name, type, operand->unreadable != NULL });
	}
}

int catalog__add_markers(struct catalog *catalog, struct user_image *binary,
			 const struct catalog_query *query, struct error *err)
{
	sdt_notes_t notes = {};
	int ret = sdt_notes__read(&notes, &binary->file) ? error__nomem(err) : 0;
	struct arguments args = {};

	vec__for_each(note, &notes) {
		struct catalog_entry *entry;

		if (fnmatch(query->provider, note->provider, 0) ||
		    fnmatch(query->name, note->name, 0))
			continue;
		take_site(&args, note, binary->file.ehdr.e_machine);
		if (note + 1 < notes.items + notes.nr && !sdt_note__compare_markers(note, note + 1))
			continue;
		entry = catalog__add(catalog, CATALOG_MARKER, "%s/%s:%s:%s", query->prefix,
				     query->file, note->provider, note->name);
		if (entry && !catalog->names_only)
			describe(catalog, entry, &args);
		args.nr = 0;
	}
	vec__exit(&notes);
	return ret;
}
