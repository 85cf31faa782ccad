// SPDX-License-Identifier: GPL-2.0-only
#include "util/sys/pmu.h"

#include <stdlib.h>
#include <string.h>

#include "util/base/file.h"
#include "util/base/text.h"

int pmu__type(const char *pmu, u32 *type, struct error *err)
{
	struct buf text = {};
	int ret = file__read(&text, PMU_DIR "/%s/type", pmu);

	*type = strtoul(buf__text(&text), NULL, 10);
	buf__exit(&text);
	if (ret != -ENOENT)
		return ret ? error__sys(err, -ret, "cannot read the PMU's type") : 0;
	error__set(err, ENOENT, "this machine has no PMU named %s", pmu);
	return error__hint(err, PMU_DIR " lists those that it has");
}

bool pmu__cpus(const char *pmu, struct buf *list)
{
	return !file__read(list, PMU_DIR "/%s/cpus", pmu) ||
	       !file__read(list, PMU_DIR "/%s/cpumask", pmu);
}

bool pmu__event_terms(const char *pmu, const char *name, struct buf *terms)
{
	return !file__read(terms, PMU_DIR "/%s/events/%s", pmu, name);
}

static u64 *config_field(u64 *const words[PMU_CONFIG_WORDS], const char *name, size_t len)
{
	static const char *const names[] = { "config", "config1", "config2" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (len == strlen(names[i]) && strncmp(name, names[i], len) == 0)
			return words[i];
	}
	return NULL;
}

int pmu__set_bits(const char *format, u64 value, u64 *const words[PMU_CONFIG_WORDS],
		  struct error *err)
{
	const char *p = format + strcspn(format, ":");
	u64 *field = config_field(words, format, p - format);
	u64 rest = value;

	if (!field)
		return error__set(err, EOPNOTSUPP, "its format %s is not supported", format);
	while (*p == ':' || *p == ',') {
		char *end;
		unsigned long bit = strtoul(p + 1, &end, 10);
		unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : bit;

		for (; bit <= last && bit < 64; bit++, rest >>= 1)
			*field = (*field & ~(1ULL << bit)) | (rest & 1) << bit;
		p = end;
	}
	return rest ? error__set(err, ERANGE, "%#" PRIx64 " does not fit in %s", value, format) : 0;
}

int pmu__set_term(const char *pmu, const char *key, u64 value, u64 *const words[PMU_CONFIG_WORDS],
		  struct error *err)
{
	u64 *whole = config_field(words, key, strlen(key));
	struct buf format = {};
	int ret = 0;

	if (whole) {
		*whole = value;
	} else if (file__read(&format, PMU_DIR "/%s/format/%s", pmu, key)) {
		error__set(err, ENOENT, "the PMU %s has no term or event \"%s\"", pmu, key);
		ret = error__hint(err, "they are in format/ and events/ under " PMU_DIR "/%s", pmu);
	} else if (pmu__set_bits(text__trim(format.data), value, words, err)) {
		ret = error__prefix(err, "term %s", key);
	}
	buf__exit(&format);
	return ret;
}
