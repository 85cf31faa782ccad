// SPDX-License-Identifier: GPL-2.0-only
#include "util/ring/perf-ring.h"

#include <string.h>

#include "util/base/file.h"
#include "util/sys/perf-event.h"

int perf_ring__open(struct perf_ring *ring, const struct perf_event_attr *like, int cpu, u64 size,
		    u32 wakeup)
{
	struct perf_event_attr attr = perf_event__dummy_attr();

	attr.use_clockid = like->use_clockid;
	attr.clockid = like->clockid;
	attr.watermark = 1;
	attr.wakeup_watermark = wakeup;
	/* The event stays disabled, except when compat/lost-records.c makes it write a COMM. */
	attr.comm = 1;
	*ring = (struct perf_ring){ .fd = perf_event__open(&attr, 0, cpu), .cpu = cpu };
	if (ring->fd < 0)
		return ring->fd;
	ring->map = internal_mmap__new(ring->fd, cpu, size);
	return ring->map ? 0 : -errno;
}

void perf_ring__close(struct perf_ring *ring)
{
	internal_mmap__delete(ring->map);
	ring->map = NULL;
	file__close(&ring->fd);
}

void perf_ring__snapshot(struct perf_ring *ring)
{
	ring->unread = internal_mmap__window(ring->map);
}

const void *perf_ring__peek(const struct perf_ring *ring, void *scratch, size_t *len)
{
	const struct mmap_window *unread = &ring->unread;
	const size_t offset = unread->tail & (unread->size - 1);
	/* Records are aligned to 8 bytes, so a header is never split. */
	const struct perf_event_header *first = (const void *)(unread->data + offset);

	if (unread->tail == unread->head)
		return NULL;
	*len = min(min((size_t)(unread->head - unread->tail), unread->size - offset),
		   (size_t)RING_SPAN_SIZE);
	if (first->size <= *len)
		return first;
	memcpy(mempcpy(scratch, first, *len), unread->data, first->size - *len);
	*len = first->size;
	return scratch;
}

void perf_ring__consume(struct perf_ring *ring, size_t len)
{
	ring->unread.tail += len;
	internal_mmap__consume(ring->map, ring->unread.tail);
}
