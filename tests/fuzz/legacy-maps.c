// SPDX-License-Identifier: GPL-2.0-only
/* An object, through the checks on it and the rewrite of SEC("maps"). */
#include "util/object/legacy-maps.h"

#include "tests/fuzz/fuzz.h"
#include "util/object/library-log.h"
#include "util/object/object-file.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct buf image = {};
	struct error err = {};

	library_log__start();
	buf__add(&image, data, size);
	if (!explained(object_file__check(&image, &err), &err))
		explained(legacy_maps__rewrite(&image, &err), &err);
	buf__exit(&image);
	return 0;
}
