// SPDX-License-Identifier: GPL-2.0-only
#include "util/fetch/usdt-operand.h"

#include <ctype.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/base/text.h"
#include "util/fetch/abi.h"
#include "util/spec/words.h"

#define X86_IP	 16
#define ARM64_SP 31
#define WORD_MAX 1024

#define UNKNOWN_FORM "has a form that is not known"

struct named_register {
	s8 number;
	bool narrow, high_byte;
	bool vector;
};

struct parser {
	struct usdt_operand *operand;
	const struct usdt_site *site;
	const char *at, *end;
	char word[WORD_MAX];
	bool negative;	/* the next term is subtracted */
	bool immediate; /* $ or OFFSET has been seen */
	bool low_bits;	/* :lo12: has been seen */
	bool has_symbol;
	bool scale_next; /* the next number is the index's scale factor */
	bool shift_next; /* the next number is the index's shift count */
};

/* Returns whether @name is @prefix, a number up to @last, and optionally one of @suffixes. */
static bool is_numbered(const char *name, const char *prefix, int last, const char *suffixes,
			s8 *number)
{
	const char *digits = text__after(name, prefix);
	char *end;
	long value;

	if (!digits || !isdigit((unsigned char)*digits))
		return false;
	value = strtol(digits, &end, 10);
	*number = value;
	return value <= last && (!*end || (!end[1] && strchr(suffixes, *end)));
}

static bool find_x86_register(const char *name, struct named_register *reg)
{
	static const char *const names[][5] = {
		{ "rax", "eax", "ax", "al", "ah" }, { "rdx", "edx", "dx", "dl", "dh" },
		{ "rcx", "ecx", "cx", "cl", "ch" }, { "rbx", "ebx", "bx", "bl", "bh" },
		{ "rsi", "esi", "si", "sil" },	    { "rdi", "edi", "di", "dil" },
		{ "rbp", "ebp", "bp", "bpl" },	    { "rsp", "esp", "sp", "spl" },
		[X86_IP] = { "rip", "eip" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		for (size_t width = 0; width < ARRAY_SIZE(*names) && names[i][width]; width++) {
			*reg = (struct named_register){ i, width > 0, .high_byte = width == 4 };
			if (strcmp(name, names[i][width]) == 0)
				return true;
		}
	}
	*reg = (struct named_register){ .narrow = text__ends_with(name, "d") };
	if (is_numbered(name, "r", 15, "dwbl", &reg->number))
		return reg->number >= 8;
	reg->vector = strcmp(name, "st") == 0 ||
		      is_numbered(name + !!strchr("xyz", *name), "mm", 31, "", &reg->number);
	return reg->vector;
}

static bool find_arm64_register(const char *name, struct named_register *reg)
{
	*reg = (struct named_register){ .narrow = *name == 'w' };
	if (strcmp(name, "sp") == 0 || strcmp(name, "wsp") == 0)
		reg->number = ARM64_SP;
	else if (strcmp(name, "xzr") == 0 || strcmp(name, "wzr") == 0)
		reg->number = USDT_NO_REGISTER;
	else if (!is_numbered(name + 1, "", 31, "", &reg->number))
		return false;
	else if (strchr("bhsdqvz", *name))
		reg->vector = true;
	else
		return strchr("xw", *name) && reg->number < ARM64_SP;
	return true;
}

static bool find_register(const struct parser *parser, struct named_register *reg)
{
	return *parser->word &&
	       (parser->site->machine == EM_AARCH64 ? find_arm64_register(parser->word, reg) :
						      find_x86_register(parser->word, reg));
}

static void read_word(struct parser *parser)
{
	size_t len = 0;

	for (; parser->at < parser->end && len < WORD_MAX - 1; parser->at++) {
		if (!strchr(WORD_CHARS ".$", *parser->at) && isascii(*parser->at))
			break;
		parser->word[len++] = *parser->at;
	}
	parser->word[len] = '\0';
}

static bool take(struct parser *parser, const char *text)
{
	size_t len = strlen(text);
	bool found = (size_t)(parser->end - parser->at) >= len &&
		     strncasecmp(parser->at, text, len) == 0;

	parser->at += found ? len : 0;
	return found;
}

static void add_term(struct parser *parser, u64 value)
{
	parser->operand->offset =
		(u64)parser->operand->offset + (parser->negative ? -value : value);
	parser->negative = false;
}

static const char *add_register(struct parser *parser, struct named_register reg)
{
	struct usdt_operand *operand = parser->operand;

	if (reg.vector)
		return "is in a floating-point register";
	if (operand->index != USDT_NO_REGISTER)
		return UNKNOWN_FORM;
	if (operand->base == USDT_NO_REGISTER && !parser->scale_next &&
	    !text__after(parser->at, "*")) {
		operand->base = reg.number;
		operand->low_bit = reg.high_byte ? 8 : 0;
		return NULL;
	}
	operand->index = reg.number;
	parser->scale_next = false;
	/* A 32-bit program's addresses wrap around. On arm64, sxtw or uxtw sets the sign later. */
	operand->index_is_32 = operand->index_is_signed = reg.narrow;
	return NULL;
}

static const char *add_number(struct parser *parser)
{
	char *end;
	u64 value = strtoull(parser->word, &end, 0);

	if (*end)
		return UNKNOWN_FORM;
	/* In clang's Intel syntax, the scale factor comes before the index register. */
	if (take(parser, "*") || parser->scale_next || parser->shift_next) {
		if (parser->shift_next ? value > 4 : !value || value > 8 || value & (value - 1))
			return UNKNOWN_FORM;
		parser->operand->scale = parser->shift_next ? (int)value : __builtin_ctzll(value);
		parser->scale_next = parser->at[-1] == '*';
		return NULL;
	}
	add_term(parser, value);
	return NULL;
}

static const char *add_symbol(struct parser *parser)
{
	enum usdt_symbol_kind kind = USDT_SYMBOL_ADDRESS;
	const char *why;
	s64 value;

	if (take(parser, "@tpoff") || take(parser, "@ntpoff"))
		kind = USDT_SYMBOL_TPOFF;
	else if (take(parser, "@dtpoff"))
		kind = USDT_SYMBOL_DTPOFF;
	else if (take(parser, "@"))
		return UNKNOWN_FORM;
	why = parser->site->find_symbol(parser->site->arg, parser->word, kind, &value);
	if (!why)
		add_term(parser, value);
	parser->has_symbol = true;
	return why;
}

/* Handles an assembler keyword such as PTR, OFFSET or lsl. Returns false for any other word. */
static bool take_keyword(struct parser *parser)
{
	const char *word = parser->word;

	if (take(parser, " ptr")) {
		parser->operand->memory = true;
	} else if (strcasecmp(word, "offset") == 0 && take(parser, " ")) {
		take(parser, "flat:");
		parser->immediate = true;
	} else if (parser->operand->index != USDT_NO_REGISTER &&
		   parser->site->machine == EM_AARCH64) {
		parser->operand->index_is_signed = *word == 's';
		parser->shift_next = true;
		return strcmp(word, "lsl") == 0 || text__after(word, "sxt") ||
		       text__after(word, "uxt");
	} else {
		return false;
	}
	return true;
}

static const char *parse_word(struct parser *parser, bool bare_registers)
{
	bool percent = take(parser, "%");
	struct named_register reg;
	s64 unused;

	read_word(parser);
	if (!*parser->word)
		return UNKNOWN_FORM;
	if (isdigit((unsigned char)*parser->word))
		return add_number(parser);
	if (take(parser, ":")) {
		parser->operand->memory = parser->operand->thread = true;
		return parser->site->machine == EM_X86_64 && strcmp(parser->word, "fs") == 0 ?
			       NULL :
			       "is in a segment whose base is not known";
	}
	if (!percent && take_keyword(parser))
		return NULL;
	if (!(percent || bare_registers) || !find_register(parser, &reg))
		return percent ? UNKNOWN_FORM : add_symbol(parser);
	/* A bare "si" is a register in Intel syntax, but a variable in AT&T syntax. */
	if (!percent && !parser->operand->memory && parser->site->machine != EM_AARCH64 &&
	    !parser->site->find_symbol(parser->site->arg, parser->word, USDT_SYMBOL_ADDRESS,
				       &unused))
		return add_symbol(parser);
	return add_register(parser, reg);
}

static const char *parse_terms(struct parser *parser)
{
	struct usdt_operand *operand = parser->operand;
	const bool att = memchr(parser->at, '%', parser->end - parser->at) || *parser->at == '$';
	const char *why = parser->at < parser->end ? NULL : UNKNOWN_FORM;

	parser->immediate = take(parser, "$");
	while (!why && parser->at < parser->end) {
		if (take(parser, "(") || take(parser, "["))
			operand->memory = true;
		else if (take(parser, "-"))
			parser->negative = !parser->negative;
		else if (take(parser, ":lo12:"))
			parser->low_bits = true;
		else if (take(parser, "*") || (att && take(parser, ",")))
			parser->scale_next = true;
		else if (strchr(" #+,)]", *parser->at))
			parser->at++;
		else
			why = parse_word(parser, !att);
	}
	if (parser->low_bits)
		operand->offset &= 0xfff;
	if (parser->has_symbol && !parser->immediate)
		operand->memory = true;
	if (parser->site->machine == EM_AARCH64 || operand->base != X86_IP)
		return why;
	/* SYMBOL(%rip) means the symbol's address, so make the offset relative to the site. */
	operand->offset = (u64)operand->offset - parser->site->addr;
	return why ?: parser->has_symbol ? NULL : UNKNOWN_FORM;
}

/* Returns the length of the SIZE@ at the start of @text, or 0. */
static size_t size_length(const char *text)
{
	size_t sign = *text == '-', len = sign + strspn(text + sign, DIGITS);

	if (len == sign)
		return 0;
	len += text[len] == 'f';
	return text[len] == '@' ? len + 1 : 0;
}

/*
 * An operand may contain spaces, so it extends to the next SIZE@. The oldest notes have no sizes,
 * and their operands have no spaces.
 */
static size_t operand_length(const char *text)
{
	const char *space = strchrnul(text, ' ');

	while (size_length(text) && *space && space[1] && !size_length(space + 1))
		space = strchrnul(space + 1, ' ');
	return space - text;
}

static s64 extend(s64 value, u8 size, bool is_signed)
{
	int unused = 64 - 8 * size;
	u64 top = (u64)value << unused;

	return is_signed ? (s64)top >> unused : (s64)(top >> unused);
}

size_t usdt_operand__parse(struct usdt_operand *operand, const char *text,
			   const struct usdt_site *site)
{
	const size_t len = operand_length(text), prefix = size_length(text);
	struct parser parser = { operand, site, .at = text + prefix, .end = text + len };
	unsigned long size = site->machine == EM_386 ? 4 : 8;

	if (prefix)
		size = strtoul(text + (*text == '-'), NULL, 10);
	*operand = (struct usdt_operand){
		.size = sizeof(u64),
		.is_signed = prefix && *text == '-',
		.is_float = prefix && text[prefix - 2] == 'f',
		.base = USDT_NO_REGISTER,
		.index = USDT_NO_REGISTER,
	};
	if (size != 1 && size != 2 && size != 4 && size != 8) {
		operand->unreadable = "does not have 1, 2, 4 or 8 bytes";
		return len;
	}
	operand->size = size;
	operand->unreadable = parse_terms(&parser);
	if (operand->unreadable || operand->memory)
		return len;
	if (usdt_operand__is_constant(operand))
		operand->offset = extend(operand->offset, size, operand->is_signed);
	else if (operand->offset || operand->index != USDT_NO_REGISTER)
		operand->unreadable = UNKNOWN_FORM;
	else if (site->machine == EM_386 && size > 4)
		operand->unreadable = "is in two registers, and names only one";
	return len;
}

bool usdt_operand__is_constant(const struct usdt_operand *operand)
{
	return !operand->unreadable && !operand->memory && operand->base == USDT_NO_REGISTER &&
	       operand->index == USDT_NO_REGISTER;
}

bool usdt_operand__equal(const struct usdt_operand *a, const struct usdt_operand *b)
{
	return !a->unreadable == !b->unreadable && a->size == b->size &&
	       a->is_signed == b->is_signed && a->memory == b->memory && a->thread == b->thread &&
	       a->base == b->base && a->index == b->index && a->scale == b->scale &&
	       a->index_is_32 == b->index_is_32 && a->index_is_signed == b->index_is_signed &&
	       a->low_bit == b->low_bit && a->offset == b->offset;
}

struct probe_fetch usdt_operand__fetch(const struct usdt_operand *operand)
{
	struct probe_fetch fetch = { .base = FETCH_CONSTANT, .value = operand->offset };

	if (operand->unreadable || operand->thread || operand->index != USDT_NO_REGISTER)
		return (struct probe_fetch){ .base = FETCH_MISSING };
	if ((u8)operand->base == host_abi.ip && operand->memory)
		fetch.base = FETCH_ADDRESS;
	else if (operand->base != USDT_NO_REGISTER)
		fetch = (struct probe_fetch){ .base = FETCH_REGISTER,
					      .value = operand->base,
					      .addend = operand->offset };
	if (operand->memory)
		probe_fetch__load(&fetch);
	if (operand->low_bit) {
		fetch.bit_offset = operand->low_bit;
		fetch.bit_size = 8;
	}
	return fetch;
}
