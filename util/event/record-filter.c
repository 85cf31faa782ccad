// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/record-filter.h"

#include <fnmatch.h>
#include <string.h>

#include "util/base/arena.h"
#include "util/base/buf.h"
#include "util/base/text.h"
#include "util/event/trace-format.h"
#include "util/spec/value-form.h"
#include "util/spec/words.h"

#define NESTING_MAX 64
#define COMM_SIZE   16

/* The comparisons are in the order in which the parser tries them: "<=" must precede "<". */
enum operation {
	OP_GLOB,
	OP_NE,
	OP_EQ,
	OP_LE,
	OP_LT,
	OP_GE,
	OP_GT,
	OP_BITS,
	OP_NOT,
	OP_AND,
	OP_OR,
};

static const char *const comparisons[] = { "~", "!=", "==", "<=", "<", ">=", ">", "&" };

static const char no_such_field[] = "there is no such field";

enum operand {
	OPERAND_NUMBER,
	OPERAND_CPU,
	OPERAND_STRING,
	OPERAND_DYNAMIC_STRING,
	OPERAND_COMM,
};

struct node {
	enum operation op;
	const struct node *left, *right;
	enum operand operand;
	u32 offset, size;
	bool is_signed, relative;
	u64 number;
	const char *text;
};

struct record_filter {
	struct arena nodes;
	const struct node *root;
};

struct parser {
	const char *at;
	struct tep_event *event;
	struct arena *arena;
	int depth;
	bool all_globs; /* a pattern that starts with a digit is a glob too */
	struct error *err;
};

static bool take(struct parser *parser, const char *token)
{
	const char *rest = text__after(parser->at + strspn(parser->at, SPACES), token);

	if (rest)
		parser->at = rest;
	return rest;
}

static const struct node *refuse(struct parser *parser, const char *why)
{
	error__set(parser->err, EINVAL, "%s, at \"%s\"", why,
		   parser->at + strspn(parser->at, SPACES));
	return NULL;
}

static const struct node *keep(struct parser *parser, struct node node)
{
	const struct node *copy = arena__copy(parser->arena, &node, sizeof(node));

	if (!copy)
		error__nomem(parser->err);
	return copy;
}

/*
 * Resolves the field @name into @node. Returns NULL on success, or else the reason for failure. An
 * event's own field takes precedence over the kernel's generic comm and cpu.
 */
static const char *find_operand(const struct parser *parser, const char *name, struct node *node)
{
	const struct tep_format_field *field = tep_find_any_field(parser->event, name);

	if (!field && (strcmp(name, "comm") == 0 || strcmp(name, "COMM") == 0)) {
		node->operand = OPERAND_COMM;
		return NULL;
	}
	if (!field) {
		*node = (struct node){ .operand = OPERAND_CPU,
				       .size = sizeof(int),
				       .is_signed = true };
		return strcmp(name, "cpu") == 0 || strcmp(name, "CPU") == 0 ||
				       strcmp(name, "common_cpu") == 0 ?
			       NULL :
			       no_such_field;
	}
	node->offset = field->offset;
	node->size = field->size;
	node->is_signed = field->flags & TEP_FIELD_IS_SIGNED;
	node->relative = strstr(field->type, "__rel_loc");
	if ((field->flags & TEP_FIELD_IS_ARRAY) && strstr(field->type, "char"))
		node->operand = node->relative || (field->flags & TEP_FIELD_IS_DYNAMIC) ?
					OPERAND_DYNAMIC_STRING :
					OPERAND_STRING;
	else if (!field->size || field->size > (int)sizeof(u64) ||
		 (field->flags & TEP_FIELD_IS_DYNAMIC))
		return "the field is neither a number nor a string";
	if (strcmp(name, "common_flags") == 0 || strcmp(name, "common_preempt_count") == 0)
		return "programs cannot read the field";
	return NULL;
}

static const struct node *parse_string(struct parser *parser, struct node node)
{
	const char *start = parser->at + 1, *end = strchr(start, *parser->at);
	bool negated;

	if (!end || node.operand < OPERAND_STRING || node.op > OP_EQ)
		return refuse(parser,
			      end ? "no string can be compared here" : "a quote is missing");
	parser->at = end + 1;
	negated = node.op == OP_GLOB && *start == '!';
	node.text = arena__copy(parser->arena, start + negated, end - start - negated);
	/* The kernel compares a glob literally if it starts with a digit. */
	if (node.op == OP_GLOB && strspn(start + negated, DIGITS) && !parser->all_globs)
		node.op = OP_EQ;
	if (!node.text)
		return refuse(parser, "out of memory");
	if (!negated)
		return keep(parser, node);
	node.left = keep(parser, node);
	return node.left ? keep(parser, (struct node){ .op = OP_NOT, .left = node.left }) : NULL;
}

static const struct node *parse_number(struct parser *parser, struct node node)
{
	s64 error;
	const size_t name_len = value_form__read_error(parser->at, &error);
	char *end;

	errno = 0;
	node.number =
		node.is_signed ? (u64)strtoll(parser->at, &end, 0) : strtoull(parser->at, &end, 0);
	if (name_len) {
		node.number = error;
		end = (char *)parser->at + name_len;
	}
	if (node.operand >= OPERAND_STRING && end == parser->at)
		return refuse(parser, "a string needs quotes");
	if (errno || end == parser->at || strspn(end, WORD_CHARS) ||
	    (*parser->at == '-' && !node.is_signed))
		return refuse(parser, "the value does not fit the field");
	if (node.operand >= OPERAND_STRING || node.op == OP_GLOB)
		return refuse(parser, "no number can be compared here");
	node.number = extend_bits(node.number, 8 * node.size, node.is_signed);
	parser->at = end;
	return keep(parser, node);
}

static const struct node *refuse_field(struct parser *parser)
{
	struct buf names = {};

	refuse(parser, no_such_field);
	parser->err->code = ENOENT;
	for (const struct tep_format_field *field = parser->event->format.fields; field;
	     field = field->next)
		buf__add_item(&names, field->name);
	buf__add_item(&names, "common_pid, comm and cpu");
	error__hint(parser->err, "the fields are %s", buf__text(&names));
	buf__exit(&names);
	return NULL;
}

static const struct node *parse_comparison(struct parser *parser)
{
	struct node node = {};
	const char *why;
	char name[256];
	size_t len;

	take(parser, "");
	len = min(strspn(parser->at, WORD_CHARS), sizeof(name) - 1);
	*(char *)mempcpy(name, parser->at, len) = '\0';
	why = find_operand(parser, name, &node);
	if (why)
		return why == no_such_field ? refuse_field(parser) : refuse(parser, why);
	parser->at += len;
	for (node.op = 0; !take(parser, comparisons[node.op]);) {
		if (++node.op == ARRAY_SIZE(comparisons))
			return refuse(parser, "a comparison is missing");
	}
	take(parser, "");
	return *parser->at == '"' || *parser->at == '\'' ? parse_string(parser, node) :
							   parse_number(parser, node);
}

static const struct node *parse_list(struct parser *parser, enum operation op);

static const struct node *parse_term(struct parser *parser)
{
	const struct node *inner;

	if (++parser->depth > NESTING_MAX)
		return refuse(parser, "it is nested too deeply");
	if (take(parser, "!")) {
		inner = parse_term(parser);
		inner = inner ? keep(parser, (struct node){ .op = OP_NOT, .left = inner }) : NULL;
	} else if (take(parser, "(")) {
		inner = parse_list(parser, OP_OR);
		if (inner && !take(parser, ")"))
			return refuse(parser, "a ) is missing");
	} else {
		inner = parse_comparison(parser);
	}
	parser->depth--;
	return inner;
}

static const struct node *parse_list(struct parser *parser, enum operation op)
{
	const struct node *left = NULL;

	do {
		const struct node *right =
			op == OP_OR ? parse_list(parser, OP_AND) : parse_term(parser);

		left = left && right ?
			       keep(parser,
				    (struct node){ .op = op, .left = left, .right = right }) :
			       right;
	} while (left && take(parser, op == OP_OR ? "||" : "&&"));
	return left;
}

static struct record_filter *parse(const char *text, const char *format, bool all_globs,
				   struct error *err)
{
	struct record_filter *filter = calloc(1, sizeof(*filter));
	struct trace_format fields = {};

	if (!filter) {
		error__nomem(err);
	} else if (!trace_format__parse(&fields, format, err)) {
		struct parser parser = { text, fields.event, &filter->nodes, .all_globs = all_globs,
					 .err = err };

		filter->root = parse_list(&parser, OP_OR);
		if (filter->root && parser.at[strspn(parser.at, SPACES)])
			filter->root = refuse(&parser, "&& or || is missing");
	}
	trace_format__exit(&fields);
	if (filter && filter->root)
		return filter;
	record_filter__delete(filter);
	return NULL;
}

struct record_filter *record_filter__new(const char *text, const char *format, struct error *err)
{
	return parse(text, format, false, err);
}

struct record_filter *record_filter__new_converted(const char *text, const char *format,
						   struct error *err)
{
	return parse(text, format, true, err);
}

int record_filter__check_fields(const char *text, const char *format, struct error *err)
{
	struct error failure = {};

	record_filter__delete(record_filter__new(text, format, &failure));
	if (failure.code != ENOENT)
		return 0;
	*err = failure;
	return error__code(err);
}

size_t record_filter__next_name(const char **text)
{
	for (const char *at = *text; *at; at += !!*at) {
		if (strchr("\"'", *at)) {
			at = strchrnul(at + 1, *at);
		} else if (strchr(WORD_CHARS, *at)) {
			*text = at;
			return strspn(at, WORD_CHARS);
		}
	}
	return 0;
}

static u64 read_number(const struct node *node, const struct filtered_record *record)
{
	u64 value = node->operand == OPERAND_CPU ? record->cpu : 0;

	if (node->operand != OPERAND_CPU && node->offset + node->size <= record->size)
		memcpy(&value, record->data + node->offset, node->size);
	return extend_bits(value, 8 * node->size, node->is_signed);
}

static bool match_string(const struct node *node, const struct filtered_record *record)
{
	size_t offset = node->offset, size = node->size ?: record->size;
	const char *text;

	if (node->operand == OPERAND_DYNAMIC_STRING) {
		u32 loc = 0;

		if (offset + sizeof(loc) <= record->size)
			memcpy(&loc, record->data + offset, sizeof(loc));
		offset = (loc & 0xffff) + (node->relative ? node->offset + node->size : 0);
		size = loc >> 16;
	}
	offset = min(offset, record->size);
	text = node->operand == OPERAND_COMM ? strndupa(record->comm, COMM_SIZE) :
					       strndupa((const char *)record->data + offset,
							min(size, record->size - offset));
	if (node->op == OP_GLOB)
		return fnmatch(node->text, text, 0) == 0;
	return (strcmp(node->text, text) == 0) == (node->op == OP_EQ);
}

static bool match(const struct node *node, const struct filtered_record *record)
{
	u64 value;
	int order;

	if (node->op == OP_NOT)
		return !match(node->left, record);
	if (node->op == OP_AND)
		return match(node->left, record) && match(node->right, record);
	if (node->op == OP_OR)
		return match(node->left, record) || match(node->right, record);
	if (node->operand >= OPERAND_STRING)
		return match_string(node, record);
	value = read_number(node, record);
	order = node->is_signed ? COMPARE((s64)value, (s64)node->number) :
				  COMPARE(value, node->number);
	switch (node->op) {
	case OP_NE:
		return order != 0;
	case OP_EQ:
		return order == 0;
	case OP_LE:
		return order <= 0;
	case OP_LT:
		return order < 0;
	case OP_GE:
		return order >= 0;
	case OP_GT:
		return order > 0;
	default:
		return value & node->number;
	}
}

bool record_filter__match(const struct record_filter *filter, const struct filtered_record *record)
{
	return match(filter->root, record);
}

void record_filter__delete(struct record_filter *filter)
{
	if (filter)
		arena__exit(&filter->nodes);
	free(filter);
}
