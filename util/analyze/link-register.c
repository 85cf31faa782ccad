// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/link-register.h"

#include <string.h>

/* f.cold counts as f: a call in f.cold leaves a link register value that f may still hold. */
static bool is_same_function(const struct function *a, const struct function *b)
{
	const char *a_part = strstr(a->name, ".cold"), *b_part = strstr(b->name, ".cold");
	size_t a_len = a_part ? (size_t)(a_part - a->name) : strlen(a->name);
	size_t b_len = b_part ? (size_t)(b_part - b->name) : strlen(b->name);

	return a->dso == b->dso && a_len == b_len && memcmp(a->name, b->name, a_len) == 0;
}

int user_leaf__lacks_caller(const struct user_leaf *leaf, struct frames *frames,
			    struct mapped_cfi *cfi)
{
	const struct frame *own =
		frames__find(frames, leaf->maps, PERF_RECORD_MISC_USER, leaf->ip, false);
	const struct frame *caller =
		frames__find(frames, leaf->maps, PERF_RECORD_MISC_USER, leaf->link, false);
	const struct cfi_rule *rule =
		unwinder__rule(&cfi->unwinder, mapped_cfi__space(cfi, leaf->maps), leaf->ip);
	bool named, at_entry, within;

	if (!own || !caller || !rule)
		return -ENOMEM;
	named = own->function->name && caller->function->name;
	at_entry = own->function->name && !own->offset;
	within = named && is_same_function(own->function, caller->function);

	if (rule->kind == CFI_OUTERMOST || rule->signal_frame)
		return 0;
	/*
	 * The CFI says that the return address is still in the link register. If the callchain has
	 * that address too, repeating it is right only in a recursion. Otherwise the frame record
	 * already exists, and the compiler describes it only at the end of the prologue.
	 */
	if (rule->kind == CFI_FOUND && !cfi_rule__saved(rule, rule->return_reg))
		return leaf->link != leaf->next_ip || at_entry || within;
	if (rule->kind != CFI_FOUND && at_entry)
		return 1;
	/*
	 * The link register may be saved before the frame pointer is set, so the caller can still
	 * be missing. But after the function has made a call, the register points into the function
	 * itself, or holds data.
	 */
	return leaf->link != leaf->next_ip && named && !within && caller->offset;
}
