// SPDX-License-Identifier: GPL-2.0-only
/* These functions replace the weak ones in libbpf's usdt.bpf.h. See usdt-args.h for why. */
#include "util/object/usdt-read.bpf.h"

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 1);
	__type(key, struct usdt_site_key);
	__type(value, struct usdt_site_value);
} __bpf_usdt_sites SEC(".maps");

__hidden int bpf_usdt_arg(struct pt_regs *ctx, __u64 number, long *result)
{
	return usdt__read_arg(ctx, usdt__find_site(ctx, &__bpf_usdt_sites), number, result);
}

__hidden int bpf_usdt_arg_cnt(struct pt_regs *ctx)
{
	const struct usdt_site_value *site = usdt__find_site(ctx, &__bpf_usdt_sites);

	return site ? (int)site->nr_args : -ESRCH;
}

/* Always 0: a USDT cookie can only be set by a tool's own loader. */
__hidden long bpf_usdt_cookie(struct pt_regs *ctx)
{
	return 0;
}
