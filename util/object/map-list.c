// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/map-list.h"

#include <bpf/libbpf.h>
#include <string.h>

#include "util/base/text.h"
#include "util/object/usdt-args.h"

struct scan {
	map_list_t *maps;
	/* the map in each register; register fields have 4 bits */
	struct loaded_map *in[MAX_BPF_REG + 5];
	/* a program sends to a map that the scan could not identify */
	bool sends_elsewhere;
};

static struct loaded_map *find_by_fd(const map_list_t *maps, int fd)
{
	vec__for_each(map, maps) {
		if (map->fd == fd)
			return map;
	}
	return NULL;
}

static void scan_call(struct scan *scan, const struct bpf_insn *insn)
{
	int helper = insn->src_reg ? BPF_FUNC_unspec : insn->imm;

	if (helper == BPF_FUNC_perf_event_output && scan->in[BPF_REG_2])
		scan->in[BPF_REG_2]->sent_to = true;
	else if (helper == BPF_FUNC_perf_event_output)
		scan->sends_elsewhere = true;
	if ((helper == BPF_FUNC_perf_event_read || helper == BPF_FUNC_perf_event_read_value) &&
	    scan->in[BPF_REG_1])
		scan->in[BPF_REG_1]->read = true;
	memset(scan->in, 0, BPF_REG_6 * sizeof(*scan->in));
}

/* Tracks which map each register holds. The scan is linear, and ignores jumps. */
static void scan_program(struct scan *scan, const struct bpf_insn *insn, size_t count)
{
	memset(scan->in, 0, sizeof(scan->in));
	for (const struct bpf_insn *end = insn + count; insn < end; insn++) {
		u8 class = BPF_CLASS(insn->code);

		if (insn->code == (BPF_LD | BPF_IMM | BPF_DW)) {
			scan->in[insn->dst_reg] = insn->src_reg == BPF_PSEUDO_MAP_FD ?
							  find_by_fd(scan->maps, insn->imm) :
							  NULL;
			insn++;
		} else if (insn->code == (BPF_JMP | BPF_CALL)) {
			scan_call(scan, insn);
		} else if (insn->code == (BPF_ALU64 | BPF_MOV | BPF_X)) {
			scan->in[insn->dst_reg] = scan->in[insn->src_reg];
		} else if (class == BPF_ALU || class == BPF_ALU64 || class == BPF_LDX) {
			scan->in[insn->dst_reg] = NULL;
		}
	}
}

/*
 * One helper call can serve several maps, through jumps or as a function's argument. So if the
 * object sends anything, every perf event array that is not seen to be read counts as an output. An
 * unneeded output event does no harm.
 */
static void find_uses(map_list_t *maps, const struct bpf_object *object)
{
	struct scan scan = { .maps = maps };
	struct bpf_program *prog;
	bool sends;

	bpf_object__for_each_program(prog, object) {
		if (bpf_program__autoload(prog))
			scan_program(&scan, bpf_program__insns(prog), bpf_program__insn_cnt(prog));
	}
	sends = scan.sends_elsewhere;
	vec__for_each(map, maps)
		sends |= map->sent_to;
	vec__for_each(map, maps)
		map->sent_to |= sends && !map->read && map->type == BPF_MAP_TYPE_PERF_EVENT_ARRAY;
}

int map_list__read(map_list_t *maps, const struct bpf_object *object, struct error *err)
{
	struct bpf_map *map;

	bpf_object__for_each_map(map, object) {
		const struct loaded_map loaded = {
			.map = map,
			.name = bpf_map__name(map),
			.fd = bpf_map__fd(map),
			.type = bpf_map__type(map),
			.key_size = bpf_map__key_size(map),
			.value_size = bpf_map__value_size(map),
			.max_entries = bpf_map__max_entries(map),
			.flags = bpf_map__map_flags(map),
			.key_type = bpf_map__btf_key_type_id(map),
			.value_type = bpf_map__btf_value_type_id(map),
			.counts_fd = -1,
			.holds_globals = bpf_map__is_internal(map),
		};

		if (text__after(loaded.name, USDT_MAP_PREFIX))
			continue;
		if (bpf_map__autocreate(map) && vec__append(maps, loaded))
			return error__nomem(err);
	}
	find_uses(maps, object);
	return 0;
}

void map_list__read_fds(map_list_t *maps)
{
	vec__for_each(loaded, maps)
		loaded->fd = bpf_map__fd(loaded->map);
}

const struct loaded_map *map_list__find(const map_list_t *maps, const char *name)
{
	vec__for_each(map, maps) {
		if (strcmp(map->name, name) == 0)
			return map;
	}
	return NULL;
}
