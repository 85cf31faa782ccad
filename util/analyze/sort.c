// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/sort.h"

#include "util/base/put.h"
#include "util/base/text.h"

static const struct {
	const char *name;
	struct sort_key key;
} named_keys[] = {
	{ "comm", { .kind = SORT_COMM, .title = "Command" } },
	{ "pid", { .kind = SORT_THREAD, .title = "    Pid:Command" } },
	{ "tid", { .kind = SORT_THREAD, .title = "    Tid:Command" } },
	{ "cpu", { .kind = SORT_CPU, .title = "CPU" } },
	{ "dso", { .kind = SORT_DSO, .title = "Shared Object" } },
	{ "sym", { .kind = SORT_SYM, .title = "Symbol" } },
	{ "symbol", { .kind = SORT_SYM, .title = "Symbol" } },
	{ "srcline", { .kind = SORT_SRCLINE, .title = "Source:Line" } },
	{ "trace", { .kind = SORT_TRACE, .title = "Trace output" } },
};

static int refuse_key(const char *name, const struct reader *reader, struct error *err)
{
	struct buf fields = {};

	data_events__list_fields(&reader->events, false, &fields);
	error__set(err, EINVAL, "'%s' is neither a key nor a field of an event", name);
	error__hint(err, "the keys are comm, pid, tid, cpu, dso, sym, srcline and trace%s%s",
		    fields.len ? "; the fields are " : "", buf__text(&fields));
	buf__exit(&fields);
	return error__code(err);
}

static int parse_field_key(struct sort_keys *keys, struct sort_key *key, const char *name,
			   const struct reader *reader, struct error *err)
{
	key->kind = SORT_FIELD;
	key->fields = arena__alloc(&keys->arena, reader->events.list.nr * sizeof(*key->fields));
	if (!key->fields)
		return error__nomem(err);
	vec__for_each(pos, &reader->events.list) {
		const struct data_event *event = *pos;
		const struct tep_format_field *field = data_event__find_field(event, name);

		key->fields[event->index] = field;
		key->title = field ? field->name : key->title;
	}
	return key->title ? 0 : refuse_key(name, reader, err);
}

static int add_key(struct sort_keys *keys, const char *name, const struct reader *reader,
		   struct error *err)
{
	struct sort_key key = {};

	for (size_t i = 0; i < ARRAY_SIZE(named_keys); i++) {
		if (strcasecmp(name, named_keys[i].name) == 0)
			key = named_keys[i].key;
	}
	if (!key.title && parse_field_key(keys, &key, name, reader, err))
		return error__code(err);
	if (key.kind != SORT_FIELD && sort_keys__have(keys, key.kind))
		return 0;
	if (keys->nr == MAX_SORT_KEYS)
		return error__set(err, E2BIG, "more than %d keys", MAX_SORT_KEYS);
	keys->keys[keys->nr++] = key;
	keys->kinds |= 1U << key.kind;
	return 0;
}

int sort_keys__parse(struct sort_keys *keys, const char *text, const struct reader *reader,
		     struct error *err)
{
	char *rest = arena__strdup(&keys->arena, text), *name;

	if (!rest)
		return error__nomem(err);
	while ((name = strsep(&rest, ", "))) {
		if (*name && add_key(keys, name, reader, err))
			return error__prefix(err, "%s", keys->option ?: "--sort");
	}
	return keys->nr ? 0 :
			  error__set(err, EINVAL, "%s: no key is given", keys->option ?: "--sort");
}

void sort_keys__exit(struct sort_keys *keys)
{
	hash_map__exit(&keys->values);
	buf__exit(&keys->scratch);
	arena__exit(&keys->arena);
}

/*
 * Reduces @trace to the word after "NAME=" or "NAME: ", which may be a symbolic form of the value.
 * Returns false if there is no such word.
 */
static bool keep_own_word(struct buf *trace, const char *name)
{
	for (char *word = trace->data; word && *word;
	     word += strcspn(word, " "), word += *word == ' ') {
		const char *value = text__after(word, name);
		size_t len;

		value = value ? text__after(value, "=") ?: text__after(value, ": ") : NULL;
		if (!value)
			continue;
		len = strcspn(value, " ");
		len -= len && value[len - 1] == ',';
		memmove(trace->data, value, len);
		buf__truncate(trace, len);
		return len;
	}
	return false;
}

static void describe_field(const struct tep_format_field *field, const struct sort_value *value,
			   struct analysis *analysis, struct buf *out)
{
	bool is_signed = field->flags & TEP_FIELD_IS_SIGNED;

	buf__truncate(out, 0);
	if (field__is_string(field) || field__form(field) == FORM_SYMBOL || !value->len) {
		buf__add(out, value->bytes, value->len);
		return;
	}
	if (!field__is_number(field)) {
		for (size_t i = 0; i < value->len; i++)
			put__hex(out, value->bytes[i], 2, '0');
		return;
	}
	analysis__add_trace(analysis, out);
	if (keep_own_word(out, field->name))
		return;
	buf__truncate(out, 0);
	if (is_signed)
		put__signed(out, payload__number(value->bytes, value->len, true), 0, ' ');
	else
		buf__printf(out,
			    field->flags & (TEP_FIELD_IS_POINTER | TEP_FIELD_IS_LONG) ?
				    "0x%" PRIx64 :
				    "%" PRIu64,
			    payload__number(value->bytes, value->len, false));
}

/* A symbol field is compared by name, since its address differs between processes. */
static void add_value(struct analysis *analysis, const struct tep_format_field *field,
		      const struct field_bytes *bytes, struct buf *out)
{
	if (field__form(field) == FORM_SYMBOL)
		analysis__add_symbol(analysis, payload__number(bytes->data, bytes->len, false),
				     out);
	else
		buf__add(out, bytes->data,
			 field__is_string(field) ? field_bytes__strlen(bytes) : bytes->len);
}

const struct sort_value *sort_keys__value(struct sort_keys *keys, const struct sort_key *key,
					  struct analysis *analysis)
{
	const struct tep_format_field *field =
		key->fields ? key->fields[analysis->sample.event->index] : NULL;
	struct buf *scratch = &keys->scratch;
	struct field_bytes bytes;
	struct sort_value *value;
	bool added;

	buf__truncate(scratch, 0);
	buf__add(scratch, &field, sizeof(field));
	if (key->kind == SORT_TRACE)
		analysis__add_trace(analysis, scratch);
	else if (field && analysis__has_fields(analysis) &&
		 payload__field(&analysis->sample, field, &bytes))
		add_value(analysis, field, &bytes, scratch);
	if (scratch->failed)
		return NULL;
	value = hash_map__findnew(&keys->values, scratch->data, scratch->len, sizeof(*value),
				  &added);
	if (!added)
		return value;
	value->bytes = (const u8 *)hash_map__key(value) + sizeof(field);
	value->len = scratch->len - sizeof(field);
	value->text = (const char *)value->bytes;
	if (field) {
		describe_field(field, value, analysis, scratch);
		value->text =
			scratch->failed ? NULL : arena__strdup(&keys->arena, buf__text(scratch));
	}
	return value->text ? value : NULL;
}
