/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The instructions in front of a program whose section has ARGs. They fetch the first three, and
 * go on into the program as if it were called as (ctx, err, a, b, c).
 */
#ifndef UTIL_OBJECT_PROLOGUE_H
#define UTIL_OBJECT_PROLOGUE_H

#include <linux/bpf.h>

#include "util/object/assembler.h"
#include "util/probe/probe-event.h"

#define PROLOGUE_ARGS 3

/* @tevs are all the events of one program. One prologue serves all their sites. */
int prologue__generate(struct assembly *code, const tevs_t *tevs, struct error *err);

#endif
