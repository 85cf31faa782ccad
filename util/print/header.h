/* SPDX-License-Identifier: GPL-2.0-only */
/* --header: prints a recording's header and features, as lines that start with "#". */
#ifndef UTIL_PRINT_HEADER_H
#define UTIL_PRINT_HEADER_H

#include "util/data/reader.h"

void header__add(struct reader *reader, struct buf *out);

#endif
