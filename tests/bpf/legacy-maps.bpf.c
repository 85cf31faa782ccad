// SPDX-License-Identifier: GPL-2.0-only
/* Old maps, global and static, beside a new one. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct old_map {
	unsigned int type, key_size, value_size, max_entries, flags;
};

struct old_map SEC("maps") seen = { BPF_MAP_TYPE_HASH, 8, 2, 100, BPF_F_NO_PREALLOC };
static struct old_map SEC("maps") hidden = { BPF_MAP_TYPE_ARRAY, 4, 8, 3, 0 };

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 5);
	__type(key, int);
	__type(value, char);
} modern SEC(".maps");

SEC("fork=kernel_clone")
int in_all(void *ctx)
{
	long key = 0;

	return bpf_map_lookup_elem(&seen, &key) && bpf_map_lookup_elem(&hidden, &key) &&
	       bpf_map_lookup_elem(&modern, &key);
}

char LICENSE[] SEC("license") = "GPL";
