/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Corrects BTF that puts a global variable in the wrong section.
 *
 * Clang 14 places a zero-initialized global that has padding in .bss, but lists it under .data in
 * BTF. libbpf then combines the .bss offset with the .data section, which gives the location of a
 * different global. Programs use the ELF symbol, so the BTF is changed to agree with the symbol.
 */
#ifndef UTIL_OBJECT_GLOBAL_SECTIONS_H
#define UTIL_OBJECT_GLOBAL_SECTIONS_H

#include "util/base/buf.h"
#include "util/base/error.h"

/* Edits @image if its BTF lists any global in a different section from its ELF symbol. */
int global_sections__correct(struct buf *image, struct error *err);

#endif
