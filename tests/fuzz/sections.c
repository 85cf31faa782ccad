// SPDX-License-Identifier: GPL-2.0-only
/* A section's name, and after a newline the target that --attach gives it. */
#include "tests/fuzz/fuzz.h"
#include "util/spec/section.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *text = strndup((const char *)data, size), *target = text;
	const char *section = strsep(&target, "\n");
	struct section_spec spec;
	struct error err = {};

	if (!section)
		return 0;
	if (!explained(section_spec__parse(&spec, section, "program", target, &err), &err) &&
	    spec.kind >= NR_SECTION_KINDS)
		abort();
	section_spec__exit(&spec);
	free(text);
	return 0;
}
