// SPDX-License-Identifier: GPL-2.0-only
/*
 * The built-in object, which is used when a section name is given as an event. Its programs keep
 * every hit, and their gates do the rest. The second program runs at the end of a --slower-than
 * span.
 */
#include <perf-bpf.h>

SEC("start")
int perf_bpf_hit(void *ctx)
{
	return 1;
}

SEC("end")
int perf_bpf_end(void *ctx)
{
	return 1;
}

char LICENSE[] SEC("license") = "GPL";
