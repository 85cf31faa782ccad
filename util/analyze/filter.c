// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/filter.h"

#include <ctype.h>

#include "util/base/text.h"

#define WHOLE_SHARE 1000000ULL
/* The kernel truncates a comm to this length. */
#define COMM_LEN 15

/* Like strsep() on commas, but skips commas inside <> or (), as in map<int, long>. */
static char *next_name(char **rest)
{
	char *name = *rest, *comma = NULL;
	int depth = 0;

	for (char *p = name; p && *p && !comma; p++) {
		if ((*p == '<' && strchr(p, '>')) || (*p == '(' && strchr(p, ')')))
			depth++;
		else if (depth && (*p == '>' || *p == ')'))
			depth--;
		else if (*p == ',' && !depth)
			comma = p;
	}
	/* Unbalanced, as with operator<, whose '<' is not a bracket: split at the first comma. */
	if (depth)
		return strsep(rest, ",");
	*rest = comma ? comma + 1 : NULL;
	if (comma)
		*comma = '\0';
	return name;
}

int filter__add_names(struct filter *filter, name_list *list, const char *text, struct error *err)
{
	char *rest = arena__strdup(&filter->arena, text), *name;
	size_t before = list->nr;

	if (!rest)
		return error__nomem(err);
	while ((name = list == &filter->symbols ? next_name(&rest) : strsep(&rest, ","))) {
		name = text__trim(name);
		if (*name && vec__append(list, name))
			return error__nomem(err);
	}
	return list->nr > before ? 0 : error__set(err, EINVAL, "no name is given");
}

static bool has_name(const name_list *list, const char *name)
{
	vec__for_each(wanted, list) {
		if (name && strcmp(*wanted, name) == 0)
			return true;
	}
	return false;
}

bool filter__keeps_function(const struct filter *filter, const struct function *function)
{
	const struct dso *dso = function->dso;

	return (!filter->symbols.nr || has_name(&filter->symbols, function->name)) &&
	       (!filter->dsos.nr || has_name(&filter->dsos, dso ? dso->short_name : "[unknown]") ||
		(dso && has_name(&filter->dsos, dso->path)));
}

bool filter__has_comm(const struct filter *filter, const char *comm)
{
	vec__for_each(wanted, &filter->comms) {
		if (strcmp(*wanted, comm) == 0 ||
		    (strlen(comm) == COMM_LEN && text__after(*wanted, comm)))
			return true;
	}
	return false;
}

/* Reads a decimal number in units of 10^-@places, and moves *@text past it. */
static bool read_decimal(const char **text, int places, u64 *value)
{
	const char *p = *text;
	bool in_fraction = false;

	for (*value = 0; isdigit((unsigned char)*p) || (*p == '.' && places && !in_fraction); p++) {
		if (*p == '.') {
			in_fraction = true;
			continue;
		}
		if ((in_fraction && !places--) || __builtin_mul_overflow(*value, 10, value) ||
		    __builtin_add_overflow(*value, *p - '0', value))
			return false;
	}
	while (places--) {
		if (__builtin_mul_overflow(*value, 10, value))
			return false;
	}
	if (p - *text == in_fraction)
		return false;
	*text = p;
	return true;
}

static bool skip(const char **text, const char *word)
{
	const char *after = text__after(*text, word);

	*text = after ?: *text;
	return after;
}

int filter__add_numbers(range_list *list, const char *text, struct error *err)
{
	const char *p = text + strspn(text, ", \t\n");

	do {
		struct range range;
		bool ok = read_decimal(&p, 0, &range.first);

		range.last = range.first;
		if (!ok || (skip(&p, "-") && !read_decimal(&p, 0, &range.last)) ||
		    range.last < range.first)
			return error__set(err, EINVAL,
					  "'%s' is not a list of numbers such as 1,4-7", text);
		if (vec__append(list, range))
			return error__nomem(err);
		p += strspn(p, ", \t\n");
	} while (*p);
	return 0;
}

/* Parses START,STOP in seconds. Either may be omitted. */
static bool read_times(const char **p, struct range *range)
{
	*range = (struct range){ 0, UINT64_MAX };
	if (**p != ',' && !read_decimal(p, 9, &range->first))
		return false;
	if (!skip(p, ","))
		return true;
	*p += strspn(*p, " ");
	return !**p || read_decimal(p, 9, &range->last);
}

/* Parses a range such as 10%-20%, or a slice such as 10%/2, which is the second tenth. */
static bool read_shares(const char **p, struct range *range)
{
	u64 size, nth = 1;

	if (!read_decimal(p, 4, &size) || !skip(p, "%") || size > WHOLE_SHARE)
		return false;
	range->first = size;
	if (skip(p, "-"))
		return read_decimal(p, 4, &range->last) && skip(p, "%") &&
		       range->last <= WHOLE_SHARE;
	if (skip(p, "/") && (!read_decimal(p, 0, &nth) || !nth || nth > WHOLE_SHARE))
		return false;
	*range = (struct range){ size * (nth - 1), size * nth };
	return range->last <= WHOLE_SHARE;
}

int filter__add_times(struct filter *filter, const char *text, struct error *err)
{
	const char *p = text + strspn(text, " ");
	bool shares = strchr(text, '%');

	filter->time_text = text;
	do {
		struct range range;

		if (!(shares ? read_shares(&p, &range) : read_times(&p, &range))) {
			error__set(err, EINVAL, "'%s' is not a range of time", text);
			return error__hint(
				err,
				"give START,STOP in seconds, or a part such as 10%%-20%% or 10%%/2");
		}
		if (range.last < range.first)
			return error__set(err, EINVAL, "'%s' ends before it starts", text);
		if (vec__append(shares ? &filter->time_shares : &filter->times, range))
			return error__nomem(err);
		p += strspn(p, shares ? ", " : " ");
	} while (*p);
	return 0;
}

static int place_shares(struct filter *filter, const struct reader *reader, struct error *err)
{
	struct cursor cur = reader__feature(reader, HEADER_SAMPLE_TIME);
	u64 first = cursor__u64(&cur), last = cursor__u64(&cur);
	unsigned __int128 length = last - first;

	if (!last || last < first) {
		error__set(err, EINVAL, "%s does not say when its samples start and end",
			   reader->name);
		return error__hint(err, "give --time in seconds");
	}
	filter->times.nr -= filter->nr_placed;
	filter->nr_placed = filter->time_shares.nr;
	vec__for_each(share, &filter->time_shares) {
		/* End one nanosecond early, so that adjacent ranges share no sample. */
		struct range range = { first + length * share->first / WHOLE_SHARE,
				       first + length * share->last / WHOLE_SHARE -
					       (share->last < WHOLE_SHARE) };

		if (vec__append(&filter->times, range))
			return error__nomem(err);
	}
	return 0;
}

/* Whether @name is @wanted, with or without a group, modifiers or terms. */
static bool is_called(const char *name, const char *wanted)
{
	const char *colon = strchr(name, ':'), *rest = text__after(name, wanted);

	return (rest && (!*rest || *rest == ':' || *rest == '/')) ||
	       (colon && strcmp(colon + 1, wanted) == 0);
}

static int find_event(struct filter *filter, const struct reader *reader, struct error *err)
{
	struct buf names = {};
	int nr = 0;

	vec__for_each(pos, &reader->events.list) {
		if (data_event__is_software(*pos, PERF_COUNT_SW_DUMMY))
			continue;
		buf__add_item(&names, (*pos)->name);
		if (!is_called((*pos)->name, filter->event_name))
			continue;
		filter->event = *pos;
		nr = strcmp((*pos)->name, filter->event_name) == 0 ? -1 : nr + 1;
		if (nr < 0)
			break;
	}
	if (!nr || nr > 1) {
		error__set(err, EINVAL, "--event: %s has %s event called %s", reader->name,
			   nr ? "more than one" : "no", filter->event_name);
		error__hint(err, "it has %s", buf__text(&names));
	}
	buf__exit(&names);
	return !nr || nr > 1 ? error__code(err) : 0;
}

int filter__prepare(struct filter *filter, const struct reader *reader, struct error *err)
{
	if (filter->event_name && find_event(filter, reader, err))
		return error__code(err);
	vec__for_each(pos, &reader->events.list) {
		if (data_event__is_software(*pos, PERF_COUNT_SW_DUMMY))
			continue;
		if (filter->cpus.nr && !data_event__has(*pos, PERF_SAMPLE_CPU)) {
			error__set(err, EINVAL, "--cpu: the samples of %s have no CPU",
				   (*pos)->name);
			return error__hint(err, "record with --sample-cpu");
		}
		if (filter->time_text && !data_event__has(*pos, PERF_SAMPLE_TIME))
			return error__set(err, EINVAL, "--time: the samples of %s have no time",
					  (*pos)->name);
	}
	return filter->time_shares.nr ? place_shares(filter, reader, err) : 0;
}

bool range_list__has(const range_list *list, u64 value)
{
	vec__for_each(range, list) {
		if (value >= range->first && value <= range->last)
			return true;
	}
	return false;
}

void filter__exit(struct filter *filter)
{
	vec__exit(&filter->comms);
	vec__exit(&filter->dsos);
	vec__exit(&filter->symbols);
	vec__exit(&filter->pids);
	vec__exit(&filter->tids);
	vec__exit(&filter->cpus);
	vec__exit(&filter->times);
	vec__exit(&filter->time_shares);
	arena__exit(&filter->arena);
}
