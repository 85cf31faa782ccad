// SPDX-License-Identifier: GPL-2.0-only
/* Raw BTF: each of its first types becomes a tracepoint's format, and converts the same bytes. */
#include "tests/fuzz/fuzz.h"
#include "util/btf/payload-type.h"
#include "util/object/library-log.h"

#define TYPES_MAX 64

static void convert(const struct payload_type *type, const u8 *data, u32 size)
{
	u8 *sent = calloc(1, max(size, type->layout.size) + 1),
	   *record = malloc(type->fixed_size + size + 1);

	if (sent && record &&
	    payload_type__convert(type, 1, 1, memcpy(sent, data, size), size, record) >
		    type->fixed_size + size + 1)
		abort();
	free(sent);
	free(record);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct btf *btf;

	library_log__start();
	btf = btf__new(data, size);
	for (u32 id = 1; btf && id < min(btf__type_cnt(btf), (u32)TYPES_MAX); id++) {
		struct payload_type type;
		struct buf format = {};
		struct error err = {};

		if (!explained(payload_type__init(&type, btf, id, &err), &err)) {
			payload_type__format(&type, "event", 1, &format);
			convert(&type, data, min(size, (size_t)PAYLOAD_SIZE_MAX));
		}
		payload_type__exit(&type);
		buf__exit(&format);
	}
	btf__free(btf);
	return 0;
}
