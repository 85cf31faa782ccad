/* SPDX-License-Identifier: GPL-2.0-only */
/* What libFuzzer calls, and what the targets share. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <stdlib.h>
#include <string.h>

#include "util/base/error.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

/* A refusal must come with a reason. Returns @ret. */
static inline int explained(int ret, const struct error *err)
{
	if (ret > 0 || (ret < 0 && (err->code != -ret || !err->message[0])))
		abort();
	return ret;
}

#endif
