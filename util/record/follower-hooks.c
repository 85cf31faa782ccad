// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/follower-hooks.h"

#include <bpf/bpf.h>

#include "util/base/file.h"
#include "util/object/assembler.h"
#include "util/sys/privilege.h"

/* Places on the stack. R6 holds the tracepoint's arguments. */
#define KEY   (-8)
#define VALUE (-16)

struct hook {
	const struct follow_config *config;
	int config_fd, tasks_fd;
	struct assembly code;
};

/* Jumps forward if R0 compares so with 0. */
static size_t jump_if(struct hook *hook, u8 comparison)
{
	return assemble(&hook->code, BPF_JMP_IMM(comparison, BPF_REG_0, 0, 0));
}

static void key_from_argument(struct hook *hook, int index)
{
	assemble(&hook->code, BPF_LDX_MEM(BPF_DW, BPF_REG_0, BPF_REG_6, index * sizeof(u64)),
		 BPF_STX_MEM(BPF_DW, BPF_REG_10, BPF_REG_0, KEY));
}

/* The helper for a namespace gives 0 for a task that is not in it, and that is no key. */
static void key_from_tid(struct hook *hook)
{
	if (hook->config->ns_ino)
		assemble(&hook->code, BPF_LD_IMM64(BPF_REG_1, hook->config->ns_dev),
			 BPF_LD_IMM64(BPF_REG_2, hook->config->ns_ino),
			 BPF_STACK_ADDRESS(BPF_REG_3, KEY),
			 BPF_MOV64_IMM(BPF_REG_4, sizeof(struct bpf_pidns_info)),
			 BPF_EMIT_CALL(BPF_FUNC_get_ns_current_pid_tgid),
			 BPF_LDX_MEM(BPF_W, BPF_REG_0, BPF_REG_10, KEY));
	else
		assemble(&hook->code, BPF_EMIT_CALL(BPF_FUNC_get_current_pid_tgid),
			 BPF_MOV32_REG(BPF_REG_0, BPF_REG_0));
	assemble(&hook->code, BPF_STX_MEM(BPF_DW, BPF_REG_10, BPF_REG_0, KEY));
}

static void call_on_key(struct hook *hook, enum bpf_func_id helper)
{
	assemble(&hook->code, BPF_LD_MAP_FD(BPF_REG_1, hook->tasks_fd),
		 BPF_STACK_ADDRESS(BPF_REG_2, KEY), BPF_EMIT_CALL(helper));
}

static void add_task(struct hook *hook, int argument)
{
	size_t added;

	key_from_argument(hook, argument);
	assemble(&hook->code, BPF_ST_MEM(BPF_DW, BPF_REG_10, VALUE, 0),
		 BPF_STACK_ADDRESS(BPF_REG_3, VALUE), BPF_MOV64_IMM(BPF_REG_4, BPF_ANY));
	call_on_key(hook, BPF_FUNC_map_update_elem);
	added = jump_if(hook, BPF_JEQ);
	assemble(&hook->code, BPF_LD_MAP_VALUE(BPF_REG_1, hook->config_fd, 0),
		 BPF_MOV64_IMM(BPF_REG_2, 1),
		 BPF_ATOMIC_OP(BPF_W, BPF_ADD, BPF_REG_1, BPF_REG_2,
			       offsetof(struct follow_config, overflows)));
	assembly__land(&hook->code, added);
}

/* (task) */
static void on_exit_of_task(struct hook *hook)
{
	key_from_argument(hook, 0);
	call_on_key(hook, BPF_FUNC_map_delete_elem);
	key_from_tid(hook);
	call_on_key(hook, BPF_FUNC_map_delete_elem);
}

/* (task, old tid). A workload starts here, and a thread that execs gets another tid. */
static void on_exec(struct hook *hook)
{
	size_t known, other;

	if (hook->config->ns_ino)
		key_from_tid(hook);
	else
		key_from_argument(hook, 1);
	call_on_key(hook, BPF_FUNC_map_delete_elem);
	known = jump_if(hook, BPF_JEQ);
	assemble(&hook->code, BPF_ST_MEM(BPF_W, BPF_REG_10, KEY + 4, KEY_WAITING >> 32));
	call_on_key(hook, BPF_FUNC_map_delete_elem);
	other = jump_if(hook, BPF_JNE);
	assembly__land(&hook->code, known);
	add_task(hook, 0);
	assembly__land(&hook->code, other);
}

/* (parent, child) */
static void on_fork(struct hook *hook)
{
	size_t known, other;

	key_from_argument(hook, 0);
	call_on_key(hook, BPF_FUNC_map_lookup_elem);
	known = jump_if(hook, BPF_JNE);
	key_from_tid(hook);
	call_on_key(hook, BPF_FUNC_map_lookup_elem);
	other = jump_if(hook, BPF_JEQ);
	assembly__land(&hook->code, known);
	add_task(hook, 1);
	assembly__land(&hook->code, other);
}

static const struct {
	const char *tracepoint;
	void (*add_body)(struct hook *hook);
} hooks[] = {
	[HOOK_EXIT] = { "sched_process_exit", on_exit_of_task },
	[HOOK_EXEC] = { "sched_process_exec", on_exec },
	[HOOK_FORK] = { "sched_process_fork", on_fork },
};

int follower_hook__attach(enum follower_hook kind, const struct follow_config *config,
			  int config_fd, int tasks_fd, struct error *err)
{
	struct hook hook = { .config = config, .config_fd = config_fd, .tasks_fd = tasks_fd };
	int prog = -ENOMEM, link;

	assemble(&hook.code, BPF_MOV64_REG(BPF_REG_6, BPF_REG_1));
	hooks[kind].add_body(&hook);
	assemble(&hook.code, BPF_MOV64_IMM(BPF_REG_0, 0), BPF_EXIT_INSN());
	if (!hook.code.failed)
		prog = bpf_prog_load(BPF_PROG_TYPE_RAW_TRACEPOINT, "perf_bpf_follow", "GPL",
				     hook.code.insns.items, hook.code.insns.nr, NULL);
	assembly__exit(&hook.code);

	link = prog < 0 ? prog : bpf_raw_tracepoint_open(hooks[kind].tracepoint, prog);
	file__close(&prog);
	if (link >= 0)
		return link;
	error__sys(err, -link, "cannot follow the target through %s", hooks[kind].tracepoint);
	return privilege__explain(err, PRIVILEGE_BPF);
}
