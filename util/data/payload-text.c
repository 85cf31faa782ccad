// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/payload-text.h"

#include <ctype.h>

#include "util/base/put.h"
#include "util/base/text.h"

/* Larger than anything that a 16-bit offset plus a 16-bit count of words can reach. */
#define PADDED_SIZE MiB
#define MAX_WIDTH   64

/* Prints literal text, and then one field unless @field is NULL. */
struct print_step {
	const char *text;
	size_t text_len;
	const struct tep_format_field *field;
	char conversion;
	char fill;
	u8 width;
	u8 size; /* the argument's size in bytes, from the length modifier */
};

struct print_plan {
	const struct tep_event *format;
	VEC(struct print_step) steps; /* empty if libtraceevent must print this format */
};

static const struct tep_format_field *plain_field(struct tep_event *format,
						  const struct tep_print_arg *arg)
{
	/* System call formats cast each argument to unsigned long, which changes nothing. */
	if (arg->type == TEP_PRINT_TYPE && strcmp(arg->typecast.type, "unsigned long") == 0)
		arg = arg->typecast.item;
	if (arg->type == TEP_PRINT_FIELD)
		return tep_find_field(format, arg->field.name);
	return arg->type == TEP_PRINT_STRING ? tep_find_field(format, arg->string.string) : NULL;
}

/* Parses the conversion at @p, after a %. Returns its end, or NULL if it is unsupported. */
static const char *plan_conversion(struct print_step *step, const char *p)
{
	static const struct {
		const char *prefix;
		u8 size;
	} lengths[] = { { "hh", 1 }, { "h", 2 }, { "ll", 8 }, { "l", 8 },
			{ "L", 8 },  { "z", 8 }, { "", 4 } };
	const char *start = p;
	size_t i = 0;

	step->fill = *p == '0' ? '0' : ' ';
	for (; isdigit((unsigned char)*p) && step->width <= MAX_WIDTH / 10; p++)
		step->width = 10 * step->width + (*p - '0');
	while (!text__after(p, lengths[i].prefix))
		i++;
	p += strlen(lengths[i].prefix);
	step->size = lengths[i].size;
	step->conversion = *p;
	if (*p == 's')
		return p == start && field__is_string(step->field) ? p + 1 : NULL;
	return *p && strchr("diux", *p) && field__is_number(step->field) ? p + 1 : NULL;
}

static bool make_plan(struct print_plan *plan, struct tep_event *format)
{
	const struct tep_print_arg *arg = format->print_fmt.args;
	const char *p = format->print_fmt.format;

	if (!p || (format->flags & (TEP_EVENT_FL_FAILED | TEP_EVENT_FL_ISFTRACE)) ||
	    tep_get_long_size(format->tep) != 8)
		return false;
	while (p && *p) {
		struct print_step *step = vec__push(&plan->steps);

		if (!step)
			return false;
		step->text = p;
		step->text_len = strcspn(p, "%\\");
		p += step->text_len;
		if (p[0] == '\\' && p[1] == '"') {
			/* The quote is a step of its own. */
			if (vec__append(&plan->steps,
					((struct print_step){ .text = p + 1, .text_len = 1 })))
				return false;
			p += 2;
		} else if (*p) {
			step->field = *p == '%' && arg ? plain_field(format, arg) : NULL;
			if (!step->field)
				return false;
			p = plan_conversion(step, p + 1);
			arg = arg->next;
		}
	}
	return p;
}

static const struct print_plan *find_plan(struct payload_text *text, struct tep_event *format)
{
	struct print_plan *plan;
	bool added;

	if (text->recent && text->recent->format == format)
		return text->recent;
	plan = hash_map__findnew(&text->plans, &format, sizeof(format), sizeof(*plan), &added);
	if (added) {
		plan->format = format;
		if (!make_plan(plan, format))
			vec__exit(&plan->steps);
	}
	text->recent = plan;
	return plan;
}

static void add_field(const struct print_step *step, const struct field_bytes *bytes,
		      struct buf *out)
{
	bool is_signed = step->conversion == 'd' || step->conversion == 'i';
	u64 value;

	if (step->conversion == 's') {
		buf__add(out, bytes->data, field_bytes__strlen(bytes));
		return;
	}
	/* Unlike libtraceevent, and like the kernel, show a short of -7 under %d as -7. */
	value = payload__number(bytes->data, bytes->len,
				is_signed && bytes->len < sizeof(int) &&
					(step->field->flags & TEP_FIELD_IS_SIGNED));
	value = extend_bits(value, 8 * step->size, is_signed);
	if (is_signed)
		put__signed(out, value, step->width, step->fill);
	else if (step->conversion == 'u')
		put__unsigned(out, value, step->width, step->fill);
	else
		put__hex(out, value, step->width, step->fill);
}

static bool follow_plan(const struct print_plan *plan, const struct sample *sample, struct buf *out)
{
	vec__for_each(step, &plan->steps) {
		struct field_bytes bytes;

		buf__add(out, step->text, step->text_len);
		if (!step->field)
			continue;
		if (!payload__field(sample, step->field, &bytes))
			return false;
		add_field(step, &bytes, out);
	}
	return true;
}

/* libtraceevent does not check bounds, so it gets a copy of the data that is padded with zeroes. */
static bool ask_library(struct payload_text *text, const struct sample *sample, struct buf *out)
{
	struct tep_event *format = sample->event->format;
	struct tep_record record = { .size = sample->raw_size, .cpu = sample->cpu };
	u16 id = format->id;

	if (!payload__is_printable(sample) || sample->raw_size < sizeof(id))
		return false;
	if (!text->padded) {
		text->padded = calloc(1, PADDED_SIZE);
		if (!text->padded) {
			out->failed = true;
			return true;
		}
		trace_seq_init(&text->seq);
	}
	record.data = memcpy(text->padded, sample->raw, sample->raw_size);
	/* libtraceevent picks the format by the common_type field. */
	memcpy(record.data, &id, sizeof(id));
	trace_seq_reset(&text->seq);
	tep_print_event(format->tep, &text->seq, &record, "%s", TEP_PRINT_INFO);
	memset(text->padded, 0, sample->raw_size);
	trace_seq_terminate(&text->seq);
	if (text->seq.state == TRACE_SEQ__GOOD)
		put__text(out, text->seq.buffer);
	else
		out->failed = true;
	return true;
}

bool payload_text__add(struct payload_text *text, const struct sample *sample, struct buf *out)
{
	const struct print_plan *plan = find_plan(text, sample->event->format);

	return plan && plan->steps.nr ? follow_plan(plan, sample, out) :
					ask_library(text, sample, out);
}

void payload_text__exit(struct payload_text *text)
{
	hash_map__for_each(struct print_plan, plan, &text->plans)
		vec__exit(&plan->steps);
	hash_map__exit(&text->plans);
	if (text->padded)
		trace_seq_destroy(&text->seq);
	free(text->padded);
}
