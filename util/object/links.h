/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The tracing programs that libbpf attaches. They have no evsel and no say in what is recorded,
 * and they run for every task on the machine. These do nothing for a program of another kind.
 */
#ifndef UTIL_OBJECT_LINKS_H
#define UTIL_OBJECT_LINKS_H

#include "util/object/bpf-file.h"

bool links__handles(const struct program *program);
/* Both come before the object is loaded. */
int links__prepare(struct program *program, struct error *err);
int links__find(struct program *program, struct probe_set *set, struct error *err);

int links__attach(struct program *program, struct error *err);
void links__detach(struct program *program);

#endif
