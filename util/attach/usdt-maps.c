// SPDX-License-Identifier: GPL-2.0-only
#include "util/attach/usdt-maps.h"

#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <string.h>

#include "util/fetch/abi.h"
#include "util/object/usdt-args.h"
#include "util/object/usdt-sites.h"
#include "util/probe/site-marks.h"

#define LIBBPF_SPECS_MAP USDT_MAP_PREFIX "specs"

_Static_assert(USDT_SITE_ARGS == USDT_ARGS_MAX && USDT_PAGE_MASK == UPROBE_PAGE_SIZE - 1,
	       "the BPF side has its own copies");

/*
 * The value type of libbpf's own USDT map, whose layout libbpf keeps stable. bpf_usdt_arg_size() is
 * inline and cannot be replaced, so it still reads that map, indexed by the BPF cookie.
 */
struct libbpf_spec {
	struct {
		u8 place[15];
		u8 unused_bits;
	} args[USDT_ARGS_MAX];
	u64 cookie;
	u16 nr_args;
};

size_t usdt_maps__entries(const struct probe_trace_event *tev)
{
	return 2 * tev->sites.nr;
}

bool usdt_maps__needs_gate(const struct probe_trace_event *tev)
{
	vec__for_each(site, &tev->sites) {
		for (size_t i = 0; site->operands && i < tev->args.nr; i++) {
			if (site->fetches[i].base == FETCH_MISSING && !site->operands[i].unreadable)
				return true;
		}
	}
	return false;
}

int usdt_maps__size(struct bpf_object *object, const tevs_t *tevs, struct error *err)
{
	struct bpf_map *sites = bpf_object__find_map_by_name(object, USDT_SITES_MAP);
	struct bpf_map *specs = bpf_object__find_map_by_name(object, LIBBPF_SPECS_MAP);
	size_t entries = 1;
	bool read = sites;

	vec__for_each(tev, tevs) {
		entries += usdt_maps__entries(*tev);
		read |= usdt_maps__needs_gate(*tev);
	}
	if (specs)
		bpf_map__set_max_entries(specs, tevs->nr + 1);
	if (sites)
		bpf_map__set_max_entries(sites, entries);
	return read ? site_marks__assign(tevs, err) : 0;
}

static const struct btf_type *add_member_offset(const struct btf *btf, const struct btf_type *type,
						const char *name, u64 *offset)
{
	for (u32 i = 0; type && btf_is_composite(type) && i < btf_vlen(type); i++) {
		const struct btf_member *member = btf_members(type) + i;

		if (strcmp(btf__name_by_offset(btf, member->name_off), name) == 0) {
			*offset += btf_member_bit_offset(type, i) / 8;
			return btf__type_by_id(btf, member->type);
		}
	}
	return NULL;
}

/* Returns the offset of x86's thread pointer in task_struct, or 0 if the kernel has no BTF. */
static u64 find_thread_pointer(void)
{
	struct btf *btf = btf__load_vmlinux_btf();
	int id = btf ? btf__find_by_name_kind(btf, "task_struct", BTF_KIND_STRUCT) : -1;
	const struct btf_type *type = id > 0 ? btf__type_by_id(btf, id) : NULL;
	u64 offset = 0;

	type = add_member_offset(btf, type, "thread", &offset);
	type = add_member_offset(btf, type, "fsbase", &offset);
	btf__free(btf);
	return type ? offset : 0;
}

static struct usdt_site_arg describe(const struct usdt_operand *operand, u64 *thread_pointer)
{
	struct usdt_site_arg arg = { .offset = operand->offset,
				     .scale = operand->scale,
				     .size = operand->size,
				     .low_bit = operand->low_bit };

	if (!operand->unreadable && operand->thread && !*thread_pointer)
		*thread_pointer = find_thread_pointer();
	if (operand->unreadable || (operand->thread && !*thread_pointer))
		return arg;
	arg.flags = USDT_ARG_READABLE | (operand->is_signed ? USDT_ARG_SIGNED : 0) |
		    (operand->memory ? USDT_ARG_MEMORY : 0) |
		    (operand->thread ? USDT_ARG_THREAD : 0);
	if (operand->base != USDT_NO_REGISTER) {
		arg.flags |= USDT_ARG_BASE;
		arg.base = host_abi.registers[operand->base].offset;
	}
	if (operand->index != USDT_NO_REGISTER) {
		arg.flags |= USDT_ARG_INDEX;
		arg.index = host_abi.registers[operand->index].offset;
	}
	if (operand->index_is_32)
		arg.flags |= operand->index_is_signed ? USDT_ARG_INDEX_S32 : USDT_ARG_INDEX_U32;
	return arg;
}

static int add_site(int fd, const struct probe_trace_point *site, size_t nr_args,
		    u64 *thread_pointer)
{
	struct usdt_site_value value = { .shared = site->marked, .mark_offset = site->mark_offset };
	struct usdt_site_key key = { .ip = site->ip };

	if (site->marked) {
		if (bpf_map_update_elem(fd, &key, &value, BPF_ANY))
			return -errno;
		key = (struct usdt_site_key){ site->ip, true, site->mark };
	}
	value = (struct usdt_site_value){ .nr_args = nr_args };
	for (size_t i = 0; i < nr_args; i++)
		value.args[i] = describe(&site->operands[i], thread_pointer);
	value.thread_pointer = *thread_pointer;
	return bpf_map_update_elem(fd, &key, &value, BPF_ANY) ? -errno : 0;
}

static int add_sites(int fd, const struct probe_trace_event *tev, u64 *thread_pointer)
{
	int ret = 0;

	vec__for_each(site, &tev->sites)
		ret = ret ?: add_site(fd, site, tev->args.nr, thread_pointer);
	return ret;
}

int usdt_maps__fill_gate(int fd, const struct probe_trace_event *tev, struct error *err)
{
	int ret = add_sites(fd, tev, &(u64){ 0 });

	return ret ? error__sys(err, -ret, "cannot describe the marker's arguments to its gate") :
		     0;
}

static const struct bpf_map *find_libbpf_specs(const struct bpf_object *object)
{
	const struct bpf_map *map = bpf_object__find_map_by_name(object, LIBBPF_SPECS_MAP);

	return map && bpf_map__value_size(map) == sizeof(struct libbpf_spec) ? map : NULL;
}

u64 usdt_maps__cookie(const struct bpf_object *object, size_t index)
{
	return find_libbpf_specs(object) ? index + 1 : 0;
}

static int add_libbpf_spec(int fd, u32 cookie, const struct probe_trace_event *tev)
{
	struct libbpf_spec spec = { .nr_args = tev->args.nr };

	for (size_t i = 0; i < tev->args.nr; i++) {
		const struct probe_trace_arg *field = &tev->args.items[i];

		spec.args[i].unused_bits = 64 - (field->bit_size ?: 8 * field->size);
	}
	return bpf_map_update_elem(fd, &cookie, &spec, BPF_ANY) ? -errno : 0;
}

int usdt_maps__fill(struct bpf_object *object, const tevs_t *tevs, struct error *err)
{
	const struct bpf_map *sites = bpf_object__find_map_by_name(object, USDT_SITES_MAP);
	const struct bpf_map *specs = find_libbpf_specs(object);
	u64 thread_pointer = 0;
	int ret = 0;

	for (size_t i = 0; !ret && i < tevs->nr; i++) {
		const struct probe_trace_event *tev = tevs->items[i];

		if (specs)
			ret = add_libbpf_spec(bpf_map__fd(specs), usdt_maps__cookie(object, i),
					      tev);
		if (!ret && sites)
			ret = add_sites(bpf_map__fd(sites), tev, &thread_pointer);
	}
	return ret ? error__sys(err, -ret, "cannot describe the markers' arguments to it") : 0;
}
