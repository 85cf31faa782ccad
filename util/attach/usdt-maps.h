/* SPDX-License-Identifier: GPL-2.0-only */
/* Fills the maps that tell an object's programs where the arguments of their USDT markers are. */
#ifndef UTIL_ATTACH_USDT_MAPS_H
#define UTIL_ATTACH_USDT_MAPS_H

#include "util/probe/probe-event.h"

struct bpf_object;

/* Sizes the maps, before the load. @tevs are the events of all USDT programs in @object. */
int usdt_maps__size(struct bpf_object *object, const tevs_t *tevs, struct error *err);
/* Fills the maps, after the load. @tevs must be the same as for usdt_maps__size(). */
int usdt_maps__fill(struct bpf_object *object, const tevs_t *tevs, struct error *err);
/* Returns the BPF cookie for the event at @index in those @tevs, or 0 if none is needed. */
u64 usdt_maps__cookie(const struct bpf_object *object, size_t index);

/* Returns true if @tev has an argument that BPF can read but tracefs cannot. */
bool usdt_maps__needs_gate(const struct probe_trace_event *tev);
/* Returns the number of entries that a map of the sites of @tev needs. */
size_t usdt_maps__entries(const struct probe_trace_event *tev);
/* Writes the sites of @tev into @fd, the marker_sites map of a gate. */
int usdt_maps__fill_gate(int fd, const struct probe_trace_event *tev, struct error *err);

#endif
