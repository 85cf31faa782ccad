/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The verifier's log quotes lines of source, but older kernels do not say where they are, and its
 * instruction numbers are those after linking and the prologue. So each quoted line is made to
 * say it itself, as FILE:LINE, a mark, and the source.
 */
#ifndef UTIL_OBJECT_LINE_INFO_H
#define UTIL_OBJECT_LINE_INFO_H

#include "util/base/buf.h"
#include "util/base/error.h"

#define LINE_INFO_MARK ":| "

/* Changes the object in @image. Fails on damaged BTF, and leaves damaged lines to libbpf. */
int line_info__add_places(struct buf *image, struct error *err);

#endif
