// SPDX-License-Identifier: GPL-2.0-only
#include "util/list/catalog.h"

#include <stdio.h>

#include "util/base/text.h"
#include "util/print/json.h"

static const struct {
	const char *word; /* the "kind" in JSON */
	const char *note; /* perf list's label, for the kinds that have no fields */
} kinds[NR_CATALOG_KINDS] = {
	[CATALOG_HARDWARE] = { "hardware", "Hardware event" },
	[CATALOG_SOFTWARE] = { "software", "Software event" },
	[CATALOG_CACHE] = { "cache", "Hardware cache event" },
	[CATALOG_PMU] = { "pmu", "Kernel PMU event" },
	[CATALOG_TRACEPOINT] = { "tracepoint", NULL },
	[CATALOG_MARKER] = { "marker", NULL },
	[CATALOG_FUNCTION] = { "function", NULL },
};

static const char *intern(struct catalog *catalog, const char *text)
{
	const char *kept = hash_map__intern(&catalog->strings, text);

	catalog->failed |= !kept;
	return kept ?: "";
}

struct catalog_entry *catalog__add(struct catalog *catalog, enum catalog_kind kind, const char *fmt,
				   ...)
{
	struct catalog_entry *entry = vec__push(&catalog->entries);
	va_list args;
	char *name;

	va_start(args, fmt);
	if (vasprintf(&name, fmt, args) < 0)
		name = NULL;
	va_end(args);
	if (entry)
		*entry = (struct catalog_entry){ .kind = kind, .name = intern(catalog, name) };
	catalog->failed |= !entry;
	free(name);
	return entry;
}

void catalog__add_field(struct catalog *catalog, struct catalog_entry *entry,
			struct catalog_field field)
{
	field.name = intern(catalog, field.name);
	field.type = intern(catalog, field.type);
	catalog->failed |= vec__append(&entry->fields, field) != 0;
}

static const char *spell_type(struct catalog *catalog, struct ctype type)
{
	struct buf *text = &catalog->scratch;

	buf__truncate(text, 0);
	if (type.ops)
		type.ops->spell(type, text, 0);
	/* "char * *" becomes "char **". */
	for (char *at = text->data; at && (at = strstr(at, "* *")); at++)
		memmove(at + 1, at + 2, strlen(at + 1));
	catalog->failed |= text->failed;
	return buf__text(text);
}

void catalog__describe(struct catalog *catalog, struct catalog_entry *entry,
		       const struct scope *scope)
{
	if (!scope->function)
		return;
	entry->described = true;
	vec__for_each(variable, &scope->variables) {
		if (variable->param)
			catalog__add_field(
				catalog, entry,
				(struct catalog_field){ variable->name,
							spell_type(catalog, variable->type),
							variable->at.base == FETCH_MISSING });
	}
	if (scope->result.ops)
		entry->result = intern(catalog, spell_type(catalog, scope->result));
}

static int compare_fields(const struct catalog_entry *a, const struct catalog_entry *b)
{
	int order = COMPARE(a->fields.nr, b->fields.nr);

	for (size_t i = 0; !order && i < a->fields.nr; i++)
		order = strcmp(a->fields.items[i].name, b->fields.items[i].name) ?:
				strcmp(a->fields.items[i].type, b->fields.items[i].type);
	return order;
}

static int compare_entries(const void *left, const void *right)
{
	const struct catalog_entry *a = left, *b = right;
	int order = COMPARE(a->kind, b->kind) ?: strcmp(a->name, b->name);

	order = order ?: COMPARE(b->described, a->described);
	return order ?: compare_fields(a, b);
}

/* Whether @entry repeats @before. Static functions of one name are both shown if they differ. */
static bool adds_nothing(const struct catalog_entry *entry, const struct catalog_entry *before)
{
	return entry->name == before->name && (!entry->described || !compare_fields(entry, before));
}

/* Returns the "[16]" or "[]" that ends a C array @type, or NULL. Rust's "&[u8]" has none. */
static const char *find_dimensions(const char *type)
{
	const char *bracket = strchr(type, '[');

	if (!bracket || bracket == type || strchr("& ", bracket[-1]) || !text__ends_with(type, "]"))
		return NULL;
	return bracket;
}

/* Appends @field as a C declaration: "char *name", "char comm[16]". */
static void add_declaration(struct buf *out, const struct catalog_field *field)
{
	const char *bracket = find_dimensions(field->type);
	const int len = bracket ? bracket - field->type : (int)strlen(field->type);

	buf__printf(out, "%.*s%s%s%s%s", len, field->type,
		    len && field->type[len - 1] != '*' ? " " : "", field->name, bracket ?: "",
		    field->unreadable ? " /* no value */" : "");
}

static void add_line(struct buf *out, const struct catalog_entry *entry, bool names_only)
{
	const size_t start = out->len;

	put__text(out, entry->name);
	if (kinds[entry->kind].note && !names_only)
		buf__printf(out, "  [%s]", kinds[entry->kind].note);
	if (entry->described) {
		put__text(out, "  (");
		vec__for_each(field, &entry->fields) {
			put__text(out, field > entry->fields.items ? ", " : "");
			add_declaration(out, field);
		}
		put__text(out, ")");
	}
	if (entry->result && strcmp(entry->result, "void") != 0)
		buf__printf(out, " -> %s", entry->result);
	escape__terminal_from(out, start);
	put__text(out, "\n");
}

static void add_json(struct buf *out, const struct catalog_entry *entry)
{
	put__text(out, "{");
	json__add_string(out, "event", entry->name);
	json__add_string(out, "kind", kinds[entry->kind].word);
	if (entry->described) {
		put__text(out, "\"fields\":[");
		vec__for_each(field, &entry->fields) {
			put__text(out, "{");
			json__add_string(out, "name", field->name);
			json__add_string(out, "type", field->type);
			put__text(out, field->unreadable ? "\"readable\":false," : "");
			json__close(out, "},");
		}
		json__close(out, "],");
	}
	if (entry->result)
		json__add_string(out, "returns", entry->result);
	json__close(out, "}\n");
}

int catalog__print(struct catalog *catalog, bool json, struct text_stream *out, struct error *err)
{
	if (catalog->failed)
		return error__nomem(err);
	vec__sort(&catalog->entries, compare_entries);
	vec__for_each(entry, &catalog->entries) {
		if (entry > catalog->entries.items && adds_nothing(entry, entry - 1))
			continue;
		if (json)
			add_json(&out->buf, entry);
		else
			add_line(&out->buf, entry, catalog->names_only);
		if (text_stream__step(out, err))
			return error__code(err);
	}
	return text_stream__flush(out, err);
}

void catalog__exit(struct catalog *catalog)
{
	vec__for_each(entry, &catalog->entries)
		vec__exit(&entry->fields);
	vec__exit(&catalog->entries);
	hash_map__exit(&catalog->strings);
	buf__exit(&catalog->scratch);
	buf__exit(&catalog->traceable);
	user_images__exit(&catalog->binaries);
	running_kernel__exit(&catalog->kernel);
}
