/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * On arm64 a call leaves its return address in the link register. Until a function has made a frame
 * record, and in a leaf function that makes none, the frame pointers lead past its direct caller.
 */
#ifndef UTIL_ANALYZE_LINK_REGISTER_H
#define UTIL_ANALYZE_LINK_REGISTER_H

#include "util/analyze/frames.h"
#include "util/analyze/mapped-cfi.h"

/* The innermost end of a sample's user callchain. */
struct user_leaf {
	const struct maps *maps;
	u64 ip;
	u64 next_ip; /* or 0 */
	u64 link;    /* without its authentication bits */
};

/* Gives 1 if the link register belongs between the two addresses, 0 if not, or -ENOMEM. */
int user_leaf__lacks_caller(const struct user_leaf *leaf, struct frames *frames,
			    struct mapped_cfi *cfi);

#endif
