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

/* The first and the last bucket also have the addresses beyond them. */
static size_t bucket_of(const struct symtab *symtab, u64 addr)
{
	if (addr < symtab->base)
		return 0;
	return min_t(u64, ((addr - symtab->base) >> symtab->shift), (symtab->nr_buckets - 1));
}

/* Spreads the buckets over the bulk of the symbols. The kernel's per-CPU ones lie far below it. */
static void choose_buckets(struct symtab *symtab)
{
	const u64 typical = symtab->symbols.items[symtab->symbols.nr / 2].start;
	u64 low = typical, high = typical;

	vec__for_each(symbol, &symtab->symbols) {
		if (symbol->start - typical + 4 * GiB < 8 * GiB) {
			low = min(low, symbol->start);
			high = max(high, symbol->start);
		}
	}
	symtab->base = low;
	for (symtab->shift = 0; (high - low) >> symtab->shift > symtab->symbols.nr;)
		symtab->shift++;
	symtab->nr_buckets = ((high - low) >> symtab->shift) + 1;
}

static int make_index(struct symtab *symtab)
{
	choose_buckets(symtab);
	free(symtab->buckets);
	symtab->buckets = calloc(symtab->nr_buckets + 1, sizeof(*symtab->buckets));
	if (!symtab->buckets)
		return -ENOMEM;
	vec__for_each(symbol, &symtab->symbols)
		symtab->buckets[bucket_of(symtab, symbol->start) + 1]++;
	for (size_t i = 0; i < symtab->nr_buckets; i++)
		symtab->buckets[i + 1] += symtab->buckets[i];
	return 0;
}

static bool is_sorted(const struct symbol *symbols, size_t nr)
{
	for (size_t i = 1; i < nr; i++) {
		if (symbols[i - 1].start > symbols[i].start)
			return false;
	}
	return true;
}

/* Moves each symbol to its bucket. That leaves only the few symbols within a bucket to sort. */
static int sort_by_index(struct symtab *symtab)
{
	struct symbol *sorted = calloc(symtab->symbols.nr, sizeof(*sorted));
	u32 *buckets = symtab->buckets;

	if (!sorted)
		return -ENOMEM;
	vec__for_each(symbol, &symtab->symbols)
		sorted[buckets[bucket_of(symtab, symbol->start)]++] = *symbol;
	/* Each bucket's index has advanced to that of the next. */
	memmove(buckets + 1, buckets, symtab->nr_buckets * sizeof(*buckets));
	buckets[0] = 0;
	for (size_t i = 0; i < symtab->nr_buckets; i++) {
		const size_t nr = buckets[i + 1] - buckets[i];

		if (!is_sorted(sorted + buckets[i], nr))
			qsort(sorted + buckets[i], nr, sizeof(*sorted), compare_symbols);
	}
	free(symtab->symbols.items);
	symtab->symbols.items = sorted;
	symtab->symbols.cap = symtab->symbols.nr;
	return 0;
}

void symtab__sort(struct symtab *symtab)
{
	u64 end = 0;

	if (!symtab->symbols.nr)
		return;
	/* kallsyms is long, and usually in order. Without memory, plain sorting still works. */
	if (make_index(symtab) ||
	    (!is_sorted(symtab->symbols.items, symtab->symbols.nr) && sort_by_index(symtab)))
		vec__sort(&symtab->symbols, compare_symbols);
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
	return strcmp(a->name, b->name) == 0 || name_merit(a->name) >= name_merit(b->name);
}

/* Returns the better of two aliases. Demangling is slow, so a choice that is final is noted. */
static struct symbol *choose_alias(const struct symtab *symtab, struct symbol *a, struct symbol *b)
{
	struct symbol *better = is_better(a, b) ? a : b, *worse = better == a ? b : a;

	worse->outranked = size_of(symtab, worse) <= size_of(symtab, better);
	return better;
}

/* The newest current symbol wins. If neither is current yet, the earlier one is more likely. */
static bool is_newer(const struct symtab *symtab, const struct symbol *a, const struct symbol *b)
{
	const u32 nr = symtab->nr_current ?: UINT32_MAX;

	return a->order < nr && b->order < nr ? a->order > b->order : a->order < b->order;
}

/* Searches the first @nr symbols, which are those that start at or below @addr. */
static struct symbol *find_newest(const struct symtab *symtab, size_t nr, u64 addr)
{
	struct symbol *best = NULL;

	while (nr--) {
		struct symbol *symbol = &symtab->symbols.items[nr];

		if (addr - symbol->start >= symbol->reach && symbol->reach != UINT32_MAX)
			break;
		if (addr - symbol->start < symbol->size &&
		    (!best || is_newer(symtab, symbol, best)))
			best = symbol;
	}
	return best;
}

struct symbol *symtab__find(struct symtab *symtab, u64 addr)
{
	struct symbol *symbols = symtab->symbols.items, *best = NULL;
	const u32 *bucket = symtab->buckets ? &symtab->buckets[bucket_of(symtab, addr)] : NULL;
	size_t after = bucket ? bucket[0] : 0, high = bucket ? bucket[1] : symtab->symbols.nr;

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
			struct symbol *symbol = &symbols[after - 1];

			if (!symbol->outranked && addr - start < size_of(symtab, symbol))
				best = best ? choose_alias(symtab, symbol, best) : symbol;
		}
	}
	return best;
}

void symtab__exit(struct symtab *symtab)
{
	vec__exit(&symtab->symbols);
	arena__exit(&symtab->names);
	free(symtab->buckets);
	symtab->buckets = NULL;
}
