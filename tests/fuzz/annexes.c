// SPDX-License-Identifier: GPL-2.0-only
/*
 * The body of an annex, whose checksum would stop any change to a whole recording. The first byte
 * is its kind. It is added to the packed recording "base.data", which one of the commands then
 * reads.
 */
#include "tests/fuzz/reading.h"
#include "util/data/annex.h"

static const struct fuzzed_command for_maps[] = {
	{ cmd_report, { "report", "--maps" } },
	{ cmd_report, { "report", "--maps", "--json" } },
};
static const struct fuzzed_command for_others[] = {
	{ cmd_report, { "report", "-s", "sym,srcline" } },
	{ cmd_script, { "script", "--header" } },
	{ cmd_pack, { "pack", "-o", "packed.data" } },
};

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct buf file = {}, body = {};
	struct annex_index index;

	if (!size)
		return 0;
	if (file__read(&file, "base.data") || file.len < ANNEX_INDEX_OFFSET + sizeof(index))
		abort();
	buf__add(&body, data + 1, size - 1);
	annex__add(&file, data[0], &body);
	memcpy(&index, file.data + ANNEX_INDEX_OFFSET, sizeof(index));
	index.late.size = file.len - index.late.offset;
	memcpy(file.data + ANNEX_INDEX_OFFSET, &index, sizeof(index));
	fuzzed_command__run(data[0] == ANNEX_MAPS ? &for_maps[size % ARRAY_SIZE(for_maps)] :
						    &for_others[size % ARRAY_SIZE(for_others)],
			    file.data, file.len);
	buf__exit(&body);
	buf__exit(&file);
	return 0;
}
