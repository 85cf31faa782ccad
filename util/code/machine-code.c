// SPDX-License-Identifier: GPL-2.0-only
#include "util/code/machine-code.h"

#include <dwarf.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/sym/dwarf-file.h"

#define SWEEP_BYTES_MAX	   4096
#define FUNCTION_BYTES_MAX (16 * MiB)
/* The reach of an x86 jump with an 8-bit displacement, including the instruction's length. */
#define NEAR_REACH (128 + MACHINE_INSN_MAX)
/* Decoding that starts inside an instruction resynchronizes well within this many bytes. */
#define LEAD_IN		 256
#define PROLOGUE_BYTES	 64
#define ATOMIC_BYTES_MAX 64

void machine_code__init(struct machine_code *code, const struct elf_file *file)
{
	const u16 machine = file->ehdr.e_machine;

	*code = (struct machine_code){ .file = file };
	if (machine == EM_X86_64 || machine == EM_386)
		code->isa = machine == EM_386 ? &i386_isa : &x86_64_isa;
	else if (machine == EM_AARCH64)
		code->isa = &arm64_isa;
}

void machine_code__exit(struct machine_code *code)
{
	free(code->far_targets);
	if (code->cfi)
		dwarf_cfi_end(code->cfi);
}

static size_t read_at(const struct machine_code *code, u64 addr, u8 *bytes, size_t size)
{
	ssize_t got = 0;
	u64 offset;

	if (code->isa && elf_file__code_offset(code->file, addr, &offset))
		got = pread(code->file->fd, bytes, size, offset);
	return max(got, (ssize_t)0);
}

bool machine_code__decode(const struct machine_code *code, u64 addr, struct machine_insn *insn)
{
	u8 bytes[MACHINE_INSN_MAX];
	size_t size = read_at(code, addr, bytes, sizeof(bytes));

	return size && code->isa->decode(bytes, size, insn);
}

static bool sweep_finds_jump(const struct machine_code *code, u64 from, size_t size, u64 target)
{
	u8 bytes[SWEEP_BYTES_MAX];
	struct machine_insn insn;

	size = read_at(code, from, bytes, min(size, sizeof(bytes)));
	for (size_t at = 0; at < size;) {
		if (!code->isa->decode(bytes + at, size - at, &insn)) {
			at += code->isa->align;
			continue;
		}
		if (insn.jumps && from + at + insn.distance == target)
			return true;
		at += insn.len;
	}
	return false;
}

bool machine_code__loops_to(const struct machine_code *code, u64 addr, u64 size)
{
	struct machine_insn first;

	return machine_code__decode(code, addr, &first) && !first.starts_frame &&
	       sweep_finds_jump(code, addr, size, addr);
}

/* Returns how many of the @wanted bytes before @addr are also code. */
static size_t room_before(const struct machine_code *code, u64 addr, size_t wanted)
{
	u64 offset;

	while (wanted && !elf_file__code_offset(code->file, addr - wanted, &offset))
		wanted -= code->isa->align;
	return wanted;
}

static bool mark_far_targets(struct machine_code *code, const GElf_Phdr *phdr)
{
	const size_t size = phdr->p_offset < code->file_size ?
				    min(phdr->p_filesz, code->file_size - phdr->p_offset) :
				    0;
	u8 *bytes = malloc(size + 1);
	bool whole = bytes && pread(code->file->fd, bytes, size, phdr->p_offset) == (ssize_t)size;
	s64 distance;

	for (size_t at = 0; whole && at < size; at += code->isa->align) {
		if (code->isa->may_branch_far(bytes + at, size - at, &distance) &&
		    at + distance < size) {
			u64 target = phdr->p_offset + at + distance;

			code->far_targets[target / 8] |= 1 << target % 8;
		}
	}
	free(bytes);
	return whole;
}

/*
 * Marks the targets of long branches in the whole file. Jumps also cross between functions, for
 * example from a cold part or in assembly code.
 */
static bool find_far_targets(struct machine_code *code)
{
	GElf_Phdr phdr;

	code->far_targets = calloc(code->file_size / 8 + 1, 1);
	for (int i = 0; code->far_targets && gelf_getphdr(code->file->elf, i, &phdr); i++) {
		if (phdr.p_type == PT_LOAD && phdr.p_flags & PF_X &&
		    !mark_far_targets(code, &phdr)) {
			free(code->far_targets);
			code->far_targets = NULL;
		}
	}
	return code->far_targets;
}

bool machine_code__is_branch_target(struct machine_code *code, u64 before, u64 addr)
{
	const size_t lead = room_before(code, before, (size_t)LEAD_IN * 2);
	u64 offset;

	if (!code->far_targets) {
		code->file_size = max(lseek(code->file->fd, 0, SEEK_END), (off_t)0);
		if (!find_far_targets(code))
			return true;
	}
	return !elf_file__code_offset(code->file, addr, &offset) || offset >= code->file_size ||
	       code->far_targets[offset / 8] >> offset % 8 & 1 ||
	       sweep_finds_jump(code, before - lead, lead, addr) ||
	       sweep_finds_jump(code, before, addr - before + NEAR_REACH, addr);
}

size_t machine_code__go_stack_check(const struct machine_code *code, u64 addr)
{
	u8 bytes[PROLOGUE_BYTES];
	size_t size = read_at(code, addr, bytes, sizeof(bytes));

	return size && code->isa->go_stack_check ? code->isa->go_stack_check(bytes, size) : 0;
}

bool machine_code__is_in_atomic(const struct machine_code *code, u64 addr)
{
	u8 bytes[ATOMIC_BYTES_MAX];
	size_t size;

	if (!code->isa || !code->isa->ends_in_atomic)
		return false;
	size = room_before(code, addr, sizeof(bytes));
	return code->isa->ends_in_atomic(bytes, read_at(code, addr - size, bytes, size));
}

bool machine_code__is_not_called(struct machine_code *code, u64 addr)
{
	bool is_signal_frame = false, odd;
	Dwarf_Frame *frame;
	Dwarf_Op *cfa;
	size_t nr = 0;

	if (!code->cfi_tried)
		code->cfi = dwarf_file__eh_frame(code->file->elf);
	code->cfi_tried = true;
	if (!code->isa || !code->cfi || dwarf_cfi_addrframe(code->cfi, addr, &frame))
		return false;
	dwarf_frame_info(frame, NULL, NULL, &is_signal_frame);
	odd = !dwarf_frame_cfa(frame, &cfa, &nr) && nr == 1 && cfa->atom == DW_OP_bregx &&
	      (cfa->number != code->isa->sp || cfa->number2 != code->isa->cfa_offset);
	free(frame);
	return odd || is_signal_frame;
}

bool machine_code__find_exits(const struct machine_code *code, u64 addr, u64 size,
			      struct function_exits *exits)
{
	u8 *bytes = size && size <= FUNCTION_BYTES_MAX ? malloc(size) : NULL;
	bool ok = bytes && read_at(code, addr, bytes, size) == size;
	struct machine_insn insn;

	for (u64 at = 0; ok && at < size; at += insn.len) {
		ok = code->isa->decode(bytes + at, size - at, &insn);
		if (ok && insn.returns && insn.verdict == UPROBE_WORKS)
			ok = !vec__append(&exits->returns, addr + at);
		else if (ok && insn.jumps && at + insn.distance >= size)
			ok = !vec__append(&exits->jumps, addr + at + insn.distance);
	}
	free(bytes);
	return ok;
}

void function_exits__exit(struct function_exits *exits)
{
	vec__exit(&exits->returns);
	vec__exit(&exits->jumps);
}
