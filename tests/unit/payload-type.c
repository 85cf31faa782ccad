// SPDX-License-Identifier: GPL-2.0-only
/* From BTF in memory to a format that libtraceevent takes, and records that match it. */
#include "util/btf/payload-type.h"

#include <event-parse.h>

#include "tests/unit/unit.h"

/* Sizes 1, 2, 4 and 8 are the types 1 to 4 unsigned, and 5 to 8 signed. char is 9. */
#define U32_TYPE  3
#define CHAR_TYPE 9

static struct btf *integers(void)
{
	struct btf *btf = btf__new_empty();

	for (int i = 0; i < 8; i++)
		btf__add_int(btf, "number", 1 << i % 4, i < 4 ? 0 : BTF_INT_SIGNED);
	btf__add_int(btf, "char", 1, BTF_INT_SIGNED);
	return btf;
}

static int wrap(struct btf *btf, int inner, const char *name)
{
	int id = btf__add_struct(btf, "s", btf__resolve_size(btf, inner));

	btf__add_field(btf, name, inner, 0, 0);
	return id;
}

static struct tep_event *parse_format(struct tep_handle *tep, const struct payload_type *type)
{
	struct tep_event *event = NULL;
	struct buf format = {};

	payload_type__format(type, "e", 7, &format);
	if (tep_parse_format(tep, &event, format.data, format.len, "s"))
		fail_msg("libtraceevent refuses %s", format.data);
	buf__exit(&format);
	return event;
}

static void expect_refusal(const struct btf *btf, int id, const char *reason)
{
	struct payload_type type;
	struct error err;

	assert_true(payload_type__init(&type, btf, id, &err) < 0);
	assert_contains(err.message, reason);
	payload_type__exit(&type);
}

UNIT_TEST(limits_are_exact)
{
	struct btf *btf = integers();
	struct payload_type type;
	int id = U32_TYPE, empty;
	struct error err;

	for (int i = 0; i < LAYOUT_DEPTH_MAX; i++)
		id = wrap(btf, id, "a");
	assert_int_equal(payload_type__init(&type, btf, id, &err), 0);
	assert_string_equal(type.layout.fields.items->name, "a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a");
	payload_type__exit(&type);
	expect_refusal(btf, wrap(btf, id, "a"), "nested more than 16 deep");

	id = wrap(btf, U32_TYPE, "a");
	assert_int_equal(payload_type__init(&type, btf,
					    btf__add_array(btf, U32_TYPE, id, LAYOUT_FIELDS_MAX),
					    &err),
			 0);
	payload_type__exit(&type);
	expect_refusal(btf, btf__add_array(btf, U32_TYPE, id, LAYOUT_FIELDS_MAX + 1),
		       "1024 fields");
	empty = btf__add_struct(btf, "empty", 0);
	expect_refusal(btf, btf__add_array(btf, U32_TYPE, empty, UINT32_MAX), "1024 fields");
	expect_refusal(btf, empty, "no members");
	expect_refusal(btf, btf__add_array(btf, U32_TYPE, U32_TYPE, 20000), "fit in a sample");
	expect_refusal(btf, wrap(btf, U32_TYPE, "a\", b"), "damaged");
	id = btf__add_struct(btf, "itself", 4);
	btf__add_field(btf, "", id, 0, 0);
	expect_refusal(btf, id, "nested more than");
	btf__free(btf);
}

UNIT_TEST(names_never_repeat)
{
	struct btf *btf = integers();
	int inner = wrap(btf, U32_TYPE, "b"), id = btf__add_struct(btf, "s", 12);
	struct payload_type type;
	struct error err;

	btf__add_field(btf, "a_b", U32_TYPE, 0, 0);
	btf__add_field(btf, "a", inner, 32, 0);
	btf__add_field(btf, "common_pid", U32_TYPE, 64, 0);
	assert_int_equal(payload_type__init(&type, btf, id, &err), 0);
	assert_string_equal(type.layout.fields.items[1].name, "a_b__1");
	assert_string_equal(type.layout.fields.items[2].name, "common_pid__2");
	assert_ptr_equal(layout__find(&type.layout, "a.b"), type.layout.fields.items);
	payload_type__exit(&type);
	btf__free(btf);
}

/* Bit by bit, unlike the code under test. */
static void add_expected(struct buf *text, const u8 *data, u32 offset, u32 bits, bool is_signed)
{
	u64 value = 0;

	for (u32 i = 0; i < 64; i++) {
		u32 bit = offset + min(i, bits - 1);

		if (i < bits || is_signed)
			value |= (u64)(data[bit / 8] >> bit % 8 & 1) << i;
	}
	buf__printf(text, is_signed ? "%" PRId64 : "%" PRIu64, value);
}

UNIT_TEST(packed_numbers_print_as_they_were_sent)
{
	unsigned short seed[3] = { 1, 2, 3 };

	for (int round = 0; round < 300; round++) {
		struct btf *btf = integers();
		struct tep_handle *tep = tep_alloc();
		u8 data[128], record[512];
		int id = btf__add_struct(btf, "s", sizeof(data));
		struct tep_record sample = { .data = record };
		struct payload_type type;
		struct buf wanted = {};
		struct trace_seq got;
		struct error err;

		for (size_t i = 0; i < sizeof(data); i++)
			data[i] = pick(seed, 256);
		for (u32 i = 0, offset = 0; i < 12; i++) {
			u32 kind = pick(seed, 8), size = 8 << kind % 4;
			u32 bits = pick(seed, 2) ? 1 + pick(seed, size) : 0;
			const char name[] = { 'a' + i, '\0' };

			offset = bits ? offset : round_up(offset, 8);
			btf__add_field(btf, name, 1 + kind, offset, bits);
			buf__printf(&wanted, "%s%s=", i ? " " : "", name);
			add_expected(&wanted, data, offset, bits ?: size, kind >= 4);
			offset += bits ?: size;
		}
		assert_int_equal(payload_type__init(&type, btf, id, &err), 0);
		parse_format(tep, &type);
		sample.size = payload_type__convert(&type, 7, 1, data, sizeof(data), record);
		trace_seq_init(&got);
		tep_print_event(tep, &got, &sample, "%s", TEP_PRINT_INFO);
		trace_seq_terminate(&got);
		assert_string_equal(got.buffer, wanted.data);
		trace_seq_destroy(&got);
		buf__exit(&wanted);
		payload_type__exit(&type);
		tep_free(tep);
		btf__free(btf);
	}
}

static struct btf *rich_type(int *id)
{
	struct btf *btf = integers();
	int colour = btf__add_enum(btf, "colour", 4), list, tail;

	btf__add_enum_value(btf, "RED", -1);
	list = btf__add_array(btf, U32_TYPE, wrap(btf, btf__add_ptr(btf, 0), "p"), 2);
	tail = btf__add_array(btf, U32_TYPE, btf__add_typedef(btf, "t", CHAR_TYPE), 0);
	*id = btf__add_struct(btf, "s", 24);
	btf__add_field(btf, "n", U32_TYPE, 0, 5);
	btf__add_field(btf, "colour", colour, 32, 0);
	btf__add_field(btf, "list", list, 64, 0);
	btf__add_field(btf, "text", tail, 192, 0);
	btf__add_decl_tag(btf, TAG_COUNTED_BY "n", *id, 3);
	return btf;
}

/* The buffers have exactly the promised sizes, for ASan. */
static void convert_noise(const struct payload_type *type, u32 size)
{
	const u32 room = type->fixed_size + size + 1;
	u8 *data = calloc(1, max(size, type->layout.size) ?: 1), *record = malloc(room);

	memset(data, 0x1f, size);
	assert_in_range(payload_type__convert(type, 7, 1, data, size, record), 8, room);
	free(data);
	free(record);
}

UNIT_TEST(damaged_btf_is_refused_or_gives_a_sound_format)
{
	unsigned short seed[3] = { 4, 5, 6 };
	int id, taken = 0, refused = 0;
	struct btf *whole = rich_type(&id);
	u32 size;
	const void *raw = btf__raw_data(whole, &size);
	u8 copy[size];

	for (int round = 0; round < 5000; round++) {
		struct payload_type type;
		struct tep_handle *tep;
		struct error err;
		struct btf *btf;

		memcpy(copy, raw, size);
		for (int i = 0; i < 2; i++)
			copy[sizeof(struct btf_header) +
			     pick(seed, size - sizeof(struct btf_header))] =
				pick(seed, 2) ? pick(seed, 20) : pick(seed, 256);
		btf = btf__new(copy, size);
		if (!btf)
			continue;
		if (payload_type__init(&type, btf, id, &err)) {
			refused++;
		} else {
			taken++;
			tep = tep_alloc();
			parse_format(tep, &type);
			tep_free(tep);
			convert_noise(&type, pick(seed, 64));
		}
		payload_type__exit(&type);
		btf__free(btf);
	}
	assert_true(taken > 100 && refused > 100);
	btf__free(whole);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(limits_are_exact),
		cmocka_unit_test(names_never_repeat),
		cmocka_unit_test(packed_numbers_print_as_they_were_sent),
		cmocka_unit_test(damaged_btf_is_refused_or_gives_a_sound_format),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
