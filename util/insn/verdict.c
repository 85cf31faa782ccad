// SPDX-License-Identifier: GPL-2.0-only
#include "util/insn/verdict.h"

#include <linux/filter.h>

#include "util/base/buf.h"
#include "util/base/log.h"

int verdict__normalize(struct bpf_program *prog, int kept, struct error *err)
{
	/*
	 * Each exit becomes a jump to this epilogue, which is appended. No instruction moves, so
	 * libbpf's relocations stay valid.
	 */
	const struct bpf_insn epilogue[] = {
		BPF_JMP32_IMM(BPF_JEQ, BPF_REG_0, 0, kept),
		BPF_MOV64_IMM(BPF_REG_0, kept),
		BPF_EXIT_INSN(),
	};
	const size_t nr = bpf_program__insn_cnt(prog);
	size_t redirected = 0, too_far = 0;
	struct bpf_insn *insns;
	struct buf copy = {};
	int ret;

	buf__add(&copy, bpf_program__insns(prog), nr * sizeof(*insns));
	buf__add(&copy, epilogue, sizeof(epilogue));
	insns = (struct bpf_insn *)copy.data;
	for (size_t i = 0; !copy.failed && i < nr; i++) {
		if (insns[i].code != (BPF_JMP | BPF_EXIT))
			continue;
		if (nr - i - 1 > INT16_MAX) {
			too_far++;
			continue;
		}
		insns[i] = BPF_JMP_IMM(BPF_JA, 0, 0, nr - i - 1);
		redirected++;
	}
	if (too_far)
		pr_warning(
			"the program %s is so long that only odd results are sure to keep a sample",
			bpf_program__name(prog));
	ret = copy.failed ? -ENOMEM : 0;
	if (redirected)
		ret = bpf_program__set_insns(prog, insns, nr + ARRAY_SIZE(epilogue));
	buf__exit(&copy);
	return ret ? error__sys(err, -ret, "cannot change its instructions") : 0;
}

static bool sets_zero(const struct bpf_insn *insn)
{
	return (insn->code == (BPF_ALU64 | BPF_MOV | BPF_K) ||
		insn->code == (BPF_ALU | BPF_MOV | BPF_K)) &&
	       insn->dst_reg == BPF_REG_0 && !insn->imm;
}

/* Checks that every exit follows "r0 = 0", that nothing jumps to an exit, and for no tail call. */
bool verdict__is_always_zero(const struct bpf_program *prog)
{
	const struct bpf_insn *insns = bpf_program__insns(prog);
	const size_t nr = bpf_program__insn_cnt(prog);

	for (size_t i = 0; i < nr; i++) {
		const u8 class = BPF_CLASS(insns[i].code), op = BPF_OP(insns[i].code);
		const size_t to = i + 1 + insns[i].off;

		if (class != BPF_JMP && class != BPF_JMP32)
			continue;
		if (op == BPF_EXIT ? !i || !sets_zero(&insns[i - 1]) :
		    op == BPF_CALL ? !insns[i].src_reg && insns[i].imm == BPF_FUNC_tail_call :
				     to >= nr || insns[to].code == (BPF_JMP | BPF_EXIT))
			return false;
	}
	return true;
}
