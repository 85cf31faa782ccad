// SPDX-License-Identifier: GPL-2.0-only
/* The text of one -e, down to its terms. */
#include "tests/fuzz/fuzz.h"
#include "util/spec/event-spec.h"
#include "util/spec/sampling.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	struct sampling sampling = {};
	event_specs_t specs = {};
	struct error err = {};

	if (text && !explained(event_specs__parse(&specs, text, &err), &err)) {
		vec__for_each(spec, &specs) {
			if (!strstr(text, spec->text))
				abort();
			vec__for_each(term, &spec->terms)
				explained(min(sampling__apply_term(&sampling, term, &err), 0),
					  &err);
		}
	}
	event_specs__exit(&specs);
	free(text);
	return 0;
}
