// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/ringbufs.h"

#include <bpf/libbpf.h>

static int take_record(void *arg, void *data, size_t size)
{
	struct ringbuf *ringbuf = arg;
	u64 room = round_up(size + BPF_RINGBUF_HDR_SZ, sizeof(u64));

	ringbuf->fn(ringbuf->output, ringbuf->id, data, size, ringbuf->arg);
	ringbuf->largest = max(ringbuf->largest, room);
	ringbuf->taken += room;
	/* libbpf stops after a record that fails, and counts it as read. */
	return ringbuf->taken < ringbuf->output->map->max_entries ? 0 : -EAGAIN;
}

int ringbufs__open(struct ringbufs *ringbufs, const struct outputs *outputs,
		   const struct evlist *evlist, struct error *err)
{
	vec__for_each(output, &outputs->all) {
		struct ringbuf *ringbuf;

		if (!bpf_output__is_ringbuf(*output))
			continue;
		ringbuf = calloc(1, sizeof(*ringbuf));
		if (!ringbuf || vec__append(&ringbufs->all, ringbuf)) {
			free(ringbuf);
			return error__nomem(err);
		}
		ringbuf->output = *output;
		ringbuf->id = evlist__first_fd(evlist, (*output)->evsel)->id;
		ringbuf->reader = ring_buffer__new((*output)->map->fd, take_record, ringbuf, NULL);
		if (!ringbuf->reader)
			return error__sys(err, errno, "cannot map the ring buffer %s",
					  (*output)->map->name);
	}
	return 0;
}

int ringbuf__poll_fd(const struct ringbuf *ringbuf)
{
	return ring_buffer__epoll_fd(ringbuf->reader);
}

/*
 * The kernel does not count the records that it refuses. But it refuses one only if that would
 * fill the buffer, and then about that much is read before the buffer is next seen empty.
 */
static void read_one(struct ringbuf *ringbuf)
{
	struct bpf_output *output = ringbuf->output;
	bool emptied;

	ringbuf->taken = 0;
	emptied = ring_buffer__consume(ringbuf->reader) >= 0;
	ringbuf->backlog += ringbuf->taken;
	output->was_full |= ringbuf->backlog + ringbuf->largest >= output->map->max_entries;
	if (emptied)
		ringbuf->backlog = 0;
}

void ringbufs__read(struct ringbufs *ringbufs, ringbuf_fn fn, void *arg)
{
	vec__for_each(ringbuf, &ringbufs->all) {
		(*ringbuf)->fn = fn;
		(*ringbuf)->arg = arg;
		read_one(*ringbuf);
	}
}

void ringbufs__exit(struct ringbufs *ringbufs)
{
	vec__for_each(ringbuf, &ringbufs->all) {
		ring_buffer__free((*ringbuf)->reader);
		free(*ringbuf);
	}
	vec__exit(&ringbufs->all);
}
