// SPDX-License-Identifier: GPL-2.0-only
#include "util/weigh/unit.h"

#include <math.h>

static const struct {
	const char *name;
	const char *words[5];
} units[] = {
	[UNIT_NONE] = { "count", { NULL } },
	[UNIT_NS] = { "nanoseconds", { "ns", "nsec", "nsecs", "nanos" } },
	[UNIT_US] = { "microseconds", { "us", "usec", "usecs", "micros" } },
	[UNIT_MS] = { "milliseconds", { "ms", "msec", "msecs", "millis" } },
	[UNIT_BYTES] = { "bytes", { "bytes", "nbytes", "size" } },
};

static enum unit unit_of_word(const char *word, size_t len)
{
	for (size_t unit = 0; unit < ARRAY_SIZE(units); unit++) {
		for (const char *const *known = units[unit].words; *known; known++) {
			if (strlen(*known) == len && strncasecmp(*known, word, len) == 0)
				return unit;
		}
	}
	return UNIT_NONE;
}

enum unit unit__of_name(const char *name)
{
	enum unit unit = UNIT_NONE;

	for (size_t len; *(name += strspn(name, "_.")); name += len) {
		len = strcspn(name, "_.");
		/* Ignore the words after "per" or "by", as in bytes_per_ms and count_by_size. */
		if ((len == 3 && !strncmp(name, "per", len)) ||
		    (len == 2 && !strncmp(name, "by", len)))
			break;
		unit = unit_of_word(name, len) ?: unit;
	}
	return unit;
}

const char *unit__name(enum unit unit)
{
	return units[unit].name;
}

void unit__add(struct buf *out, long double value, enum unit unit)
{
	static const char *const times[] = { "ns", "us", "ms", "s", NULL };
	static const char *const sizes[] = { "B", "KiB", "MiB", "GiB", "TiB", NULL };
	const char *const *name = unit == UNIT_BYTES ? sizes : times + unit - (unit != UNIT_NONE);
	const int step = unit == UNIT_BYTES ? 1024 : 1000;
	long double scale = 1;

	for (; unit && name[1] && fabsl(value) >= (step - 0.05) * scale; name++)
		scale *= step;
	if (scale > 1 || value != floorl(value))
		value = roundl(10 * value / scale) / 10;
	buf__printf(out, "%.*Lf%s%s", value != floorl(value), value, unit ? " " : "",
		    unit ? *name : "");
}
