// SPDX-License-Identifier: GPL-2.0-only
/* The struct that is sent to each map of tests/bpf/sent-types.bpf.c. */
#include "util/infer/sent-type.h"

#include <bpf/libbpf.h>

#include "tests/unit/unit.h"
#include "util/base/file.h"
#include "util/btf/payload-type.h"
#include "util/infer/candidates.h"

#define ROUNDS 3000

static const struct {
	const char *map, *wanted; /* a name, or a part of the reason why there is none */
	bool found, needs_dwarf;
} cases[] = {
	{ "local", "struct event", true, true },
	{ "varied", "varied_t", true, true },
	{ "heap_and_local", "struct event", true, true },
	{ "member", "struct pair", true, false },
	{ "first_member", "struct header", true, false },
	{ "tail", "struct event", true, false },
	{ "global", "struct pair", true, false },
	{ "reserved", "struct event", true, true },
	{ "either", "struct pair", true, true },
	{ "called_first", "struct event", true, true },
	{ "called_second", "struct pair", true, true },
	{ "callback", "struct pair", true, true },
	{ "spilled", "struct other", true, true },
	{ "two_programs", "can be struct event or struct other", false, false },
	{ "two_branches", "can be struct", false, false },
	{ "two_casts", "can be struct pair or struct event", false, false },
	{ "struct_and_number", "is no struct", false, false },
	{ "place_reused", "no struct", false, false },
	{ "part", "is no struct", false, false },
	{ "several", "is no struct", false, false },
	{ "moving", "cannot be followed", false, false },
	{ "unused", "no program is seen to send", false, false },
};

static void read_object(struct buf *image)
{
	assert_int_equal(file__read(image, "%s/tests/bpf/sent-types.o", getenv("BUILD") ?: "build"),
			 0);
	libbpf_set_print(NULL);
}

UNIT_TEST(one_struct_is_found_and_nothing_is_guessed)
{
	struct buf image = {};

	read_object(&image);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct sent_type type;
		struct error err;
		const bool found = !sent_type__find(&type, &image, cases[i].map, &err);
		const char *got = found ? type.name.data : err.message;

		if (found != cases[i].found || !strstr(got, cases[i].wanted))
			fail_msg("%s: %s", cases[i].map, got);
		sent_type__exit(&type);
	}
	buf__exit(&image);
}

/* Clang turns a small struct into an integer, and can then forget where it is. */
UNIT_TEST(a_variable_without_a_place_is_not_taken_for_another)
{
	struct btf *btf = btf__new_empty();
	const u32 key = btf__add_struct(btf, "key", 4), large = btf__add_struct(btf, "large", 8);
	const u32 small = btf__add_struct(btf, "small", 4);
	candidates_t candidates = {};
	struct error err;
	u32 id = 0;

	candidates__add(&candidates, btf, (struct candidate){ CANDIDATE_UNPLACED, large, 0 });
	assert_int_equal(candidates__choose(&candidates, btf, 8, &id, &err), -ENOENT);
	candidates__add_within(&candidates, btf, key, 0);
	assert_int_equal(candidates__choose(&candidates, btf, 4, &id, &err), 0);
	assert_int_equal(id, key);
	candidates__add(&candidates, btf, (struct candidate){ CANDIDATE_UNPLACED, small, 0 });
	assert_int_equal(candidates__choose(&candidates, btf, 4, &id, &err), -ENOTUNIQ);
	vec__exit(&candidates);
	btf__free(btf);
}

UNIT_TEST(btf_alone_knows_globals_and_the_values_of_maps)
{
	struct buf image = {};

	read_object(&image);
	for (char *name; (name = memmem(image.data, image.len, ".debug_", 7));)
		name[1] = 'x';
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct sent_type type;
		struct error err;
		const bool found = !sent_type__find(&type, &image, cases[i].map, &err);

		if (found != (cases[i].found && !cases[i].needs_dwarf))
			fail_msg("%s: %s", cases[i].map, found ? type.name.data : err.message);
		if (found)
			assert_string_equal(type.name.data, cases[i].wanted);
		else if (cases[i].needs_dwarf)
			assert_contains(err.hint, "do not strip");
		sent_type__exit(&type);
	}
	buf__exit(&image);
}

UNIT_TEST(a_struct_from_dwarf_has_all_its_fields)
{
	struct buf image = {}, fields = {};
	struct payload_type payload;
	struct sent_type type;
	const char *name;
	struct error err;
	u64 value;

	read_object(&image);
	assert_int_equal(sent_type__find(&type, &image, "varied", &err), 0);
	assert_int_equal(payload_type__init(&payload, type.btf, type.id, &err), 0);
	vec__for_each(field, &payload.layout.fields)
		buf__printf(&fields, "%s %c%c %ux%u at %" PRIu64 "\n", field->name,
			    field->is_signed ? 's' : 'u', "ibepcsx"[field->kind], field -> count,
			    field -> bits ?: 8 * field -> size, field -> bit_offset);
	assert_string_equal(fields.data, "small si 1x16 at 0\n"
					 "flag ub 1x8 at 16\n"
					 "side se 1x32 at 32\n"
					 "low ui 1x3 at 64\n"
					 "high si 1x7 at 67\n"
					 "pointer up 1x64 at 128\n"
					 "whole si 1x32 at 192\n"
					 "first ui 1x8 at 192\n"
					 "grid_0 si 3x16 at 224\n"
					 "grid_1 si 3x16 at 272\n"
					 "count si 1x32 at 320\n"
					 "data ux 8x8 at 352\n");
	assert_ptr_equal(payload.places.items[payload.places.nr - 1].counter,
			 layout__find(&payload.layout, "count"));
	assert_true(layout__enumerator(&payload.layout, layout__find(&payload.layout, "side"), 0,
				       &name, &value));
	assert_string_equal(name, "LEFT");
	assert_int_equal(value, -1);
	payload_type__exit(&payload);
	sent_type__exit(&type);
	buf__exit(&fields);
	buf__exit(&image);
}

UNIT_TEST(damage_gives_a_type_or_an_error)
{
	unsigned short seed[3] = { 1, 4, 5 };
	struct buf image = {}, damaged = {};
	int found = 0;

	read_object(&image);
	for (int round = 0; round < ROUNDS; round++) {
		struct sent_type type;
		struct error err = {};

		buf__truncate(&damaged, 0);
		buf__add(&damaged, image.data, image.len);
		for (int i = 0; i < 12; i++)
			damaged.data[pick(seed, damaged.len)] = pick(seed, 256);
		if (sent_type__find(&type, &damaged, cases[round % ARRAY_SIZE(cases)].map, &err))
			assert_true(*err.message && !type.id);
		else
			found += btf__resolve_size(type.btf, type.id) >= 0;
		sent_type__exit(&type);
	}
	assert_in_range(found, 1, ROUNDS - 1);
	buf__exit(&damaged);
	buf__exit(&image);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_struct_is_found_and_nothing_is_guessed),
		cmocka_unit_test(a_variable_without_a_place_is_not_taken_for_another),
		cmocka_unit_test(btf_alone_knows_globals_and_the_values_of_maps),
		cmocka_unit_test(a_struct_from_dwarf_has_all_its_fields),
		cmocka_unit_test(damage_gives_a_type_or_an_error),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
