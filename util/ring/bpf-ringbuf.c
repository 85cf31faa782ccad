// SPDX-License-Identifier: GPL-2.0-only
#include "util/ring/bpf-ringbuf.h"

#include <bpf/libbpf.h>
#include <sys/mman.h>
#include <unistd.h>

static int take_record(void *arg, void *data, size_t size)
{
	struct bpf_ringbuf *ringbuf = arg;
	u64 room = round_up(size + BPF_RINGBUF_HDR_SZ, sizeof(u64));

	ringbuf->fn(ringbuf, data, size, ringbuf->arg);
	ringbuf->largest = max(ringbuf->largest, room);
	ringbuf->taken += room;
	/* An error makes libbpf stop. It still counts this record as consumed. */
	return ringbuf->taken < ringbuf->evsel->output->map->max_entries ? 0 : -EAGAIN;
}

int bpf_ringbufs__open(struct bpf_ringbufs *ringbufs, const struct evlist *evlist,
		       const struct event_fds *fds, struct error *err)
{
	evlist__for_each(evsel, evlist) {
		struct bpf_ringbuf *ringbuf;

		if (!evsel__uses_ringbuf(evsel))
			continue;
		ringbuf = calloc(1, sizeof(*ringbuf));
		if (!ringbuf || vec__append(&ringbufs->all, ringbuf)) {
			free(ringbuf);
			return error__nomem(err);
		}
		ringbuf->evsel = evsel;
		ringbuf->id = event_fds__first(fds, evsel)->id;
		ringbuf->reader =
			ring_buffer__new(evsel->output->map->fd, take_record, ringbuf, NULL);
		ringbuf->consumer_pos =
			mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, evsel->output->map->fd, 0);
		if (!ringbuf->reader || ringbuf->consumer_pos == MAP_FAILED)
			return error__sys(err, errno, "cannot map the ring buffer %s",
					  evsel->output->map->name);
	}
	return 0;
}

int bpf_ringbuf__poll_fd(const struct bpf_ringbuf *ringbuf)
{
	return ring_buffer__epoll_fd(ringbuf->reader);
}

/*
 * If a program has no wrapper, nothing counts the records that a full buffer refuses. We can only
 * detect that some may have been lost: the kernel refuses a record only when the buffer is nearly
 * full, and we then read nearly a whole buffer before we next see it empty.
 */
static void read_one(struct bpf_ringbuf *ringbuf)
{
	const struct loaded_map *map = ringbuf->evsel->output->map;
	const u64 before = __atomic_load_n(ringbuf->consumer_pos, __ATOMIC_RELAXED);
	bool emptied;

	ringbuf->taken = 0;
	emptied = ring_buffer__consume(ringbuf->reader) >= 0;
	/* The consumer position also counts discarded records, which libbpf skips. */
	ringbuf->backlog += __atomic_load_n(ringbuf->consumer_pos, __ATOMIC_RELAXED) - before;
	ringbuf->evsel->ledger.loss_unknown |=
		map->unwatched &&
		ringbuf->backlog + max(ringbuf->largest, (u64)map->max_entries / 4) >=
			map->max_entries;
	if (emptied)
		ringbuf->backlog = 0;
}

void bpf_ringbufs__read(const struct bpf_ringbufs *ringbufs, ringbuf_fn fn, void *arg)
{
	vec__for_each(ringbuf, &ringbufs->all) {
		(*ringbuf)->fn = fn;
		(*ringbuf)->arg = arg;
		read_one(*ringbuf);
	}
}

void bpf_ringbufs__exit(struct bpf_ringbufs *ringbufs)
{
	vec__for_each(ringbuf, &ringbufs->all) {
		ring_buffer__free((*ringbuf)->reader);
		if ((*ringbuf)->consumer_pos != MAP_FAILED)
			munmap((*ringbuf)->consumer_pos, getpagesize());
		free(*ringbuf);
	}
	vec__exit(&ringbufs->all);
}
