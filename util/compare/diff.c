// SPDX-License-Identifier: GPL-2.0-only
#include "util/compare/diff.h"

#include "util/base/log.h"
#include "util/base/put.h"
#include "util/base/text.h"
#include "util/image/image.h"
#include "util/print/escape.h"
#include "util/print/report-columns.h"

struct adding {
	struct diff *diff;
	enum diff_side side;
	struct profile profile;
	struct sort_keys keys;
	struct diff_event **events; /* by event index; NULL if the event is not compared */
	struct buf text;
};

/*
 * Returns the length of @function's name without clone suffixes and symbol version, which change
 * from build to build.
 */
static size_t without_suffixes(const struct function *function)
{
	const char *name = function->name, *suffix = strstr(name, " [clone ");
	size_t len = 0;

	if (function->dso && function->dso->kind == DSO_JIT)
		return strlen(name);
	if (!suffix && !text__ends_with(name, "@plt"))
		suffix = strchr(name, '@');
	if (suffix)
		len = suffix - name;
	else
		func_symbol__piece(name, &len);
	return len ?: strlen(name);
}

/* Identifies a counter by its attr, so that aliases match but cycles:u and cycles:k do not. */
static void add_identity(const struct data_event *event, struct buf *out)
{
	const struct perf_event_attr *attr = &event->attr;

	if (attr->type < PERF_TYPE_MAX && data_event__is_sampled(event))
		buf__printf(out, "%u:%llu:%d%d", attr->type, attr->config, attr->exclude_user,
			    attr->exclude_kernel);
	else
		put__text(out, event->name);
}

static int add_event(struct adding *adding, const struct data_event *event, struct error *err)
{
	const struct weights *weights = &adding->profile.analysis->weights;
	const struct weight total = adding->profile.totals[event->index];
	const enum unit unit = weights__unit(weights, event);
	struct diff *diff = adding->diff;
	struct diff_event *own;

	if (data_event__is_software(event, PERF_COUNT_SW_DUMMY) ||
	    (weights->chosen.fields && !weights__field(weights, event)))
		return 0;
	buf__truncate(&adding->text, 0);
	add_identity(event, &adding->text);
	own = hash_map__findnew(&diff->events, buf__text(&adding->text), adding->text.len,
				sizeof(*own), NULL);
	if (!own || !(own->name = own->name ?: hash_map__intern(&diff->strings, event->name)))
		return error__nomem(err);
	if (own->totals[DIFF_BEFORE] && total.period && own->unit != unit) {
		error__set(err, EINVAL, "the weights of %s are in %s here, and in %s before",
			   event->name, unit__name(unit), unit__name(own->unit));
		return error__hint(err, "--weight names a field for both");
	}
	own->unit = total.period ? unit : own->unit;
	own->totals[adding->side] += total.period;
	own->recorded[adding->side] = true;
	adding->events[event->index] = own;
	return 0;
}

/* Leaves out what differs between runs: addresses, and the PID in the name of a JIT's file. */
static void add_cell(const struct sort_key *key, int index, const struct hist_entry *entry,
		     struct buf *out)
{
	const struct function *function = &entry->function;

	if (key->kind == SORT_DSO && function->dso && function->dso->kind == DSO_JIT)
		put__text(out, JIT_LABEL);
	else if (key->kind != SORT_SYM)
		report_column__add_text(&(struct report_column){ .key = key, .index = index },
					entry, out);
	else if (!function->name)
		buf__printf(out, "[%c] [unknown]", function->level);
	else
		buf__printf(out, "[%c] %.*s", function->level, (int)without_suffixes(function),
			    function->name);
	escape__terminal_from(out, 0);
}

static int add_row(struct adding *adding, struct diff_event *own, const struct hist_entry *entry)
{
	const struct data_event *event = entry->tally->key->event;
	struct hash_map *strings = &adding->diff->strings;
	const char *cells[MAX_SORT_KEYS] = {};
	struct diff_row *row;

	own->nr_keys = adding->keys.nr;
	for (int i = 0; i < adding->keys.nr; i++) {
		const struct sort_key *key = &adding->keys.keys[i];

		buf__truncate(&adding->text, 0);
		if (sort_key__applies(key, event)) {
			add_cell(key, i, entry, &adding->text);
			own->titles[i] = hash_map__intern(strings, key->title);
		}
		cells[i] = hash_map__intern(strings, buf__text(&adding->text));
		if (!cells[i] || adding->text.failed)
			return -ENOMEM;
	}
	row = hash_map__findnew(&own->rows, cells, own->nr_keys * sizeof(*cells), sizeof(*row),
				NULL);
	if (!row)
		return -ENOMEM;
	memcpy(row->cells, cells, sizeof(cells));
	row->weights[adding->side] +=
		hist_entry__period(entry, event->index - event->leader->index);
	row->seen[adding->side] = true;
	return 0;
}

static int add_rows(struct adding *adding, const struct data_event *event)
{
	struct hist hist;
	int ret = hist__build(&hist, &adding->profile, event->leader,
			      &(struct hist_conf){ .only = event });

	vec__for_each(entry, &hist.entries)
		ret = ret ?: add_row(adding, adding->events[event->index], *entry);
	hist__exit(&hist);
	return ret;
}

/*
 * Each event gets its own group, since the first recording is added before the second's events are
 * known.
 */
static int add_stacks(struct adding *adding)
{
	struct flames *flames = &adding->diff->flames;

	flames->kinds = flames->compares = true;
	flames->name_length = without_suffixes;
	flames->adding_before = adding->side == DIFF_BEFORE;
	hash_map__for_each(const struct tally, tally, &adding->profile.tallies) {
		const struct diff_event *own = adding->events[tally->key->event->index];

		if (own && flames__add_tally(flames, &adding->profile, tally, own->name,
					     sort_keys__have(&adding->keys, SORT_COMM)))
			return -ENOMEM;
	}
	return 0;
}

static int add_profile(struct adding *adding, const struct data_events *events, struct error *err)
{
	adding->events = calloc(events->list.nr, sizeof(*adding->events));
	if (!adding->events)
		return error__nomem(err);
	vec__for_each(event, &events->list) {
		if (add_event(adding, *event, err))
			return error__code(err);
		if (!adding->diff->draws && adding->events[(*event)->index] &&
		    add_rows(adding, *event))
			return error__nomem(err);
	}
	return adding->diff->draws && add_stacks(adding) ? error__nomem(err) : 0;
}

int diff__add(struct diff *diff, enum diff_side side, struct analysis *analysis, struct error *err)
{
	struct adding adding = { diff, .side = side };
	int ret = sort_keys__parse(&adding.keys, diff->sort, analysis->reader, err);

	ret = ret ?: profile__read(&adding.profile, analysis, &adding.keys, err);
	ret = ret ?: add_profile(&adding, &analysis->reader->events, err);
	free(adding.events);
	buf__exit(&adding.text);
	profile__exit(&adding.profile);
	sort_keys__exit(&adding.keys);
	return ret;
}

static bool is_compared(const char *name, void *arg)
{
	const struct diff *diff = arg;

	hash_map__for_each(struct diff_event, event, &diff->events) {
		if (diff_event__is_common(event) && strcmp(event->name, name) == 0)
			return true;
	}
	return false;
}

int diff__finish(struct diff *diff, const char *const paths[NR_DIFF_SIDES], struct error *err)
{
	struct buf lone[NR_DIFF_SIDES] = {};
	bool any_common = false;
	int ret = 0;

	hash_map__for_each(struct diff_event, event, &diff->events) {
		any_common |= diff_event__is_common(event);
		if (!diff_event__is_common(event))
			buf__add_item(&lone[event->recorded[DIFF_AFTER]], event->name);
	}
	if (!any_common)
		error__set(err, EINVAL, "the recordings have no event in common");
	for (int side = 0; side < NR_DIFF_SIDES; side++) {
		if (!any_common)
			ret = error__detail(err, "%s has %s", paths[side],
					    lone[side].data ?: "none");
		else if (lone[side].len)
			pr_warning("left out, since only %s has it: %s", paths[side],
				   lone[side].data);
		buf__exit(&lone[side]);
	}
	if (ret || !diff->draws)
		return ret;
	if (flames__finish(&diff->flames))
		return error__nomem(err);
	flames__keep_groups(&diff->flames, is_compared, diff);
	return 0;
}

void diff__exit(struct diff *diff)
{
	hash_map__for_each(struct diff_event, event, &diff->events)
		hash_map__exit(&event->rows);
	hash_map__exit(&diff->events);
	hash_map__exit(&diff->strings);
	flames__exit(&diff->flames);
}
