// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/link-register.h"

#include <string.h>

/* Its parts count as the function: a call in f.cold leaves an address that f may still hold. */
static bool is_same_function(const struct function *a, const struct function *b)
{
	const char *a_part = strstr(a->name, ".cold"), *b_part = strstr(b->name, ".cold");
	size_t a_len = a_part ? (size_t)(a_part - a->name) : strlen(a->name);
	size_t b_len = b_part ? (size_t)(b_part - b->name) : strlen(b->name);

	return a->dso == b->dso && a_len == b_len && memcmp(a->name, b->name, a_len) == 0;
}

int user_leaf__lacks_caller(const struct user_leaf *leaf, struct frames *frames,
			    struct unwinder *unwinder)
{
	const struct frame *own =
		frames__find(frames, leaf->maps, PERF_RECORD_MISC_USER, leaf->ip, false);
	const struct frame *caller =
		frames__find(frames, leaf->maps, PERF_RECORD_MISC_USER, leaf->link, false);
	int place = unwinder__return_place(unwinder, leaf->maps, leaf->ip);
	bool named, at_entry, within;

	if (!own || !caller || place < 0)
		return -ENOMEM;
	named = own->function->name && caller->function->name;
	at_entry = own->function->name && !own->offset;
	within = named && is_same_function(own->function, caller->function);

	switch (place) {
	case RETURN_NOWHERE:
		return 0;
	case RETURN_IN_REGISTER:
		/*
		 * The same address twice is right in a recursion. Elsewhere it means that the frame
		 * record is made, and that the compiler describes it only at the prologue's end.
		 */
		return leaf->link != leaf->next_ip || at_entry || within;
	case RETURN_UNKNOWN:
		if (at_entry)
			return 1;
		break;
	}
	/*
	 * The register may be saved before the frame pointer is set. Once the function has made a
	 * call, it points into the function itself, or holds data.
	 */
	return leaf->link != leaf->next_ip && named && !within && caller->offset;
}
