/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells an object's programs where the arguments of their markers are. */
#ifndef UTIL_ATTACH_USDT_MAPS_H
#define UTIL_ATTACH_USDT_MAPS_H

#include "util/probe/probe-event.h"

struct bpf_object;

/* For both, @tevs are the events of all the object's USDT programs. This comes before the load. */
int usdt_maps__size(struct bpf_object *object, const tevs_t *tevs, struct error *err);
int usdt_maps__fill(struct bpf_object *object, const tevs_t *tevs, struct error *err);
/* The cookie that programs on the event at @index in @tevs need, or 0. */
u64 usdt_maps__cookie(const struct bpf_object *object, size_t index);

/* Whether @tev has an argument that BPF can read and tracefs cannot. */
bool usdt_maps__needs_gate(const struct probe_trace_event *tev);
/* How many entries a map of its sites needs, and the filling of a gate's. */
size_t usdt_maps__entries(const struct probe_trace_event *tev);
int usdt_maps__fill_gate(int fd, const struct probe_trace_event *tev, struct error *err);

#endif
