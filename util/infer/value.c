// SPDX-License-Identifier: GPL-2.0-only
#include "util/infer/value.h"

#include <string.h>

static int compare_origins(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct origin));
}

static const struct value *intern(struct values *values, struct value *value)
{
	const void *entry;

	qsort(value->origins, value->nr, sizeof(*value->origins), compare_origins);
	entry = hash_map__findnew(
		&values->all, value,
		offsetof(struct value, origins) + value->nr * sizeof(*value->origins), 0, NULL);
	return entry ? hash_map__key(entry) : NULL;
}

const struct value *values__of(struct values *values, struct origin origin)
{
	return intern(values, &(struct value){ 1, { origin } });
}

bool value__has(const struct value *value, const struct origin *origin)
{
	value__for_each(own, value) {
		if (compare_origins(own, origin) == 0)
			return true;
	}
	return false;
}

const struct value *values__join(struct values *values, const struct value *a,
				 const struct value *b)
{
	struct value both = {};

	if (a == b)
		return a;
	if (!a || !b)
		return NULL;
	value__for_each(origin, a)
		both.origins[both.nr++] = *origin;
	value__for_each(origin, b) {
		if (value__has(a, origin))
			continue;
		if (both.nr == VALUE_ORIGINS_MAX)
			return NULL;
		both.origins[both.nr++] = *origin;
	}
	return intern(values, &both);
}

const struct value *values__add(struct values *values, const struct value *value, s64 addend)
{
	struct value sum = {};

	value__for_each(origin, value) {
		sum.origins[sum.nr] = *origin;
		sum.origins[sum.nr++].offset = (u64)origin->offset + addend;
	}
	return value ? intern(values, &sum) : NULL;
}
