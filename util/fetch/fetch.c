// SPDX-License-Identifier: GPL-2.0-only
#include "util/fetch/fetch.h"

#include <string.h>

#include "util/fetch/abi.h"

/* The kernel's MAX_ARGSTR_LEN, which limits the text after NAME=. */
#define FETCH_TEXT_MAX 63

bool probe_fetch__load(struct probe_fetch *fetch)
{
	/* Keep one load in reserve, for reading a string or a block. */
	if (fetch->nr_loads == FETCH_LOADS_MAX - 1)
		return false;
	fetch->loads[fetch->nr_loads++] = fetch->addend;
	fetch->addend = 0;
	return true;
}

bool probe_fetch__equal(const struct probe_fetch *a, const struct probe_fetch *b)
{
	return a->base == b->base && a->value == b->value && a->nr_loads == b->nr_loads &&
	       memcmp(a->loads, b->loads, a->nr_loads * sizeof(*a->loads)) == 0 &&
	       a->addend == b->addend && a->bit_offset == b->bit_offset &&
	       a->bit_size == b->bit_size;
}

static void print_value(const struct probe_fetch *fetch, u32 loads, u64 site_offset,
			struct buf *line)
{
	s64 offset = loads ? fetch->loads[loads - 1] : 0;

	if (loads == 1 && fetch->base == FETCH_ADDRESS) {
		buf__printf(line, "@+%" PRId64, (s64)site_offset + fetch->value + offset);
	} else if (loads) {
		buf__printf(line, "%c%s%lld(", offset < 0 ? '-' : '+',
			    fetch->user && loads == fetch->nr_loads ? "u" : "", llabs(offset));
		print_value(fetch, loads - 1, site_offset, line);
		buf__printf(line, ")");
	} else if (fetch->base == FETCH_REGISTER) {
		buf__printf(line, "%%%s", host_abi.registers[fetch->value].name);
	} else {
		buf__printf(line, "\\%#" PRIx64, fetch->value);
	}
}

int probe_fetch__print(const struct probe_fetch *fetch, const struct probe_trace_arg *arg,
		       u64 site_offset, struct buf *line, struct error *err)
{
	struct probe_fetch whole = *fetch;
	size_t start;

	/* Fetch a missing value as 0. A string at address 0 is recorded as empty. */
	if (fetch->base == FETCH_MISSING)
		whole = (struct probe_fetch){ .base = FETCH_CONSTANT };
	if (arg->string || arg->block_size)
		whole.loads[whole.nr_loads++] = whole.addend;
	buf__printf(line, " %s=", arg->name);
	start = line->len;
	print_value(&whole, whole.nr_loads, site_offset, line);
	if (whole.bit_size)
		buf__printf(line, ":b%d@%d/%d", whole.bit_size, whole.bit_offset, 8 * arg->size);
	else
		buf__printf(line, ":%s", arg->type);
	if (line->len - start > FETCH_TEXT_MAX)
		return error__set(
			err, E2BIG,
			"the argument %s goes through more pointers than the kernel can follow",
			arg->name);
	return line->failed ? error__nomem(err) : 0;
}
