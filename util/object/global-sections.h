/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Clang 14 puts a zeroed global that has padding into .bss, and says in BTF that it is in .data.
 * libbpf joins the one's offset to the other's section, which is the place of another global. The
 * programs go by the ELF symbol, so BTF is made to agree with that.
 */
#ifndef UTIL_OBJECT_GLOBAL_SECTIONS_H
#define UTIL_OBJECT_GLOBAL_SECTIONS_H

#include "util/base/buf.h"
#include "util/base/error.h"

/* Changes the object in @image, if BTF has any global in another section than its symbol. */
int global_sections__correct(struct buf *image, struct error *err);

#endif
