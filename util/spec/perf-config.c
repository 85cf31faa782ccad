// SPDX-License-Identifier: GPL-2.0-only
#include "util/spec/perf-config.h"

#include <ctype.h>

#include "util/base/buf.h"
#include "util/base/text.h"
#include "util/spec/words.h"

#define BLANKS		" \t\r"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct parser {
	const char *at;
	struct buf key, value;
	size_t section_len; /* length of the "SECTION." prefix of @key */
};

static void take_lower(struct parser *parser, size_t len)
{
	while (len--)
		buf__printf(&parser->key, "%c", tolower((unsigned char)*parser->at++));
}

static int parse_section(struct parser *parser, struct error *err)
{
	buf__truncate(&parser->key, 0);
	parser->at++;
	take_lower(parser, strcspn(parser->at, "]\n"));
	if (*parser->at != ']')
		return error__set(err, EINVAL, "a section lacks its ]");
	parser->at++;
	buf__printf(&parser->key, ".");
	parser->section_len = parser->key.len;
	return 0;
}

static int parse_value(struct parser *parser, struct error *err)
{
	const char *p = parser->at + strspn(parser->at, BLANKS), *next;
	struct buf *value = &parser->value;
	bool quoted = false;
	size_t len = 0; /* the value's length without trailing blanks */

	buf__truncate(value, 0);
	for (; *p && *p != '\n' && (quoted || !strchr("#;", *p)); p++) {
		if ((next = text__after(p, "\\\n") ?: text__after(p, "\\\r\n"))) {
			p = next - 1;
		} else if (*p == '\\' && p[1]) {
			p++;
			buf__add(value, *p == 'n' ? "\n" : *p == 't' ? "\t" : p, 1);
			len = value->len;
		} else if (*p == '"') {
			quoted = !quoted;
		} else {
			buf__add(value, p, 1);
			len = quoted || !strchr(BLANKS, *p) ? value->len : len;
		}
	}
	buf__truncate(value, len);
	parser->at = p;
	return quoted ? error__set(err, EINVAL, "a value lacks its closing \"") : 0;
}

static int parse_key(struct parser *parser, perf_config_fn fn, void *arg, struct error *err)
{
	size_t len = strspn(parser->at, WORD_CHARS "-");
	bool has_value;

	buf__truncate(&parser->key, parser->section_len);
	take_lower(parser, len);
	parser->at += strspn(parser->at, BLANKS);
	has_value = *parser->at == '=';
	if (!len || (!has_value && !strchr("\n#;", *parser->at)))
		return error__set(err, EINVAL, "neither [SECTION] nor KEY = VALUE");
	parser->at += has_value;
	if (parse_value(parser, err))
		return error__code(err);
	if (parser->key.failed || parser->value.failed)
		return error__nomem(err);
	return fn(parser->key.data, has_value ? buf__text(&parser->value) : NULL, arg, err);
}

int perf_config__parse(const char *text, perf_config_fn fn, void *arg, struct error *err)
{
	struct parser parser = { .at = text__after(text, BYTE_ORDER_MARK) ?: text };
	int ret = 0, line = 1;

	while (!ret && *(parser.at += strspn(parser.at, BLANKS "\n"))) {
		if (strchr("#;", *parser.at))
			parser.at = strchrnul(parser.at, '\n');
		else if (*parser.at == '[')
			ret = parse_section(&parser, err);
		else
			ret = parse_key(&parser, fn, arg, err);
	}
	buf__exit(&parser.key);
	buf__exit(&parser.value);
	if (!ret)
		return 0;
	for (; text < parser.at; text++)
		line += *text == '\n';
	return error__prefix(err, "line %d", line);
}
