// SPDX-License-Identifier: GPL-2.0-only
/* Programs on USDT markers: usdt/. */
#include "util/attach/bpf-loader.h"
#include "util/attach/carrier.h"
#include "util/attach/usdt-maps.h"

/* An object's programs share bpf_usdt_arg() and its maps, so the first of them sets those up. */
static int set_up_maps(const struct source *source,
		       int (*step)(struct bpf_object *, const tevs_t *, struct error *),
		       struct error *err)
{
	const struct probed_object *object = container_of(source->file, struct probed_object, file);
	tevs_t all = {};
	int ret = 0;

	vec__for_each(other, &object->sources) {
		if (other->ops != &usdt_source || other->program->left_out)
			continue;
		if (other < source && other->tevs.nr)
			return 0;
		vec__for_each(tev, &other->tevs) {
			if (!ret && vec__append(&all, *tev))
				ret = error__nomem(err);
		}
	}
	ret = ret ?: step(source->file->object, &all, err);
	vec__exit(&all);
	return ret;
}

static int usdt__prepare(struct source *source, struct error *err)
{
	return set_up_maps(source, usdt_maps__size, err);
}

static u64 usdt__cookie(const struct source *source, const struct probe_trace_event *wanted)
{
	const struct probed_object *object = container_of(source->file, struct probed_object, file);
	size_t index = 0;

	vec__for_each(other, &object->sources) {
		vec__for_each(tev, &other->tevs) {
			if (*tev == wanted)
				return usdt_maps__cookie(source->file->object, index);
			index += other->ops == &usdt_source && !other->program->left_out;
		}
	}
	return 0;
}

static int usdt__attach(const struct source *source, const struct attach_context *context,
			struct error *err)
{
	return set_up_maps(source, usdt_maps__fill, err) ?: carrier__attach(source, context, err);
}

const struct source_ops usdt_source = {
	.prog_type = BPF_PROG_TYPE_KPROBE,
	.tasks = TASKS_ALL,
	.has_trace_events = true,
	.resolve = source__find_trace_events,
	.prepare = usdt__prepare,
	.cookie = usdt__cookie,
	.attach = usdt__attach,
};
