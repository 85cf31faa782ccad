// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/payload-text.h"
#include "tests/unit/unit.h"
#include "util/base/text.h"

#define RAW_SIZE 48

static const char fields[] =
	"name: event\nID: 7\nformat:\n"
	"\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n\n"
	"\tfield:u8 a;\toffset:8;\tsize:1;\tsigned:0;\n"
	"\tfield:s16 b;\toffset:10;\tsize:2;\tsigned:1;\n"
	"\tfield:int c;\toffset:12;\tsize:4;\tsigned:1;\n"
	"\tfield:u64 d;\toffset:16;\tsize:8;\tsigned:0;\n"
	"\tfield:char e[8];\toffset:24;\tsize:8;\tsigned:1;\n"
	"\tfield:__data_loc char[] f;\toffset:32;\tsize:4;\tsigned:1;\n\n";

struct fixture {
	struct tep_handle *tep;
	struct data_event event;
	struct sample sample;
	struct payload_text text;
	struct buf out;
	u8 raw[RAW_SIZE];
};

static void set_up(struct fixture *f, const char *print_fmt)
{
	char *format = text__printf("%sprint fmt: %s\n", fields, print_fmt);

	*f = (struct fixture){ .tep = tep_alloc(), .raw = { 7, [32] = 40, [34] = 8 } };
	tep_set_long_size(f->tep, 8);
	tep_parse_format(f->tep, &f->event.format, format, strlen(format), "test");
	assert_non_null(f->event.format);
	f->sample = (struct sample){ .event = &f->event, .raw = f->raw, .raw_size = RAW_SIZE };
	free(format);
}

static const char *print(struct fixture *f)
{
	buf__truncate(&f->out, 0);
	return payload_text__add(&f->text, &f->sample, &f->out) ? buf__text(&f->out) : "refused";
}

static void tear_down(struct fixture *f)
{
	payload_text__exit(&f->text);
	buf__exit(&f->out);
	tep_free(f->tep);
}

UNIT_TEST(plain_formats_give_libtraceevents_text)
{
	static const char *const formats[] = {
		"\"a=%u b=%hd c=%d d=%llu\", REC->a, REC->b, REC->c, REC->d",
		"\"(%lx) %hhd %hu %u %Ld %zu.\", REC->d, REC->a, REC->c, REC->c, REC->d, REC->d",
		"\"c: 0x%08lx, d: %03d %12i %5x %ld\", ((unsigned long)(REC->c)), REC->d, REC->c, REC->a, REC->c",
		"\"e=%s f=\\\"%s\\\"\", REC->e, __get_str(f)",
	};
	unsigned short seed[3] = { 1, 2, 3 };

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		struct trace_seq seq;
		struct fixture f;

		set_up(&f, formats[i]);
		trace_seq_init(&seq);
		for (int round = 0; round < 500; round++) {
			struct tep_record record = { .data = f.raw, .size = RAW_SIZE };

			for (int at = 8; at < 24; at++)
				f.raw[at] = round % 3 ? pick(seed, 256) : 255 * pick(seed, 2);
			snprintf((char *)f.raw + 24, 8, "%x", pick(seed, 1 << round % 28));
			snprintf((char *)f.raw + 40, 8, "%x", pick(seed, 1 << round % 27));
			trace_seq_reset(&seq);
			tep_print_event(f.tep, &seq, &record, "%s", TEP_PRINT_INFO);
			trace_seq_terminate(&seq);
			assert_string_equal(print(&f), seq.buffer);
		}
		/* It was not libtraceevent that was compared with itself. */
		assert_null(f.text.padded);
		trace_seq_destroy(&seq);
		tear_down(&f);
	}
}

UNIT_TEST(a_narrow_signed_field_keeps_its_sign)
{
	struct fixture f;

	set_up(&f, "\"%d\", REC->b");
	memcpy(f.raw + 10, &(s16){ -7 }, sizeof(s16));
	assert_string_equal(print(&f), "-7");
	tear_down(&f);
}

UNIT_TEST(data_that_does_not_fit_is_refused)
{
	static const char *const formats[] = { "\"%s\", __get_str(f)", "\"%-3s\", __get_str(f)" };

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		struct fixture f;

		set_up(&f, formats[i]);
		memcpy(f.raw + 40, "12345678", 8);
		assert_string_equal(print(&f), "12345678");
		f.raw[34]++;
		assert_string_equal(print(&f), "refused");
		tear_down(&f);
	}
}

UNIT_TEST(what_would_crash_libtraceevent_is_refused)
{
	struct fixture f;

	set_up(&f, "\"%s %d\", __print_hex(REC->e, REC->c), 10 / REC->a");
	f.raw[8] = 5;
	f.raw[12] = 2;
	assert_string_equal(print(&f), "00 00 2");
	f.raw[8] = 0;
	assert_string_equal(print(&f), "refused");
	f.raw[8] = f.raw[15] = 5;
	assert_string_equal(print(&f), "refused");
	tear_down(&f);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_would_crash_libtraceevent_is_refused),
		cmocka_unit_test(plain_formats_give_libtraceevents_text),
		cmocka_unit_test(a_narrow_signed_field_keeps_its_sign),
		cmocka_unit_test(data_that_does_not_fit_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
