/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UTIL_OBJECT_CHECK_H
#define UTIL_OBJECT_CHECK_H

#include "util/object/bpf-loader.h"

/*
 * Does what bpf__probe() and bpf__load() do, but goes on past a program that fails, and prints
 * what the object holds on stdout. Of several failures it prints all but the one that it returns.
 */
int bpf__check(struct bpf_file *file, struct probe_set *set, struct error *err);

#endif
