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

static struct jit_symbol take_symbol(struct cursor *cur)
{
	struct jit_symbol symbol;

	symbol.time = cursor__u64(cur);
	symbol.start = cursor__u64(cur);
	symbol.size = cursor__u64(cur);
	symbol.name = cursor__cstring(cur);
	return symbol;
}

static int read_table(struct cursor *body, void *arg)
{
	struct stored_symbols *stored = arg;
	const char *name = cursor__cstring(body);
	const u64 base = cursor__u64(body);
	const struct cursor symbols = *body;
	char key[KEY_SIZE];
	struct buf *table;

	while (body->left)
		take_symbol(body);
	if (body->failed)
		return 0;
	table = hash_map__findnew(&stored->tables, key, make_key(key, name, base), sizeof(*table),
				  NULL);
	if (!table)
		return -ENOMEM;
	buf__truncate(table, 0);
	buf__add(table, symbols.at, symbols.left);
	return table->failed ? -ENOMEM : 0;
}

int stored_symbols__read(struct stored_symbols *stored, struct reader *reader)
{
	return reader__for_each_annex(reader, ANNEX_SYMBOLS, read_table, stored);
}

int stored_symbols__for_each(const struct stored_symbols *stored, const char *name, u64 base,
			     jit_symbol_fn fn, void *arg)
{
	char key[KEY_SIZE];
	const struct buf *table = hash_map__find(&stored->tables, key, make_key(key, name, base));
	int ret = 0;

	if (!table || !table->len)
		return 0;
	for (struct cursor cur = cursor__new(table->data, table->len); !ret && cur.left;) {
		const struct jit_symbol symbol = take_symbol(&cur);

		ret = fn(&symbol, arg);
	}
	return ret ?: 1;
}

void stored_symbols__exit(struct stored_symbols *stored)
{
	hash_map__for_each(struct buf, table, &stored->tables)
		buf__exit(table);
	hash_map__exit(&stored->tables);
}
