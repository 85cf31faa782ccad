/* SPDX-License-Identifier: GPL-2.0-only */
/* Encodes protocol buffer fields into a struct buf. A nested message is built in its own buf. */
#ifndef UTIL_EXPORT_PROTOBUF_H
#define UTIL_EXPORT_PROTOBUF_H

#include "util/base/buf.h"

/* Appends @value to the packed repeated field @list. */
void protobuf__add_element(struct buf *list, u64 value);
/* Adds a varint @field to @message. A @value of 0 is the default, and is omitted. */
void protobuf__add_number(struct buf *message, u32 field, u64 value);
void protobuf__add_bytes(struct buf *message, u32 field, const void *data, size_t size);
/* Adds @inner, a nested message or a packed list, as @field of @message, and empties @inner. */
void protobuf__move(struct buf *message, u32 field, struct buf *inner);

#endif
