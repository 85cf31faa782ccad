// SPDX-License-Identifier: GPL-2.0-only
#include "util/insn/assembler.h"

size_t assembly__add(struct assembly *as, const struct bpf_insn *insns, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		as->failed |= vec__append(&as->insns, insns[i]) != 0;
	return as->insns.nr - 1;
}

void assembly__land(struct assembly *as, size_t from)
{
	size_t distance = as->insns.nr - from - 1;

	as->too_long |= distance > INT16_MAX;
	if (!as->failed)
		as->insns.items[from].off = distance;
}

void assembly__exit(struct assembly *as)
{
	vec__exit(&as->insns);
}
