/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds the fields of a protocol buffer to a buf. A message inside another is a buf of its own. */
#ifndef UTIL_EXPORT_PROTOBUF_H
#define UTIL_EXPORT_PROTOBUF_H

#include "util/base/buf.h"

/* One of a packed list. */
void protobuf__add_element(struct buf *list, u64 value);
/* Adds nothing for 0, which is the default. */
void protobuf__add_number(struct buf *message, u32 field, u64 value);
void protobuf__add_bytes(struct buf *message, u32 field, const void *data, size_t size);
/* Adds a message or a packed list, and leaves @inner empty. */
void protobuf__move(struct buf *message, u32 field, struct buf *inner);

#endif
