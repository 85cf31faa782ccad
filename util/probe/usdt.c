// SPDX-License-Identifier: GPL-2.0-only
/* USDT markers. A marker becomes a uprobe event whose fields are the marker's arguments. */
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/code/machine-code.h"
#include "util/fetch/site-args.h"
#include "util/image/data-symbols.h"
#include "util/image/places.h"
#include "util/image/sdt-notes.h"
#include "util/probe/site-marks.h"
#include "util/probe/uprobe.h"
#include "util/spec/words.h"

struct marker_site {
	const struct sdt_note *note;
	struct usdt_operand operands[USDT_ARGS_MAX];
	size_t nr;
};

/* The state for making events, one marker at a time. */
struct making {
	struct probe_set *set;
	const struct perf_probe_point *point;
	struct user_image *binary;
	struct data_symbols symbols;
	struct machine_code code;
	tevs_t *tevs;
	size_t first; /* index in @tevs of this marker's first event */
	VEC(struct marker_site) sites;
	u32 told; /* bit N is set once argument N has been warned about */
};

static const char *find_symbol(void *arg, const char *name, enum usdt_symbol_kind kind, s64 *value)
{
	struct data_symbols *symbols = arg;
	const struct data_symbol *symbol = data_symbols__find(symbols, name);

	if (!symbol)
		return "names a symbol that the file does not have";
	if (symbol->ambiguous)
		return "names a symbol that the file has several of";
	/* In an executable, the linker relaxes each DTPOFF relocation to a TPOFF. */
	*value = symbol->value +
		 (kind == USDT_SYMBOL_ADDRESS ? 0 : data_symbols__tls_start(symbols));
	return NULL;
}

static void tell_of_operand(struct making *making, const struct marker_site *site, const char *text,
			    int len)
{
	const struct usdt_operand *operand = &site->operands[site->nr];
	const struct sdt_note *note = site->note;

	if (!operand->unreadable || making->told & 1U << site->nr)
		return;
	making->told |= 1U << site->nr;
	pr_warning("arg%zu of %s:%s is 0 at %#" PRIx64 ", and bpf_usdt_arg() fails: %.*s %s",
		   site->nr + 1, note->provider, note->name, note->addr, len, text,
		   operand->unreadable);
}

static int read_site(struct making *making, const struct sdt_note *note)
{
	const struct usdt_site where = { making->binary->file.ehdr.e_machine, note->addr,
					 find_symbol, &making->symbols };
	/* Some tools write ":" for a marker that has no arguments. */
	const char *text = strcmp(note->args, ":") == 0 ? "" : note->args;
	struct machine_insn insn;
	struct marker_site *site;

	/* When the linker folds identical functions into one, it keeps the notes of all of them. */
	if (making->sites.nr && making->sites.items[making->sites.nr - 1].note->addr == note->addr)
		return 0;
	/* A tool that rewrites machine code may have left the notes with their old addresses. */
	if (machine_code__decode(&making->code, note->addr, &insn) && !insn.is_nop) {
		pr_warning("%s:%s leaves out its site at %#" PRIx64 ", where there is no nop",
			   note->provider, note->name, note->addr);
		return 0;
	}
	site = vec__push(&making->sites);
	if (!site)
		return -ENOMEM;
	site->note = note;
	for (; *(text += strspn(text, " ")) && site->nr < USDT_ARGS_MAX; site->nr++) {
		size_t len = usdt_operand__parse(&site->operands[site->nr], text, &where);

		tell_of_operand(making, site, text, len);
		text += len;
	}
	return making->symbols.failed ? -ENOMEM : 0;
}

static bool fits_type_of(s64 value, const struct usdt_operand *other)
{
	int bits = 8 * other->size - other->is_signed;

	return bits >= 63 || value >> bits == 0 || (other->is_signed && value >> bits == -1);
}

/*
 * Returns the operand that decides the type of argument @index at @site. A constant operand has the
 * type of its literal, which alone should not put the site in a separate event. So a constant or
 * unreadable operand takes its type from another site, where possible.
 */
static const struct usdt_operand *typical_operand(const struct making *making,
						  const struct marker_site *site, size_t index)
{
	const struct usdt_operand *own = &site->operands[index];

	if (!own->unreadable && !usdt_operand__is_constant(own))
		return own;
	vec__for_each(other, &making->sites) {
		const struct usdt_operand *operand = &other->operands[index];

		if (index < other->nr && !operand->unreadable && !operand->low_bit &&
		    !usdt_operand__is_constant(operand) &&
		    (own->unreadable || fits_type_of(own->offset, operand)))
			return operand;
	}
	return own;
}

static struct probe_trace_arg make_field(const struct usdt_operand *operand, size_t index)
{
	struct probe_trace_arg field = { .size = operand->size, .is_signed = operand->is_signed };
	char format = operand->is_float ? 'x' : operand->is_signed ? 's' : 'u';

	if (operand->low_bit) {
		field.size = 2;
		field.bit_size = 8;
		format = 'u';
	}
	snprintf(field.name, sizeof(field.name), "arg%zu", index + 1);
	snprintf(field.type, sizeof(field.type), "%c%d", format, 8 * field.size);
	return field;
}

/*
 * Returns whether the event's fields are exactly the marker's arguments. In that case the gate can
 * fetch the operands that tracefs cannot.
 */
static bool has_own_fields(const struct perf_probe_point *point)
{
	return !point->args.nr && !point->timing;
}

/*
 * Resolves the fields of @site into @args. ARGs refer to the marker's arguments as the variables
 * arg1, arg2 and so on. If the probe point has no ARGs, those variables are the fields.
 */
static int find_fields(const struct making *making, const struct marker_site *site,
		       struct site_args *args, struct error *err)
{
	struct probe_trace_arg own[USDT_ARGS_MAX];
	struct variable variables[USDT_ARGS_MAX];
	const struct scope scope = { .function = site->note->name,
				     .variables = { .items = variables, .nr = site->nr },
				     .is_marker = true };

	for (size_t i = 0; i < site->nr; i++) {
		const struct usdt_operand *typical = typical_operand(making, site, i);

		own[i] = make_field(typical, i);
		variables[i] = (struct variable){
			.name = own[i].name,
			.type = ctype__of_integer(typical->size, typical->is_signed),
			.at = usdt_operand__fetch(&site->operands[i]),
			.param = true,
			.missing = "has an operand that only a program of your own can read",
		};
		args->fields[i] = own[i];
		args->fetches[i] = variables[i].at;
		args->missing[i] =
			variables[i].at.base == FETCH_MISSING ? variables[i].missing : NULL;
	}
	args->nr = making->point->args.nr ? 0 : site->nr;
	if (site_args__resolve(args, making->point, &scope, err))
		return error__code(err);
	for (size_t i = 0; !has_own_fields(making->point) && i < args->nr; i++) {
		if (args->missing[i])
			pr_warning("%s of %s:%s is 0 at %#" PRIx64 ": it %s", args->fields[i].name,
				   site->note->provider, site->note->name, site->note->addr,
				   args->missing[i]);
	}
	return 0;
}

static struct probe_trace_event *
findnew_event(struct making *making, const struct marker_site *site, const struct site_args *args)
{
	struct probe_trace_event *tev = NULL;
	char *group, *name;

	for (size_t i = making->first; i < making->tevs->nr; i++) {
		if (probe_trace_event__has_fields(making->tevs->items[i], args->fields, args->nr))
			return making->tevs->items[i];
	}
	group = words__make_identifier(text__printf("sdt_%s", site->note->provider));
	name = words__make_identifier(
		text__printf("%s", *site->note->name ? site->note->name : "_"));
	if (group && name)
		tev = probe_set__new_event(making->set, &usdt_ops, group, name,
					   making->point->unrecorded ?
						   NULL :
					   making->tevs->nr > making->first ?
						   "its sites with other types of arguments" :
						   making->binary->where.path,
					   making->tevs);
	free(group);
	free(name);
	return tev && !probe_trace_event__add_fields(tev, args->fields, args->nr) ? tev : NULL;
}

static void find_semaphore(const struct making *making, const struct sdt_note *note,
			   struct probe_trace_point *site)
{
	const struct user_image *binary = making->binary;
	enum semaphore_state state =
		sdt_note__semaphore(note, &binary->file, &site->ref_ctr_offset);

	if (state == SEMAPHORE_USABLE || note != making->sites.items->note)
		return;
	if (state == SEMAPHORE_NOT_IN_FILE) {
		pr_warning(
			"%s:%s will not fire where its semaphore guards it: the kernel can set only one that has its bytes in %s, outside .bss",
			note->provider, note->name, binary->where.path);
		return;
	}
	pr_warning(
		"%s:%s will not fire in processes that load %s from now on: the file maps the page of its semaphore twice, and the kernel sets the wrong copy",
		note->provider, note->name, binary->where.path);
	pr_hint("use -p on a process that has loaded it, or link it with -z separate-loadable-segments");
}

static int add_site(struct making *making, const struct marker_site *from, struct error *err)
{
	const struct func_symbol *function =
		image__function_at(&making->binary->image, from->note->addr);
	const struct place place = { from->note->addr,
				     .function = function ? *function : (struct func_symbol){} };
	struct probe_trace_event *tev;
	struct probe_trace_point *site;
	struct site_args args;

	if (find_fields(making, from, &args, err))
		return error__code(err);
	tev = findnew_event(making, from, &args);
	site = tev ? vec__push(&tev->sites) : NULL;
	if (!site)
		return error__nomem(err);
	site->label = place__label(&place);
	site->fetches = calloc(args.nr + 1, sizeof(*site->fetches));
	if (!site->label || !site->fetches)
		return error__nomem(err);
	memcpy(site->fetches, args.fetches, args.nr * sizeof(*site->fetches));
	if (has_own_fields(making->point)) {
		site->operands = calloc(from->nr + 1, sizeof(*site->operands));
		if (!site->operands)
			return error__nomem(err);
		memcpy(site->operands, from->operands, from->nr * sizeof(*site->operands));
	}
	if (from->note->semaphore)
		find_semaphore(making, from->note, site);
	return uprobe__locate(site, making->binary, place.addr, err);
}

static int add_marker(struct making *making, const struct sdt_note *first,
		      const struct sdt_note *end, struct error *err)
{
	making->first = making->tevs->nr;
	making->sites.nr = making->told = 0;
	for (const struct sdt_note *note = first;
	     note < end && !sdt_note__compare_markers(first, note); note++) {
		if (read_site(making, note))
			return error__nomem(err);
	}
	vec__for_each(site, &making->sites) {
		if (add_site(making, site, err))
			return error__code(err);
	}
	return 0;
}

static int add_markers(struct making *making, const struct section_spec *spec,
		       const sdt_notes_t *notes, struct error *err)
{
	const size_t before = making->tevs->nr;
	int ret = 0;

	vec__for_each(note, notes) {
		if (ret || (note > notes->items && !sdt_note__compare_markers(note - 1, note)))
			continue;
		if (!fnmatch(spec->provider, note->provider, 0) &&
		    !fnmatch(spec->marker, note->name, 0))
			ret = add_marker(making, note, notes->items + notes->nr, err);
	}
	if (ret || making->tevs->nr > before)
		return ret;
	error__set(err, ENOENT, "%s has no USDT %s:%s", making->binary->where.path, spec->provider,
		   spec->marker);
	return sdt_notes__suggest(notes, spec->provider, spec->marker, err);
}

static int find_markers(struct probe_set *set, const struct section_spec *spec, tevs_t *tevs,
			struct error *err)
{
	struct user_image *binary = uprobe__open_binary(set, spec, err);
	struct making making = { set, &spec->point, binary, { .binary = binary }, .tevs = tevs };
	sdt_notes_t notes = {};
	int ret;

	if (!binary)
		return error__code(err);
	machine_code__init(&making.code, &binary->file);
	ret = sdt_notes__read(&notes, &binary->file) ? error__nomem(err) : 0;
	ret = ret ?: add_markers(&making, spec, &notes, err);
	vec__exit(&notes);
	vec__exit(&making.sites);
	machine_code__exit(&making.code);
	data_symbols__exit(&making.symbols);
	return ret || has_own_fields(&spec->point) ? ret : site_marks__assign(tevs, err);
}

const struct probe_ops usdt_ops = {
	.name = "USDT",
	.find = find_markers,
	.per_process = true,
	.user_memory = true,
	.events_file = "uprobe_events",
	.profile_file = "uprobe_profile",
	.create_site = uprobe__create_site,
};
