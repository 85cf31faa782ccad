// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/ring.h"

#include <internal/mmap.h>
#include <perf/core.h>
#include <perf/mmap.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "util/base/file.h"
#include "util/sys/perf-event.h"

int ring__open(struct ring *ring, const struct perf_event_attr *like, int cpu, u64 size, u32 wakeup)
{
	struct perf_mmap_param param = { .prot = PROT_READ | PROT_WRITE, .mask = size - 1 };
	struct perf_event_attr attr = perf_event__dummy_attr();

	attr.use_clockid = like->use_clockid;
	attr.clockid = like->clockid;
	attr.watermark = 1;
	attr.wakeup_watermark = wakeup;
	*ring = (struct ring){ .fd = perf_event__open(&attr, 0, cpu) };
	if (ring->fd < 0)
		return ring->fd;
	ring->map = calloc(1, sizeof(*ring->map));
	if (!ring->map)
		return -ENOMEM;
	libperf_init(NULL);
	perf_mmap__init(ring->map, NULL, false, NULL);
	if (perf_mmap__mmap(ring->map, &param, ring->fd, (struct perf_cpu){ cpu }))
		return -errno;
	/* At 1, libperf takes the ring for finished and unmaps it when it is empty. */
	refcount_set(&ring->map->refcnt, 2);
	return 0;
}

void ring__close(struct ring *ring)
{
	perf_mmap__munmap(ring->map);
	free(ring->map);
	ring->map = NULL;
	file__close(&ring->fd);
}

void ring__snapshot(struct ring *ring)
{
	if (perf_mmap__read_init(ring->map))
		ring->map->end = ring->map->prev;
}

const void *ring__peek(struct ring *ring, void *scratch, size_t *len)
{
	const struct perf_mmap *map = ring->map;
	const size_t size = map->mask + 1UL, offset = map->prev & map->mask;
	const char *data = (const char *)map->base + getpagesize();
	/* Records are aligned to 8 bytes, so a header is never split. */
	const struct perf_event_header *first = (const void *)(data + offset);

	if (map->prev == map->end)
		return NULL;
	*len = min(min((size_t)(map->end - map->prev), size - offset), (size_t)RING_PIECE_SIZE);
	if (first->size <= *len)
		return first;
	memcpy(mempcpy(scratch, first, *len), data, first->size - *len);
	*len = first->size;
	return scratch;
}

void ring__advance(struct ring *ring, size_t len)
{
	ring->map->prev += len;
	perf_mmap__consume(ring->map);
}
