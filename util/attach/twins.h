/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Objects that are written for many kernels carry a program twice, as tp_btf and raw_tp or as
 * fentry and kprobe, and their own loader picks one. Here both would run, and count everything
 * twice.
 */
#ifndef UTIL_ATTACH_TWINS_H
#define UTIL_ATTACH_TWINS_H

#include "util/object/bpf-file.h"

/* Warns of such programs, with the --skip that leaves one of each pair. */
void twins__warn(const struct bpf_file *file);

#endif
