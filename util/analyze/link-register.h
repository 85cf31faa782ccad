/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds the caller that an arm64 frame-pointer callchain can miss. A call leaves its return address
 * in the link register. Until the callee has set up its frame record, the frame pointers skip its
 * direct caller. A leaf function may never set one up.
 */
#ifndef UTIL_ANALYZE_LINK_REGISTER_H
#define UTIL_ANALYZE_LINK_REGISTER_H

#include "util/analyze/frames.h"
#include "util/analyze/mapped-cfi.h"

/* The two innermost entries of a sample's user callchain, and its link register. */
struct user_leaf {
	const struct maps *maps;
	u64 ip;
	u64 next_ip; /* 0 if the callchain ends at @ip */
	u64 link;    /* without pointer authentication bits */
};

/*
 * Returns 1 if @leaf->link is a missing caller that belongs between @leaf->ip and @leaf->next_ip, 0
 * if not, or -ENOMEM.
 */
int user_leaf__lacks_caller(const struct user_leaf *leaf, struct frames *frames,
			    struct mapped_cfi *cfi);

#endif
