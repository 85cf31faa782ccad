/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Adds the file name and line number to each source line in an object's line info.
 *
 * The verifier's log quotes source lines, but older kernels do not say where they come from. Its
 * instruction numbers do not help, as they count our linked code and the prologue. So each line is
 * rewritten as FILE:LINE, then LINE_INFO_MARK, then the source text.
 */
#ifndef UTIL_OBJECT_LINE_INFO_H
#define UTIL_OBJECT_LINE_INFO_H

#include "util/base/buf.h"
#include "util/base/error.h"

#define LINE_INFO_MARK ":| "

/* Edits the object in @image. Fails on damaged BTF. Damaged line info is left for libbpf. */
int line_info__add_places(struct buf *image, struct error *err);

#endif
