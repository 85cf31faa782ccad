// SPDX-License-Identifier: GPL-2.0-only
#include "util/export/protobuf.h"

#include <pb_encode.h>

static bool add_to_buf(pb_ostream_t *stream, const pb_byte_t *data, size_t size)
{
	buf__add(stream->state, data, size);
	return true;
}

/* Writes to this stream never fail. The buf records a failure in its own flag. */
static pb_ostream_t stream_of(struct buf *buf)
{
	return (pb_ostream_t){ .callback = add_to_buf, .state = buf, .max_size = SIZE_MAX };
}

void protobuf__add_element(struct buf *list, u64 value)
{
	pb_ostream_t stream = stream_of(list);

	pb_encode_varint(&stream, value);
}

void protobuf__add_number(struct buf *message, u32 field, u64 value)
{
	pb_ostream_t stream = stream_of(message);

	if (value && pb_encode_tag(&stream, PB_WT_VARINT, field))
		pb_encode_varint(&stream, value);
}

void protobuf__add_bytes(struct buf *message, u32 field, const void *data, size_t size)
{
	pb_ostream_t stream = stream_of(message);

	if (pb_encode_tag(&stream, PB_WT_STRING, field))
		pb_encode_string(&stream, data, size);
}

void protobuf__move(struct buf *message, u32 field, struct buf *inner)
{
	protobuf__add_bytes(message, field, buf__text(inner), inner->len);
	message->failed |= inner->failed;
	buf__truncate(inner, 0);
}
