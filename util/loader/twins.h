/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Detects programs that are alternatives for each other. An object written for many kernels may
 * have the same program twice, as tp_btf and raw_tp or as fentry and kprobe, and its own loader
 * picks one. perf-bpf would run both, and everything would be counted twice.
 */
#ifndef UTIL_LOADER_TWINS_H
#define UTIL_LOADER_TWINS_H

#include "util/object/bpf-file.h"

/* Warns about such pairs in @file, and suggests the --skip option that leaves one of each. */
void twins__warn(const struct bpf_file *file);

#endif
