// SPDX-License-Identifier: GPL-2.0-only
#include "util/probe/probe-set.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/spec/words.h"
#include "util/sys/tracing.h"

/* Names are cut to this length so that, with a number and the token, they fit in 64 bytes. */
#define TRACEFS_NAME_PART 40

#define REMOVE_TRIES	100
#define REMOVE_PAUSE_US 20000

/* Takes ownership of @event, even on failure. */
static struct probe_trace_event *add_tev(struct probe_set *set, const struct probe_ops *ops,
					 const char *group, char *event, tevs_t *tevs)
{
	struct probe_trace_event *tev = calloc(1, sizeof(*tev));

	if (!tev) {
		free(event);
		return NULL;
	}
	*tev = (struct probe_trace_event){ .ops = ops, .group = strdup(group), .event = event };
	if (!tev->group || !tev->event || vec__append(&set->tevs, tev)) {
		probe_trace_event__delete(tev);
		return NULL;
	}
	return vec__append(tevs, tev) ? NULL : tev;
}

static bool name_is_taken(const struct probe_set *set, const char *group, const char *name)
{
	vec__for_each(tev, &set->tevs) {
		if (!(*tev)->ops->shared && !(*tev)->unrecorded &&
		    strcmp((*tev)->event, name) == 0 && strcmp((*tev)->group, group) == 0)
			return true;
	}
	return false;
}

struct probe_trace_event *probe_set__new_event(struct probe_set *set, const struct probe_ops *ops,
					       const char *group, const char *wanted,
					       const char *place, tevs_t *tevs)
{
	struct probe_trace_event *tev;
	char *name = strdup(wanted);
	int number = 0;

	while (name && place && name_is_taken(set, group, name)) {
		free(name);
		name = text__printf("%s_%d", wanted, ++number);
	}
	if (name && number)
		pr_notice("the name %s is used twice, so the probe on %s is %s:%s", wanted, place,
			  group, name);
	tev = add_tev(set, ops, group, name, tevs);
	if (tev)
		tev->unrecorded = !place;
	return tev;
}

struct probe_trace_event *probe_set__new_tracepoint(struct probe_set *set, const char *sys,
						    const char *event, tevs_t *tevs)
{
	struct probe_trace_event *tev = add_tev(set, &tracepoint_ops, sys, strdup(event), tevs);

	if (!tev)
		return NULL;
	tev->tracefs_group = strdup(sys);
	tev->tracefs_event = strdup(event);
	return tev->tracefs_group && tev->tracefs_event ? tev : NULL;
}

int probe_set__find(struct probe_set *set, const struct section_spec *spec, tevs_t *tevs,
		    struct error *err)
{
	if (!set->tevs.nr && tracing__check(err))
		return error__code(err);
	return probe_ops__of(spec)->find(set, spec, tevs, err);
}

/*
 * Chooses the group and the name of @tev in tracefs. Both contain the token, because kprobe_profile
 * and uprobe_profile do not show the group. The name also gets a number if it might not be unique:
 * when it is truncated, or belongs to a USDT marker or to an unrecorded event.
 */
static int name_in_tracefs(struct probe_set *set, struct probe_trace_event *tev, struct error *err)
{
	const char *token = set->token.text;
	size_t index = 0;

	tev->tracefs_group = text__printf(TOKEN_GROUP_PREFIX "%s", token);
	if (strlen(tev->event) <= TRACEFS_NAME_PART && tev->ops != &usdt_ops && !tev->unrecorded) {
		tev->tracefs_event = text__printf("%s_%s", tev->event, token);
	} else {
		while (set->tevs.items[index] != tev)
			index++;
		tev->tracefs_event =
			text__printf("%s%.*s_%zu_%s", strspn(tev->event, DIGITS) ? "_" : "",
				     TRACEFS_NAME_PART, tev->event, index, token);
	}
	return tev->tracefs_group && tev->tracefs_event ? 0 : error__nomem(err);
}

/*
 * Creates every site of @tev. Sites that the kernel refuses are dropped, unless none would remain.
 */
static int create_sites(struct probe_trace_event *tev, const char *name, struct error *err)
{
	size_t refused = 0;

	for (size_t i = 0; i < tev->sites.nr;) {
		struct probe_trace_point *site = &tev->sites.items[i];
		int ret = tev->ops->create_site(tev, site, name, err);

		if (!ret) {
			tev->created = true;
			i++;
			continue;
		}
		if (tev->sites.nr == 1 || ret != -EINVAL)
			return ret;
		pr_verbose("%s", err->message);
		refused++;
		probe_trace_point__exit(site);
		*site = tev->sites.items[--tev->sites.nr];
	}
	if (refused)
		pr_warning(
			"%s:%s: the kernel refuses %zu of its %zu sites, which are left out; -v names them",
			tev->group, tev->event, refused, refused + tev->sites.nr);
	return 0;
}

static int create_probe(struct probe_set *set, struct probe_trace_event *tev, struct error *err)
{
	char name[160];

	if (!set->token.held && probe_token__claim(&set->token, err))
		return error__code(err);
	if (name_in_tracefs(set, tev, err))
		return error__code(err);
	snprintf(name, sizeof(name), "%s/%s", tev->tracefs_group, tev->tracefs_event);
	return create_sites(tev, name, err);
}

int probe_set__create(struct probe_set *set, struct probe_trace_event *tev, struct error *err)
{
	if (tev->ops->create_site && create_probe(set, tev, err))
		return error__code(err);
	return probe_trace_event__describe(tev, err);
}

int probe_set__create_all(struct probe_set *set, tevs_t *tevs, struct error *err)
{
	struct error first = {};
	size_t kept = 0, refused = 0;

	vec__for_each(slot, tevs) {
		struct probe_trace_event *tev = *slot;
		const int ret = probe_set__create(set, tev, err);

		if (!ret) {
			tevs->items[kept++] = tev;
			continue;
		}
		if (ret != -EINVAL || !tev->ops->create_site || tev->created)
			return ret;
		pr_verbose("%s", err->message);
		if (!refused++)
			first = *err;
	}
	tevs->nr = kept;
	if (refused && !kept)
		return error__code(err);
	if (refused)
		pr_warning("%s, so that is left out%s", first.message,
			   refused > 1 ? "; so are other sites, which -v names" : "");
	return 0;
}

void probe_set__remove(struct probe_trace_event *tev)
{
	char line[160];
	int ret;

	if (!tev->created)
		return;
	snprintf(line, sizeof(line), "-:%s/%s", tev->tracefs_group, tev->tracefs_event);
	/*
	 * An exiting task may keep its inherited perf event open a little longer: retry on EBUSY.
	 */
	for (int tries = 1;; tries++) {
		ret = tracing__append(tev->ops->events_file, line);
		if (ret != -EBUSY || tries == REMOVE_TRIES)
			break;
		usleep(REMOVE_PAUSE_US);
	}
	if (ret && ret != -ENOENT)
		pr_warning("cannot remove the probe %s, which is left to the next run: %s",
			   line + 2, strerror(-ret));
	tev->created = false;
}

static void add_counts(struct probe_trace_event *tev, const char *profile)
{
	char name[80];
	int len = snprintf(name, sizeof(name), " %s ", tev->tracefs_event);

	tev->counts = (struct probe_counts){};
	for (const char *at = profile; (at = strstr(at, name)); at += len) {
		char *end;

		tev->counts.known = true;
		tev->counts.hits += strtoull(at + len, &end, 10);
		if (*end == ' ')
			tev->counts.missed += strtoull(end, NULL, 10);
	}
}

void probe_set__read_counts(struct probe_set *set)
{
	const char *loaded = NULL;
	struct buf profile = {};

	vec__for_each(slot, &set->tevs) {
		struct probe_trace_event *tev = *slot;

		if (!tev->created)
			continue;
		if (loaded != tev->ops->profile_file) {
			loaded = tev->ops->profile_file;
			tracing__read(&profile, loaded);
		}
		add_counts(tev, buf__text(&profile));
	}
	buf__exit(&profile);
}

void probe_set__exit(struct probe_set *set)
{
	vec__for_each(tev, &set->tevs) {
		probe_set__remove(*tev);
		probe_trace_event__delete(*tev);
	}
	vec__exit(&set->tevs);
	running_kernel__exit(&set->kernel);
	user_images__exit(&set->binaries);
	probe_token__release(&set->token);
}
