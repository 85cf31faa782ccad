// SPDX-License-Identifier: GPL-2.0-only
#include "util/names/packing.h"

#include "util/annex/symbols.h"

typedef VEC(u64) addresses_t;

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(*(const u64 *)a, *(const u64 *)b);
}

/*
 * Lists @dso->uses in @all, sorted and without duplicates. With @calls, also lists the byte before
 * each address, which for a return address is in the call instruction.
 */
static int list_uses(addresses_t *all, const struct dso *dso, bool calls)
{
	size_t nr = 0;

	hash_map__for_each(void, use, &dso->uses) {
		const u64 mapped = *(const u64 *)hash_map__key(use);

		if (vec__append(all, mapped) || (calls && vec__append(all, mapped - 1)))
			return -ENOMEM;
	}
	vec__sort(all, compare_addresses);
	vec__for_each(mapped, all) {
		if (!nr || all->items[nr - 1] != *mapped)
			all->items[nr++] = *mapped;
	}
	all->nr = nr;
	return 0;
}

static int pack_places(struct dso *dso, const addresses_t *uses, struct packed_writer *writer)
{
	packed_writer__add_dso(writer, dso__packed_id(dso), dso->lack, dso->is_python, uses->nr);
	vec__for_each(mapped, uses) {
		struct source_frame frames[SOURCE_MAX_FRAMES];
		struct dso_symbol symbol;
		const int nr = dso__find_symbol(dso, *mapped, &symbol) ?:
				       dso__source_frames(dso, *mapped, frames);

		if (nr < 0)
			return nr;
		packed_writer__add_place(writer,
					 &(struct packed_place){ *mapped, symbol.name, symbol.start,
								 symbol.offset, nr, frames });
	}
	return 0;
}

static int locate_in_symbol(const void *key, const void *item)
{
	const struct symbol *symbol = key;
	const u64 addr = *(const u64 *)item;

	return addr < symbol->start ? 1 : -(addr - symbol->start >= symbol->size);
}

static int by_order(const void *a, const void *b)
{
	return COMPARE(((const struct symbol *)a)->order, ((const struct symbol *)b)->order);
}

static int pack_jit(struct dso *dso, const addresses_t *uses, struct buf *annexes)
{
	VEC(struct symbol) used = {};
	struct buf body = {};
	int ret = dso__update_jit(dso);

	vec__for_each(symbol, &dso->symtab.symbols) {
		if (!ret && bsearch(symbol, uses->items, uses->nr, sizeof(u64), locate_in_symbol))
			ret = vec__append(&used, *symbol);
	}
	vec__sort(&used, by_order);
	stored_symbols__start(&body, dso->path, 0);
	vec__for_each(symbol, &used)
		stored_symbols__add(
			&body, &(struct jit_symbol){ dso->jit.times.items[symbol->order],
						     symbol->start, symbol->size, symbol->name });
	if (used.nr)
		annex__add(annexes, ANNEX_SYMBOLS, &body);
	buf__exit(&body);
	vec__exit(&used);
	return ret;
}

int dso__pack(struct dso *dso, struct packed_writer *writer, struct buf *annexes)
{
	addresses_t uses = {};
	int ret = list_uses(&uses, dso, dso->kind == DSO_FILE);

	/* PERF_RECORD_KSYMBOL already names a DSO_KSYMBOL, and anonymous data has no names. */
	if (!ret && uses.nr && dso->kind != DSO_KSYMBOL && dso->kind != DSO_ANON)
		ret = dso->kind == DSO_JIT ? pack_jit(dso, &uses, annexes) :
					     pack_places(dso, &uses, writer);
	vec__exit(&uses);
	return ret;
}
