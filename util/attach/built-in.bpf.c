// SPDX-License-Identifier: GPL-2.0-only
/*
 * The object of a section name that is given as an event. Its programs keep every hit, and their
 * gates do the rest. The second runs where the span of --slower-than ends.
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
