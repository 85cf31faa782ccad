// SPDX-License-Identifier: GPL-2.0-only
#include "util/sym/symtab.h"

#include <string.h>

#include "util/sym/demangle.h"

/* How many start addresses to search backwards, to find a function that encloses other symbols. */
#define MAX_NESTED 4

int symtab__add(struct symtab *symtab, struct symbol symbol)
{
	symbol.name = arena__strdup(&symtab->names, symbol.name);
	symbol.order = symtab->symbols.nr;
	return symbol.name ? vec__append(&symtab->symbols, symbol) : -ENOMEM;
}

static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return a->order - b->order;
}

void symtab__sort(struct symtab *symtab)
{
	u64 end = 0;

	/* Sort only if needed: kallsyms is long, and usually in order. */
	for (size_t i = 1; i < symtab->symbols.nr; i++) {
		if (symtab->symbols.items[i - 1].start > symtab->symbols.items[i].start) {
			vec__sort(&symtab->symbols, compare_symbols);
			break;
		}
	}
	if (!symtab->newest_wins)
		return;
	vec__for_each(symbol, &symtab->symbols) {
		end = max(end, symbol->start + symbol->size);
		symbol->reach = min_t(u64, (end - symbol->start), UINT32_MAX);
	}
}

static u64 size_of(const struct symtab *symtab, const struct symbol *symbol)
{
	if (symbol->size)
		return symbol->size;
	if (symbol + 1 == symtab->symbols.items + symtab->symbols.nr)
		return min_t(u64, symbol->reach, (4 * KiB));
	return min_t(u64, symbol->reach, (symbol[1].start - symbol->start));
}

/* Fewer leading underscores are better, and after that a longer name. */
static s64 name_merit(const char *name)
{
	char *plain = demangle(name, false);
	s64 merit = (s64)strlen(plain ?: name) - (s64)strspn(plain ?: name, "_") * INT32_MAX;

	free(plain);
	return merit;
}

static int binding_merit(const struct symbol *symbol)
{
	return (symbol->binding == STB_GLOBAL) - (symbol->binding == STB_WEAK);
}

static bool is_better(const struct symbol *a, const struct symbol *b)
{
	if (binding_merit(a) != binding_merit(b))
		return binding_merit(a) > binding_merit(b);
	return name_merit(a->name) >= name_merit(b->name);
}

/* The newest current symbol wins. If neither is current yet, the earlier one is more likely. */
static bool is_newer(const struct symtab *symtab, const struct symbol *a, const struct symbol *b)
{
	const u32 nr = symtab->nr_current ?: UINT32_MAX;

	return a->order < nr && b->order < nr ? a->order > b->order : a->order < b->order;
}

/* Searches the first @nr symbols, which are those that start at or below @addr. */
static const struct symbol *find_newest(const struct symtab *symtab, size_t nr, u64 addr)
{
	const struct symbol *best = NULL;

	while (nr--) {
		const struct symbol *symbol = &symtab->symbols.items[nr];

		if (addr - symbol->start >= symbol->reach && symbol->reach != UINT32_MAX)
			break;
		if (addr - symbol->start < symbol->size &&
		    (!best || is_newer(symtab, symbol, best)))
			best = symbol;
	}
	return best;
}

const struct symbol *symtab__find(const struct symtab *symtab, u64 addr)
{
	const struct symbol *symbols = symtab->symbols.items, *best = NULL;
	size_t after = 0, high = symtab->symbols.nr;

	while (after < high) {
		size_t mid = after + (high - after) / 2;

		if (symbols[mid].start <= addr)
			after = mid + 1;
		else
			high = mid;
	}
	if (symtab->newest_wins)
		return find_newest(symtab, after, addr);
	for (int i = 0; i < MAX_NESTED && after && !best; i++) {
		u64 start = symbols[after - 1].start;

		for (; after && symbols[after - 1].start == start; after--) {
			const struct symbol *symbol = &symbols[after - 1];

			if (addr - start < size_of(symtab, symbol) &&
			    (!best || is_better(symbol, best)))
				best = symbol;
		}
	}
	return best;
}

void symtab__exit(struct symtab *symtab)
{
	vec__exit(&symtab->symbols);
	arena__exit(&symtab->names);
}
