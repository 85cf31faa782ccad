// SPDX-License-Identifier: GPL-2.0-only
#include "util/fetch/ctype.h"

static struct ctype_shape shape(struct ctype type)
{
	return (struct ctype_shape){ .kind = CTYPE_INTEGER,
				     .size = type.size,
				     .is_signed = type.is_signed };
}

static void spell(struct ctype type, struct buf *out, int depth __maybe_unused)
{
	buf__printf(out, "%c%d", type.is_signed ? 's' : 'u', 8 * type.size);
}

struct ctype ctype__of_integer(u8 size, bool is_signed)
{
	static const struct ctype_ops ops = { .shape = shape, .spell = spell };

	return (struct ctype){ .ops = &ops, .size = size, .is_signed = is_signed };
}
