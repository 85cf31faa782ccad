// SPDX-License-Identifier: GPL-2.0-only
/* A map for each way to send a record. tests/unit/sent-type.c says what each must come to. */
#include <linux/bpf.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

// NOLINTBEGIN(bugprone-macro-parentheses): these take names and types
#define MAP(name, kind, ...)                       \
	struct {                                   \
		__uint(type, BPF_MAP_TYPE_##kind); \
		__VA_ARGS__                        \
	} name SEC(".maps")
#define EVENTS(name) MAP(name, PERF_EVENT_ARRAY, )
#define RING(name)   MAP(name, RINGBUF, __uint(max_entries, 4096);)
#define HEAP(name, value_type)                                            \
	MAP(name, PERCPU_ARRAY, __uint(max_entries, 1); __type(key, int); \
	    __type(value, value_type);)
#define PROGRAM(name) SEC("kprobe/" #name) int name##_program(void *ctx)
// NOLINTEND(bugprone-macro-parentheses)

#define SEND(map, data, size) bpf_perf_event_output(ctx, map, BPF_F_CURRENT_CPU, data, size)
#define RANDOM()	      bpf_get_prandom_u32()

struct header {
	int kind, pid;
};

struct event {
	struct header header;
	long time;
	char text[16];
};

/* As large as an event. */
struct other {
	long words[4];
};

struct pair {
	long a, b;
};

struct wrapper {
	long start;
	struct event event;
	struct pair pair;
};

enum side {
	LEFT = -1,
	RIGHT = 4
};

/* Only DWARF has it. */
typedef struct {
	const volatile short small;
	bool flag;
	enum side side;
	unsigned int low : 3;
	int high : 7;
	void *pointer;
	union {
		int whole;
		unsigned char first;
	};
	short grid[2][3];
	int count;
	unsigned char data[8] __attribute__((btf_decl_tag("perf_bpf:counted_by=count")));
} varied_t;

static const int zero;
HEAP(event_heap, struct event);
HEAP(wrapper_heap, struct wrapper);
MAP(bytes_heap, PERCPU_ARRAY, __uint(max_entries, 1); __uint(key_size, 4);
    __uint(value_size, 512););
const volatile bool has_ringbuf;

static __always_inline void fill_header(struct header *header)
{
	header->kind = RANDOM();
	header->pid = RANDOM();
}

EVENTS(local);
PROGRAM(local)
{
	struct other before = {};
	struct event event = {};
	struct other after = {};

	bpf_get_current_comm(&before, sizeof(before));
	bpf_get_current_comm(&after, sizeof(after));
	return SEND(&local, &event, sizeof(event));
}

EVENTS(varied);
PROGRAM(varied)
{
	varied_t record = { .count = 1 };

	return SEND(&varied, &record, sizeof(record));
}

/* One struct from BTF, and the same from DWARF. */
EVENTS(heap_and_local);
PROGRAM(heap_and_local)
{
	void *value = bpf_map_lookup_elem(&event_heap, &zero);
	struct event event = {};

	if (value)
		SEND(&heap_and_local, value, sizeof(event));
	SEND(&heap_and_local, &event, sizeof(event));
	return 0;
}

EVENTS(member);
PROGRAM(member)
{
	struct wrapper *wrapper = bpf_map_lookup_elem(&wrapper_heap, &zero);

	return wrapper ? SEND(&member, &wrapper->pair, sizeof(wrapper->pair)) : 0;
}

EVENTS(first_member);
PROGRAM(first_member)
{
	struct event *event = bpf_map_lookup_elem(&event_heap, &zero);

	return event ? SEND(&first_member, &event->header, sizeof(event->header)) : 0;
}

EVENTS(tail);
PROGRAM(tail)
{
	struct event *event = bpf_map_lookup_elem(&event_heap, &zero);

	return event ? SEND(&tail, event, __builtin_offsetof(struct event, text) + RANDOM() % 16) :
		       0;
}

static struct other static_other;
static struct pair static_pair;
RING(global);
PROGRAM(global)
{
	bpf_get_current_comm(&static_other, sizeof(static_other));
	return bpf_ringbuf_output(&global, &static_pair, sizeof(static_pair), 0);
}

RING(reserved);
PROGRAM(reserved)
{
	struct event *event = bpf_ringbuf_reserve(&reserved, sizeof(*event), 0);

	if (!event)
		return 0;
	fill_header(&event->header);
	bpf_ringbuf_submit(event, 0);
	return 0;
}

/* For a loader that makes the map a ring buffer where the kernel has them. */
RING(either);

static __always_inline void *take_room(__u64 size)
{
	return has_ringbuf ? bpf_ringbuf_reserve(&either, size, 0) :
			     bpf_map_lookup_elem(&bytes_heap, &zero);
}

static __always_inline void hand_in(void *ctx, void *room, __u64 size)
{
	if (has_ringbuf)
		bpf_ringbuf_submit(room, 0);
	else
		SEND(&either, room, size);
}

PROGRAM(either)
{
	struct pair *pair = take_room(sizeof(*pair));

	if (!pair)
		return 0;
	pair->a = RANDOM();
	hand_in(ctx, pair, sizeof(*pair));
	return 0;
}

static __noinline long send_any(void *ctx, void *map, void *data, unsigned int size)
{
	return SEND(map, data, size);
}

EVENTS(called_first);
EVENTS(called_second);
PROGRAM(called)
{
	struct event event = {};
	struct pair pair = {};

	send_any(ctx, &called_first, &event, sizeof(event));
	return send_any(ctx, &called_second, &pair, sizeof(pair));
}

RING(callback);

static long send_each(__u32 index, void *arg)
{
	struct pair pair = { index };

	return bpf_ringbuf_output(&callback, &pair, sizeof(pair), 0);
}

PROGRAM(callback)
{
	return bpf_loop(3, send_each, NULL, 0);
}

/* More is alive across the calls than there are registers for. */
RING(spilled);
PROGRAM(spilled)
{
	struct other *other = bpf_ringbuf_reserve(&spilled, sizeof(*other), 0);
	long a = RANDOM(), b = RANDOM(), c = RANDOM(), d = RANDOM();

	if (!other)
		return 0;
#pragma nounroll
	for (int i = 0; i < 100; i++) {
		a += RANDOM() * d;
		b += RANDOM() * a;
		c += RANDOM() * b;
		d += RANDOM() * c;
	}
	*other = (struct other){ { a, b, c, d } };
	bpf_ringbuf_submit(other, 0);
	return 0;
}

EVENTS(two_programs);
PROGRAM(two_programs_a)
{
	struct event event = {};

	return SEND(&two_programs, &event, sizeof(event));
}

PROGRAM(two_programs_b)
{
	struct other other = {};

	return SEND(&two_programs, &other, sizeof(other));
}

/* The compiler may give both one place on the stack, and one call. */
EVENTS(two_branches);
PROGRAM(two_branches)
{
	if (RANDOM()) {
		struct event event = { .time = bpf_ktime_get_ns() };

		return SEND(&two_branches, &event, sizeof(event));
	}
	struct other other = { { RANDOM() } };

	return SEND(&two_branches, &other, sizeof(other));
}

RING(two_casts);
PROGRAM(two_casts)
{
	void *room = bpf_ringbuf_reserve(&two_casts, sizeof(struct event), 0);

	if (!room)
		return 0;
	if (RANDOM()) {
		struct event *event = room;

		event->time = bpf_ktime_get_ns();
		event->text[1] = RANDOM();
	} else {
		struct pair *pair = room;

		pair->a = RANDOM();
		pair->b = RANDOM();
	}
	bpf_ringbuf_submit(room, 0);
	return 0;
}

EVENTS(struct_and_number);
PROGRAM(struct_and_number)
{
	struct pair pair = {};
	long number = 0;

	SEND(&struct_and_number, &pair, sizeof(pair));
	return SEND(&struct_and_number, &number, sizeof(number));
}

/* The text gets the place on the stack that the pair had. */
EVENTS(place_reused);
PROGRAM(place_reused)
{
	{
		struct pair pair;

		bpf_get_current_comm(&pair, sizeof(pair));
	}
	char text[sizeof(struct pair)];

	bpf_get_current_comm(text, sizeof(text));
	return SEND(&place_reused, text, sizeof(text));
}

EVENTS(part);
PROGRAM(part)
{
	struct pair pair = {};

	return SEND(&part, &pair, sizeof(pair.a));
}

EVENTS(several);
PROGRAM(several)
{
	struct pair pairs[2] = {};

	return SEND(&several, pairs, sizeof(pairs));
}

EVENTS(moving);
PROGRAM(moving)
{
	struct event *event = bpf_map_lookup_elem(&event_heap, &zero);

	return event ? SEND(&moving, (char *)event + RANDOM() % 8, sizeof(struct header)) : 0;
}

EVENTS(unused);

char LICENSE[] SEC("license") = "GPL";
