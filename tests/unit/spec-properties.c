// SPDX-License-Identifier: GPL-2.0-only
/* Made-up events and section names parse back into their parts, and damaged ones fail cleanly. */
#include <stdio.h>

#include "tests/unit/unit.h"
#include "util/base/buf.h"
#include "util/base/text.h"
#include "util/spec/event-spec.h"
#include "util/spec/section.h"

#define ROUNDS 20000

#define one_of(seed, ...)                                                   \
	({                                                                  \
		const char *const choices_[] = { __VA_ARGS__ };             \
		choices_[pick(seed, sizeof(choices_) / sizeof(*choices_))]; \
	})

#define SPACE(seed) one_of(seed, "", "", " ", "\t")

struct made_event {
	enum event_kind kind;
	char name[64];
	unsigned int nr_terms, nr_map_terms;
	u32 indices[2]; /* a bit for each of the first 32 that a map term names */
	bool user;
};

static u32 make_indices(unsigned short seed[3], struct buf *text)
{
	unsigned int nr = pick(seed, 4);
	u32 bits = 0;

	if (!nr) {
		buf__printf(text, "%s", one_of(seed, "", "[all]"));
		return UINT32_MAX;
	}
	for (unsigned int i = 0; i < nr; i++) {
		unsigned int first = pick(seed, 28), last = first + pick(seed, 2) * pick(seed, 4);

		buf__printf(text, "%c%s", i ? ',' : '[', SPACE(seed));
		buf__printf(text, pick(seed, 2) ? "%u" : "%#x", first);
		if (last > first)
			buf__printf(text, "...%u", last);
		while (first <= last)
			bits |= 1U << first++;
	}
	buf__printf(text, "]");
	return bits;
}

static void make_terms(unsigned short seed[3], struct made_event *made, struct buf *text)
{
	made->nr_terms = pick(seed, 3);
	made->nr_map_terms = made->kind == EVENT_OBJECT ? pick(seed, 3) : 0;
	if (!made->nr_terms && !made->nr_map_terms)
		return;
	buf__printf(text, "/");
	for (unsigned int i = 0; i < made->nr_map_terms; i++) {
		buf__printf(text, "map:m%u.%s", i, i ? "event" : "value");
		made->indices[i] = make_indices(seed, text);
		buf__printf(text, "=%s,%s", i ? "sched:sched_switch" : "-1", SPACE(seed));
	}
	for (unsigned int i = 0; i < made->nr_terms; i++)
		buf__printf(
			text, "%s%s", i ? "," : "",
			one_of(seed, "nr=3", "no-inherit", "call-graph = dwarf", "name='a,b.o'"));
	buf__printf(text, "/");
}

static void make_event(unsigned short seed[3], struct made_event *made, struct buf *text)
{
	static const enum event_kind kinds[] = { EVENT_OBJECT, EVENT_OBJECT, EVENT_COUNTER,
						 EVENT_TRACEPOINT };

	*made = (struct made_event){ .kind = kinds[pick(seed, ARRAY_SIZE(kinds))] };
	if (made->kind == EVENT_OBJECT) {
		const char *folder = one_of(seed, "", "./", "/", "../x.old/", "my dir/", "a/b/",
					    "a,b/", "/a:b/", "x.c/y/", "cycles/x/");
		const char *stem = one_of(seed, "f", "f.bpf", "a b", "f,g", "f.o.x", "cycles",
					  "\xc3\xa9", "-", "a:b");

		snprintf(made->name, sizeof(made->name), "%s%s%s", folder, stem,
			 one_of(seed, ".o", ".obj", ".c"));
	} else {
		snprintf(made->name, sizeof(made->name), "%s",
			 made->kind == EVENT_COUNTER ?
				 one_of(seed, "cycles", "cpu-clock", "r1a8", "LLC-load-misses") :
				 one_of(seed, "sched:sched_switch", "*:sys_enter_?",
					"9p:9p_client_req"));
	}
	buf__printf(text, "%s", made->name);
	make_terms(seed, made, text);
	made->user = !pick(seed, 4);
	buf__printf(text, "%s", made->user ? ":u" : "");
}

static bool is_event(const struct event_spec *spec, const struct made_event *made)
{
	bool same = spec->kind == made->kind && strcmp(spec->name, made->name) == 0 &&
		    spec->terms.nr == made->nr_terms && spec->map_terms.nr == made->nr_map_terms &&
		    spec->modifiers.user == made->user;

	for (size_t i = 0; same && i < spec->map_terms.nr; i++) {
		const struct map_term *term = &spec->map_terms.items[i];

		same = term->kind == (i ? MAP_TERM_EVENT : MAP_TERM_VALUE) &&
		       strcmp(term->map, i ? "m1" : "m0") == 0;
		for (u32 index = 0; index < 32; index++)
			same &= map_term__has_index(term, index) == (made->indices[i] >> index & 1);
	}
	return same;
}

UNIT_TEST(events_parse_back)
{
	unsigned short seed[3] = { 1 };

	for (int round = 0; round < ROUNDS; round++) {
		const size_t nr = 1 + pick(seed, 3);
		struct made_event made[3];
		event_specs_t specs = {};
		struct buf text = {};
		struct error err;

		for (size_t i = 0; i < nr; i++) {
			buf__printf(&text, "%s%s", i ? "," : "", SPACE(seed));
			make_event(seed, &made[i], &text);
		}
		if (event_specs__parse(&specs, text.data, &err))
			fail_msg("%s", err.message);
		for (size_t i = 0; i < nr; i++) {
			if (specs.nr != nr || !is_event(&specs.items[i], &made[i]))
				fail_msg("event %zu of \"%s\" is misread", i, text.data);
		}
		event_specs__exit(&specs);
		buf__exit(&text);
	}
}

static void damage(unsigned short seed[3], struct buf *text)
{
	static const char signs[] = "/,:;=![]'.%+@$ \\?0a\x80";

	for (unsigned int times = 1 + pick(seed, 3); times--;)
		text->data[pick(seed, text->len)] = signs[pick(seed, sizeof(signs))];
}

/* What is still accepted means the same when each event's own text is parsed alone. */
UNIT_TEST(damaged_events_fail_cleanly)
{
	unsigned short seed[3] = { 2 };
	int refused = 0;

	for (int round = 0; round < ROUNDS; round++) {
		event_specs_t specs = {}, again = {};
		struct made_event made;
		struct error err = {};
		struct buf text = {};

		make_event(seed, &made, &text);
		damage(seed, &text);
		if (event_specs__parse(&specs, text.data, &err)) {
			assert_true(err.code == EINVAL && err.message[0]);
			refused++;
			event_specs__exit(&specs);
		}
		vec__for_each(spec, &specs) {
			if (event_specs__parse(&again, spec->text, &err))
				fail_msg("%s", err.message);
			assert_int_equal(again.nr, spec - specs.items + 1);
			assert_int_equal(again.items[again.nr - 1].kind, spec->kind);
			assert_int_equal(again.items[again.nr - 1].terms.nr, spec->terms.nr);
		}
		event_specs__exit(&specs);
		event_specs__exit(&again);
		buf__exit(&text);
	}
	assert_in_range(refused, ROUNDS / 10, ROUNDS - ROUNDS / 10);
}

/* One probe, in each way of writing it. */
struct made_probe {
	const char *exec, *module, *function;
	unsigned int offset;
	bool retprobe;
	struct buf perf, libbpf, target;
	char prefix[16];
};

static void make_probe(unsigned short seed[3], struct made_probe *made)
{
	char offset[16] = "";

	*made = (struct made_probe){ .retprobe = pick(seed, 2) };
	made->function = one_of(seed, "f", "tcp_sendmsg", "xdp_do_flush", "_Z1fi", "f.isra.0",
				"vfs_*", "ns::f");
	made->exec = one_of(seed, NULL, NULL, NULL, "c", "libc.so.6", "/bin/a b,c", "./x=y");
	made->module = made->exec ? NULL : one_of(seed, NULL, "ext4");
	made->offset = made->retprobe ? 0 : pick(seed, 2) * pick(seed, 300);
	if (made->offset)
		snprintf(offset, sizeof(offset), pick(seed, 2) ? "+%u" : "+%#x", made->offset);
	if (made->exec || made->module) {
		buf__printf(&made->perf, "%s%s=", made->exec ? "exec" : "module", SPACE(seed));
		buf__printf(&made->perf, "%s;%s", made->exec ?: made->module,
			    one_of(seed, "", "\n", "force=no;"));
		buf__printf(&made->target, "%s:", made->exec ?: made->module);
	}
	buf__printf(&made->perf, "%stcp=%s%s%s", one_of(seed, "", "perf_bpf_probe:"),
		    made->function, offset, made->retprobe ? "%return" : "");
	buf__printf(&made->target, "%s%s", made->function, offset);
	snprintf(made->prefix, sizeof(made->prefix), "%c%sprobe", made->exec ? 'u' : 'k',
		 made->retprobe ? "ret" : "");
	buf__printf(&made->libbpf, "%s/%s", made->prefix, made->target.data);
}

static void made_probe__exit(struct made_probe *made)
{
	buf__exit(&made->perf);
	buf__exit(&made->libbpf);
	buf__exit(&made->target);
}

static void expect_probe(const struct made_probe *made, const char *section, const char *target)
{
	struct section_spec spec;
	struct error err;

	if (section_spec__parse(&spec, section, "tcp", target, &err))
		fail_msg("%s: %s", section, err.message);
	assert_int_equal(spec.kind, made->exec ? SECTION_UPROBE : SECTION_KPROBE);
	assert_string_equal(spec.name, "tcp");
	assert_string_equal(spec.exec ?: "", made->exec ?: "");
	assert_string_equal(spec.module ?: "", made->module ?: "");
	assert_string_equal(spec.point.function, made->function);
	assert_int_equal(spec.point.offset, made->offset);
	assert_int_equal(spec.point.retprobe, made->retprobe);
	assert_false(spec.unattached);
	section_spec__exit(&spec);
}

UNIT_TEST(both_dialects_and_attach_agree)
{
	unsigned short seed[3] = { 3 };

	for (int round = 0; round < ROUNDS; round++) {
		struct made_probe made;
		char other[64];

		make_probe(seed, &made);
		expect_probe(&made, made.perf.data, NULL);
		expect_probe(&made, made.libbpf.data, NULL);
		expect_probe(&made, made.prefix, made.target.data);
		snprintf(other, sizeof(other), "%s=z;tcp=g%s", made.exec ? "exec" : "module",
			 made.retprobe ? "%return" : "+4");
		expect_probe(&made, other, made.target.data);
		made_probe__exit(&made);
	}
}

UNIT_TEST(damaged_sections_fail_cleanly)
{
	unsigned short seed[3] = { 4 };
	int refused = 0;

	for (int round = 0; round < ROUNDS; round++) {
		struct section_spec spec;
		struct made_probe made;
		struct error err = {};
		struct buf text = {};

		make_probe(seed, &made);
		buf__printf(&text, "%s",
			    one_of(seed, made.perf.data, made.libbpf.data, "!a:b", "tp/a/b",
				   "usdt/f:p:n", "x=f a->b[2]:u8 n=%di"));
		damage(seed, &text);
		damage(seed, &made.target);
		if (section_spec__parse(&spec, text.data, "p", one_of(seed, NULL, made.target.data),
					&err)) {
			assert_true(err.code && err.message[0]);
			refused++;
		} else if (!spec.unattached && spec.kind <= SECTION_UPROBE) {
			assert_true(spec.name[0] && !spec.exec == (spec.kind == SECTION_KPROBE));
			assert_true(spec.point.function || spec.point.file ||
				    strcasestr(spec.point.text, "0x"));
		} else if (!spec.unattached && spec.kind == SECTION_TRACEPOINT) {
			assert_true(strchr(spec.name, ':') && !strchr(spec.name, '/'));
		}
		section_spec__exit(&spec);
		made_probe__exit(&made);
		buf__exit(&text);
	}
	assert_in_range(refused, ROUNDS / 10, ROUNDS - ROUNDS / 10);
}

UNIT_TEST(names_that_look_like_another_kind)
{
	static const struct {
		const char *section;
		int kind; /* -1 for none */
	} cases[] = {
		{ "sock:inet_sock_set_state", SECTION_TRACEPOINT },
		{ "xdp:*", SECTION_TRACEPOINT },
		{ "kprobe=f", SECTION_KPROBE },
		{ "tp/xdp/xdp_exception", SECTION_TRACEPOINT },
		{ "kprobe.multi/f*", SECTION_KPROBE_MULTI },
		{ "raw_tp.w/f", SECTION_FOREIGN },
		{ "cgroup/skb", SECTION_FOREIGN },
		{ "socket1", SECTION_FOREIGN },
		{ "syscalls/sys_enter_read", -1 },
		{ "tcp_sendmsg", -1 },
		{ "netif_rx", -1 },
		{ "kprobes/f", -1 },
		{ "uprobe/f", -1 },
		{ "tp/sched", -1 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct section_spec spec;
		struct error err;
		int ret = section_spec__parse(&spec, cases[i].section, "p", NULL, &err);

		if ((ret ? -1 : (int)spec.kind) != cases[i].kind)
			fail_msg("%s is misread", cases[i].section);
		section_spec__exit(&spec);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(events_parse_back),
		cmocka_unit_test(damaged_events_fail_cleanly),
		cmocka_unit_test(both_dialects_and_attach_agree),
		cmocka_unit_test(damaged_sections_fail_cleanly),
		cmocka_unit_test(names_that_look_like_another_kind),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
