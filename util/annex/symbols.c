// SPDX-License-Identifier: GPL-2.0-only
#include "util/annex/symbols.h"

#include <stdio.h>

#define KEY_SIZE 128

void stored_symbols__start(struct buf *body, const char *name, u64 base)
{
	buf__truncate(body, 0);
	buf__add_string(body, name);
	buf__add_u64(body, base);
}

void stored_symbols__add(struct buf *body, const struct jit_symbol *symbol)
{
	buf__add_u64(body, symbol->time);
	buf__add_u64(body, symbol->start);
	buf__add_u64(body, symbol->size);
	buf__add_string(body, symbol->name);
}

static size_t make_key(char key[KEY_SIZE], const char *name, u64 base)
{
	snprintf(key, KEY_SIZE, "%" PRIx64 " %s", base, name);
	return strlen(key);
}

static int read_table(struct cursor *body, void *arg)
{
	struct stored_symbols *stored = arg;
	const char *name = cursor__cstring(body);
	const u64 base = cursor__u64(body);
	char key[KEY_SIZE];
	struct symtab *symtab = hash_map__findnew(&stored->tables, key, make_key(key, name, base),
						  sizeof(*symtab), NULL);
	int ret = symtab ? 0 : -ENOMEM;

	while (!ret && body->left) {
		struct symbol symbol = { .reach = UINT32_MAX };

		cursor__u64(body); /* the time */
		symbol.start = cursor__u64(body);
		symbol.size = cursor__u64(body);
		symbol.name = cursor__cstring(body);
		ret = symtab__add(symtab, symbol);
	}
	if (symtab && body->failed)
		symtab__exit(symtab);
	return ret;
}

int stored_symbols__read(struct stored_symbols *stored, struct reader *reader)
{
	return reader__for_each_annex(reader, ANNEX_SYMBOLS, read_table, stored);
}

bool stored_symbols__take(struct stored_symbols *stored, const char *name, u64 base,
			  struct symtab *symtab)
{
	char key[KEY_SIZE];
	struct symtab *found = hash_map__find(&stored->tables, key, make_key(key, name, base));

	if (!found || !found->symbols.nr)
		return false;
	*symtab = *found;
	*found = (struct symtab){};
	return true;
}

void stored_symbols__exit(struct stored_symbols *stored)
{
	hash_map__for_each(struct symtab, symtab, &stored->tables)
		symtab__exit(symtab);
	hash_map__exit(&stored->tables);
}
