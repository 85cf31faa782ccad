// SPDX-License-Identifier: GPL-2.0-only
#include "tests/unit/unit.h"

#include <stdio.h>

#include "util/base/buf.h"
#include "util/spec/probe-point.h"

#define ROUNDS 20000

#define one_of(seed, ...)                                         \
	({                                                        \
		static const char *const all[] = { __VA_ARGS__ }; \
		all[pick(seed, ARRAY_SIZE(all))];                 \
	})

static void assert_same_text(const char *got, const char *wanted)
{
	assert_string_equal(got ?: "(none)", wanted ?: "(none)");
}

static void make_place(unsigned short seed[3], struct perf_probe_point *point, struct buf *text)
{
	unsigned int form = pick(seed, 8), suffix = pick(seed, 4);
	const char *file = one_of(seed, "a.c", "fs/open.c", "../c++/x-y.cc", "*.rs", "0x.h");

	if (form == 0) {
		*point = (struct perf_probe_point){ .file = file, .line = 1 + pick(seed, 9999) };
		buf__printf(text, "%s:%u", file, point->line);
		return;
	}
	if (form == 1) {
		point->offset = (u64)pick(seed, 1 << 30) << pick(seed, 34);
		buf__printf(text, "0x%" PRIx64, point->offset);
		suffix &= 1;
	} else {
		point->function = one_of(
			seed, "f", "_do_2", "vfs_*", "tcp_v[46]_rcv", "a::b<int, c<d> >::e",
			"f(char const*, int)", "x::operator+", "operator<<", "x::operator%",
			"x::operator()", "my_operator", "operator new[]", "f@@V2", "f@GLIBC_2.2.5",
			"label[abi:cxx11](int)", "a/yaml%2ev3.(*T).Get", "type:.eq.[2]interface {}",
			"main.F[go.shape.struct { a int; b bool }]",
			"unsigned long ns::f<int>(int)", "A::get() const &",
			"f(int) [clone .isra.0]", "non-virtual thunk to A::f()",
			"A::operator unsigned long", "std::operator+<char, A<char> >",
			"main::{lambda(int)#1}::operator()(int) const", "f<((1)>(2))>",
			"<fn() -> T as a::B + Send>::call", "drop_in_place<[u8; 4]>");
		point->file = form == 2 && !strchr(point->function, '@') ? file : NULL;
		buf__printf(text, "%s%s%s", point->function, point->file ? "@" : "",
			    point->file ?: "");
	}
	point->retprobe = suffix == 1;
	if (suffix == 1)
		buf__printf(text, "%%return");
	if (suffix == 2)
		buf__printf(text, pick(seed, 2) ? "+%" PRIu64 : "+0x%" PRIx64,
			    point->offset = pick(seed, 5000));
	if (suffix == 3)
		buf__printf(text, ":%u", point->line = pick(seed, 100));
}

static void make_steps(unsigned short seed[3], struct perf_probe_arg *arg, struct buf *text)
{
	arg->nr_steps = pick(seed, PROBE_ARG_STEPS_MAX + 1);
	for (struct probe_arg_step *step = arg->steps; step < arg->steps + arg->nr_steps; step++) {
		if (pick(seed, 3)) {
			step->member = one_of(seed, "m", "f_mode", "_9", "user");
			step->arrow = pick(seed, 2);
			buf__printf(text, "%s%s", step->arrow ? "->" : ".", step->member);
		} else {
			step->index = (int)pick(seed, 200) - 20;
			buf__printf(text, "[%d]", step->index);
		}
	}
}

static void make_arg(unsigned short seed[3], bool retprobe, struct perf_probe_arg *arg,
		     struct buf *text)
{
	unsigned int type = pick(seed, 3), user = pick(seed, 4);

	*arg = (struct perf_probe_arg){ .name = one_of(seed, NULL, "n", "_name2"),
					.user = user > 1 };
	buf__printf(text, "%s%s%s", one_of(seed, " ", "  ", "\t"), arg->name ?: "",
		    arg->name ? "=" : "");
	if (pick(seed, 4) == 0) {
		arg->kind = PROBE_ARG_REGISTER;
		buf__printf(text, "%%%s", arg->var = one_of(seed, "di", "x0"));
	} else {
		arg->kind = retprobe ? PROBE_ARG_RETVAL : PROBE_ARG_VARIABLE;
		arg->var = retprobe ? "retval" :
				      one_of(seed, "v", "string", "retval", "u8", "constant");
		buf__printf(text, "%s%s", retprobe ? "$" : "", arg->var);
		make_steps(seed, arg, text);
	}
	buf__printf(text, "%s", user == 2 ? "@user" : "");
	if (type == 1) {
		arg->type = (struct probe_arg_type){ .format = "usx"[pick(seed, 3)],
						     .size = 1 << pick(seed, 4) };
		buf__printf(text, ":%c%d", arg->type.format, 8 * arg->type.size);
	} else if (type == 2) {
		arg->type.format = PROBE_FORMAT_STRING;
		buf__printf(text, ":string");
	}
	buf__printf(text, "%s", user == 3 ? "@user" : "");
}

static void assert_same_arg(const struct perf_probe_arg *got, const struct perf_probe_arg *wanted)
{
	assert_same_text(got->name, wanted->name);
	assert_same_text(got->var, wanted->var);
	assert_int_equal(got->kind, wanted->kind);
	assert_int_equal(got->user, wanted->user);
	assert_memory_equal(&got->type, &wanted->type, sizeof(got->type));
	assert_int_equal(got->nr_steps, wanted->nr_steps);
	for (u32 i = 0; i < got->nr_steps; i++) {
		assert_same_text(got->steps[i].member, wanted->steps[i].member);
		assert_int_equal(got->steps[i].arrow, wanted->steps[i].arrow);
		assert_int_equal(got->steps[i].index, wanted->steps[i].index);
	}
}

UNIT_TEST(what_is_written_is_read_back)
{
	unsigned short seed[3] = { 1, 2, 3 };

	for (int round = 0; round < ROUNDS; round++) {
		struct perf_probe_point wanted = {}, got = {};
		struct perf_probe_arg args[4];
		size_t nr = pick(seed, ARRAY_SIZE(args) + 1);
		struct buf text = {};
		struct error err;

		make_place(seed, &wanted, &text);
		for (size_t i = 0; i < nr; i++)
			make_arg(seed, wanted.retprobe, &args[i], &text);
		if (perf_probe_point__parse(&got, text.data, &err))
			fail_msg("%s: %s", text.data, err.message);
		assert_same_text(got.function, wanted.function);
		assert_same_text(got.file, wanted.file);
		assert_int_equal(got.line, wanted.line);
		assert_int_equal(got.offset, wanted.offset);
		assert_int_equal(got.retprobe, wanted.retprobe);
		assert_int_equal(got.args.nr, nr);
		for (size_t i = 0; i < nr; i++)
			assert_same_arg(&got.args.items[i], &args[i]);
		perf_probe_point__exit(&got);
		buf__exit(&text);
	}
}

UNIT_TEST(any_text_is_a_sound_point_or_has_a_message)
{
	unsigned short seed[3] = { 4, 5, 6 };
	int accepted = 0;

	for (int round = 0; round < 5 * ROUNDS; round++) {
		struct perf_probe_point point = {};
		struct error err = {};
		struct buf text = {};

		for (int n = pick(seed, 9); n--;)
			buf__printf(&text, "%s",
				    one_of(seed, "f", "a.c", "0x", "7", "99999999999999999999", "@",
					   "+", ":", "::", "%", "%return", " ", "=", "$", "$vars",
					   "$retval", "->", ".", "[", "]", "(", ")", "<", "\\",
					   "operator", "@user", ":u8", "-", "\xff"));
		if (perf_probe_point__parse(&point, buf__text(&text), &err)) {
			assert_true(err.code && *err.message);
		} else {
			accepted++;
			assert_true(!point.function || *point.function);
			assert_true(point.function || !point.file || point.line);
			assert_true(!!point.line + (point.function && point.offset) +
					    point.retprobe <=
				    1);
			vec__for_each(arg, &point.args)
				assert_contains(buf__text(&text), arg->text);
		}
		perf_probe_point__exit(&point);
		buf__exit(&text);
	}
	assert_in_range(accepted, ROUNDS / 10, 4 * ROUNDS);
}

UNIT_TEST(mistakes_are_named)
{
	static const char *const cases[][2] = {
		{ "", "cannot read the probe point" },
		{ "f+", "cannot read the probe point" },
		{ "f%ret", "cannot read the probe point" },
		{ "0xg", "cannot read the probe point" },
		{ "f+4%return", "takes no offset" },
		{ "f:4%return", "takes no line" },
		{ "a.c:0", "count from 1" },
		{ "f a:u7", "unknown type \"u7\"" },
		{ "f a[i]", "an index must be a number" },
		{ "f a -> b", "with no spaces" },
		{ "f %di->x", "a register has no members" },
		{ "f n=$params", "stands for several values" },
		{ "f $stack", "there is no $stack" },
		{ "f 1a=b", "cannot be the name of a field" },
		{ "f a.a.a.a.a.a.a.a.a.a", "more than 8 members" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct perf_probe_point point = {};
		struct error err = {};

		assert_true(perf_probe_point__parse(&point, cases[i][0], &err) < 0);
		if (!strstr(err.hint, cases[i][1]))
			assert_contains(err.message, cases[i][1]);
		perf_probe_point__exit(&point);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_is_written_is_read_back),
		cmocka_unit_test(any_text_is_a_sound_point_or_has_a_message),
		cmocka_unit_test(mistakes_are_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
