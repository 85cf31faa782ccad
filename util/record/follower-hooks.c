// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/follower-hooks.h"

#include <bpf/bpf.h>
#include <linux/filter.h>
#include <string.h>
#include <unistd.h>

#include "util/sys/privilege.h"

/* Places on the stack. R6 holds the tracepoint's arguments. */
#define KEY   (-8)
#define VALUE (-16)

struct assembly {
	const struct follow_config *config;
	int config_fd, tasks_fd;
	struct bpf_insn insns[96];
	int nr;
};

static void add_insns(struct assembly *as, const struct bpf_insn *insns, size_t size)
{
	memcpy(as->insns + as->nr, insns, size);
	as->nr += size / sizeof(*insns);
}

#define emit(as, ...)                                             \
	do {                                                      \
		const struct bpf_insn insns_[] = { __VA_ARGS__ }; \
		add_insns(as, insns_, sizeof(insns_));            \
	} while (0)

#define STACK_ADDRESS(reg, place) BPF_MOV64_REG(reg, BPF_REG_10), BPF_ALU64_IMM(BPF_ADD, reg, place)

/* Jumps forward, to where land() is called, if R0 compares so with 0. */
static int jump_if(struct assembly *as, u8 comparison)
{
	emit(as, BPF_JMP_IMM(comparison, BPF_REG_0, 0, 0));
	return as->nr - 1;
}

static void land(struct assembly *as, int jump)
{
	as->insns[jump].off = as->nr - jump - 1;
}

static void key_from_argument(struct assembly *as, int index)
{
	emit(as, BPF_LDX_MEM(BPF_DW, BPF_REG_0, BPF_REG_6, index * sizeof(u64)),
	     BPF_STX_MEM(BPF_DW, BPF_REG_10, BPF_REG_0, KEY));
}

/* The helper for a namespace gives 0 for a task that is not in it, and that is no key. */
static void key_from_tid(struct assembly *as)
{
	if (as->config->ns_ino)
		emit(as, BPF_LD_IMM64(BPF_REG_1, as->config->ns_dev),
		     BPF_LD_IMM64(BPF_REG_2, as->config->ns_ino), STACK_ADDRESS(BPF_REG_3, KEY),
		     BPF_MOV64_IMM(BPF_REG_4, sizeof(struct bpf_pidns_info)),
		     BPF_EMIT_CALL(BPF_FUNC_get_ns_current_pid_tgid),
		     BPF_LDX_MEM(BPF_W, BPF_REG_0, BPF_REG_10, KEY));
	else
		emit(as, BPF_EMIT_CALL(BPF_FUNC_get_current_pid_tgid),
		     BPF_MOV32_REG(BPF_REG_0, BPF_REG_0));
	emit(as, BPF_STX_MEM(BPF_DW, BPF_REG_10, BPF_REG_0, KEY));
}

static void call_on_key(struct assembly *as, enum bpf_func_id helper)
{
	emit(as, BPF_LD_MAP_FD(BPF_REG_1, as->tasks_fd), STACK_ADDRESS(BPF_REG_2, KEY),
	     BPF_EMIT_CALL(helper));
}

static void add_task(struct assembly *as, int argument)
{
	int added;

	key_from_argument(as, argument);
	emit(as, BPF_ST_MEM(BPF_DW, BPF_REG_10, VALUE, 0), STACK_ADDRESS(BPF_REG_3, VALUE),
	     BPF_MOV64_IMM(BPF_REG_4, BPF_ANY));
	call_on_key(as, BPF_FUNC_map_update_elem);
	added = jump_if(as, BPF_JEQ);
	emit(as, BPF_LD_MAP_VALUE(BPF_REG_1, as->config_fd, 0), BPF_MOV64_IMM(BPF_REG_2, 1),
	     BPF_ATOMIC_OP(BPF_W, BPF_ADD, BPF_REG_1, BPF_REG_2,
			   offsetof(struct follow_config, overflows)));
	land(as, added);
}

/* (task) */
static void on_exit_of_task(struct assembly *as)
{
	key_from_argument(as, 0);
	call_on_key(as, BPF_FUNC_map_delete_elem);
	key_from_tid(as);
	call_on_key(as, BPF_FUNC_map_delete_elem);
}

/* (task, old tid). A workload starts here, and a thread that execs gets another tid. */
static void on_exec(struct assembly *as)
{
	int known, other;

	if (as->config->ns_ino)
		key_from_tid(as);
	else
		key_from_argument(as, 1);
	call_on_key(as, BPF_FUNC_map_delete_elem);
	known = jump_if(as, BPF_JEQ);
	emit(as, BPF_ST_MEM(BPF_W, BPF_REG_10, KEY + 4, KEY_WAITING >> 32));
	call_on_key(as, BPF_FUNC_map_delete_elem);
	other = jump_if(as, BPF_JNE);
	land(as, known);
	add_task(as, 0);
	land(as, other);
}

/* (parent, child) */
static void on_fork(struct assembly *as)
{
	int known, other;

	key_from_argument(as, 0);
	call_on_key(as, BPF_FUNC_map_lookup_elem);
	known = jump_if(as, BPF_JNE);
	key_from_tid(as);
	call_on_key(as, BPF_FUNC_map_lookup_elem);
	other = jump_if(as, BPF_JEQ);
	land(as, known);
	add_task(as, 1);
	land(as, other);
}

static const struct {
	const char *tracepoint;
	void (*assemble)(struct assembly *as);
} hooks[] = {
	[HOOK_EXIT] = { "sched_process_exit", on_exit_of_task },
	[HOOK_EXEC] = { "sched_process_exec", on_exec },
	[HOOK_FORK] = { "sched_process_fork", on_fork },
};

int follower_hook__attach(enum follower_hook hook, const struct follow_config *config,
			  int config_fd, int tasks_fd, struct error *err)
{
	struct assembly as = { .config = config, .config_fd = config_fd, .tasks_fd = tasks_fd };
	int prog, link;

	emit(&as, BPF_MOV64_REG(BPF_REG_6, BPF_REG_1));
	hooks[hook].assemble(&as);
	emit(&as, BPF_MOV64_IMM(BPF_REG_0, 0), BPF_EXIT_INSN());
	link = prog = bpf_prog_load(BPF_PROG_TYPE_RAW_TRACEPOINT, "perf_bpf_follow", "GPL",
				    as.insns, as.nr, NULL);
	if (prog >= 0) {
		link = bpf_raw_tracepoint_open(hooks[hook].tracepoint, prog);
		close(prog);
	}
	if (link >= 0)
		return link;
	error__sys(err, -link, "cannot follow the target through %s", hooks[hook].tracepoint);
	return privilege__explain(err, PRIVILEGE_BPF);
}
