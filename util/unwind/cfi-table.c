// SPDX-License-Identifier: GPL-2.0-only
/* libdw finds the rule for an address. That lookup is slow, so every rule is cached. */
#include "util/unwind/cfi-table.h"

#include <dwarf.h>

#include "util/sym/dwarf-file.h"

/* The most code at an ELF entry point. In glibc's ld.so on x86-64, that code has no CFI. */
#define START_CODE_SIZE 128
/* The offset from the stack pointer to the saved registers in arm64's struct rt_sigframe. */
#define ARM64_SIGNAL_REGS 312

const struct cfi_rule cfi_missing = { .kind = CFI_MISSING },
		      cfi_unmapped = { .kind = CFI_UNMAPPED },
		      cfi_uprobes_page = { .kind = CFI_UPROBES_PAGE };

const struct cfi_rule *cfi_rule__at_entry(const struct unwind_arch *arch)
{
	static const struct cfi_place pushed = { .reg = 16, .offset = -8 };
	static const struct cfi_rule x86 = { .kind = CFI_FOUND,
					     .return_reg = 16,
					     .cfa = { .reg = 7, .offset = 8 },
					     .nr_saved = 1,
					     .saved = &pushed };
	static const struct cfi_rule arm64 = { .kind = CFI_FOUND, .return_reg = 30, .cfa.reg = 31 };

	return arch->link ? &arm64 : &x86;
}

const struct cfi_place *cfi_rule__saved(const struct cfi_rule *rule, int reg)
{
	for (int i = 0; i < rule->nr_saved; i++) {
		if (rule->saved[i].reg == reg)
			return &rule->saved[i];
	}
	return NULL;
}

int cfi_table__init(struct cfi_table *table, const struct unwind_arch *arch,
		    const struct elf_file *file, find_dwarf_fn find_dwarf, void *arg)
{
	static const char *const plts[] = { ".plt", ".plt.got", ".plt.sec", ".iplt" };
	GElf_Phdr phdr;
	GElf_Shdr shdr;
	GElf_Sym sym;

	*table = (struct cfi_table){ .arch = arch,
				     .eh_frame = dwarf_file__eh_frame(file->elf),
				     .is_loader = elf_file__is_loader(file),
				     .find_dwarf = find_dwarf,
				     .arg = arg };
	for (int i = 0; gelf_getphdr(file->elf, i, &phdr); i++) {
		if (phdr.p_type == PT_LOAD && vec__append(&table->segments, phdr))
			return -ENOMEM;
	}
	for (size_t i = 0; i < ARRAY_SIZE(plts); i++) {
		if (elf_file__section_by_name(file, plts[i], &shdr) &&
		    vec__append(&table->plts, shdr))
			return -ENOMEM;
	}
	/* Ignore e_entry in a library, where older linkers set it to the start of the code. */
	if (elf_file__is_program(file) || table->is_loader)
		table->entry = file->ehdr.e_entry;
	if (arch->link && elf_file__find_symbol(file, SHT_DYNSYM, "__kernel_rt_sigreturn", &sym))
		table->sigreturn = sym.st_value;
	return 0;
}

void cfi_table__exit(struct cfi_table *table)
{
	dwarf_cfi_end(table->eh_frame);
	vec__exit(&table->segments);
	vec__exit(&table->plts);
	hash_map__exit(&table->rules);
	hash_map__exit(&table->interned);
}

/* Returns the table's one copy of the @size bytes at @data, or NULL. */
static const void *intern(struct cfi_table *table, const void *data, size_t size)
{
	const void *value = hash_map__findnew(&table->interned, data, size, 0, NULL);

	return value ? hash_map__key(value) : NULL;
}

static bool keep_expr(struct cfi_table *table, struct cfi_place *place, const Dwarf_Op *ops,
		      size_t nr)
{
	place->expr = (struct cfi_expr){ intern(table, ops, nr * sizeof(*ops)), nr };
	return place->expr.ops;
}

static int keep_saved(struct cfi_table *table, struct cfi_rule *rule, const struct cfi_place *saved,
		      int nr)
{
	rule->saved = intern(table, saved, nr * sizeof(*saved));
	if (!rule->saved)
		return -ENOMEM;
	rule->nr_saved = nr;
	rule->kind = rule->kind ?: CFI_FOUND;
	return 0;
}

static int read_rule(struct cfi_table *table, Dwarf_Frame *frame, struct cfi_rule *rule)
{
	const struct unwind_arch *arch = table->arch;
	const int return_reg = dwarf_frame_info(frame, NULL, NULL, &rule->signal_frame);
	struct cfi_place saved[CFI_MAX_REGS];
	Dwarf_Op room[3], *ops;
	int nr_saved = 0;
	size_t nr;

	if (return_reg < 0 || return_reg > arch->pc || dwarf_frame_cfa(frame, &ops, &nr) || !nr)
		return 0;
	rule->return_reg = return_reg;
	if (nr == 1 && ops->atom == DW_OP_bregx && ops->number < CFI_MAX_REGS)
		rule->cfa = (struct cfi_place){ .reg = ops->number, .offset = ops->number2 };
	else if (!keep_expr(table, &rule->cfa, ops, nr))
		return -ENOMEM;
	for (int reg = 0; reg <= arch->pc; reg++) {
		struct cfi_place *place = &saved[nr_saved];

		if (reg == arch->sp || dwarf_frame_register(frame, reg, room, &ops, &nr))
			continue;
		/* With no operations, libdw means "undefined" if @ops is set, else "unchanged". */
		if (!nr) {
			if (ops && reg == rule->return_reg)
				rule->kind = CFI_OUTERMOST;
			continue;
		}
		*place = (struct cfi_place){ .reg = reg };
		nr_saved++;
		if (nr == 2 && ops[0].atom == DW_OP_call_frame_cfa &&
		    ops[1].atom == DW_OP_plus_uconst)
			place->offset = ops[1].number;
		else if (!keep_expr(table, place, ops, nr))
			return -ENOMEM;
	}
	return keep_saved(table, rule, saved, nr_saved);
}

/*
 * Builds the rule for arm64's signal trampoline. The vDSO has no CFI for it, because unwinders are
 * expected to know the kernel's signal frame.
 */
static int make_signal_rule(struct cfi_table *table, struct cfi_rule *rule)
{
	const struct unwind_arch *arch = table->arch;
	struct cfi_place saved[CFI_MAX_REGS];
	int nr = 0;

	*rule = (struct cfi_rule){ .signal_frame = true, .return_reg = arch->pc };
	for (int reg = 0; reg <= arch->pc; reg++) {
		const Dwarf_Op ops[] = {
			{ .atom = DW_OP_bregx,
			  .number = arch->sp,
			  .number2 = ARM64_SIGNAL_REGS + reg * sizeof(u64) },
			{ .atom = DW_OP_deref },
		};
		struct cfi_place *place = reg == arch->sp ? &rule->cfa : &saved[nr++];

		*place = (struct cfi_place){ .reg = reg };
		if (!keep_expr(table, place, ops, reg == arch->sp ? 2 : 1))
			return -ENOMEM;
	}
	return keep_saved(table, rule, saved, nr);
}

static bool link_address(const struct cfi_table *table, u64 offset, u64 *addr)
{
	vec__for_each(segment, &table->segments) {
		if (offset - segment->p_offset < segment->p_filesz) {
			*addr = offset - segment->p_offset + segment->p_vaddr;
			return true;
		}
	}
	return false;
}

static bool is_in_plt(const struct cfi_table *table, u64 addr)
{
	vec__for_each(plt, &table->plts) {
		if (addr - plt->sh_addr < plt->sh_size)
			return true;
	}
	return false;
}

static bool is_start_code(const struct cfi_table *table, u64 addr)
{
	return table->entry && addr - table->entry < START_CODE_SIZE;
}

static int load_rule(struct cfi_table *table, u64 offset, struct cfi_rule *rule)
{
	Dwarf_Frame *frame = NULL;
	u64 addr;
	int ret;

	if (!link_address(table, offset, &addr))
		return 0;
	/*
	 * Match the trampoline's two instructions, and the byte before them, because a return
	 * address is looked up minus 1.
	 */
	if (table->sigreturn && addr + 1 - table->sigreturn <= 2 * sizeof(u32))
		return make_signal_rule(table, rule);
	if (dwarf_cfi_addrframe(table->eh_frame, addr, &frame)) {
		/* Some linkers emit no CFI for PLT stubs. A stub sets up no frame. */
		if (is_in_plt(table, addr)) {
			*rule = *cfi_rule__at_entry(table->arch);
			return 0;
		}
		/* Every stack that is taken while a program is loaded ends here. */
		if (table->is_loader && is_start_code(table, addr)) {
			rule->kind = CFI_OUTERMOST;
			return 0;
		}
		if (!table->find_dwarf)
			return 0;
		/* Go, and C built without unwind tables, have only .debug_frame. */
		if (dwarf_cfi_addrframe(dwarf_getcfi(table->find_dwarf(table->arg)), addr,
					&frame)) {
			if (is_start_code(table, addr))
				rule->kind = CFI_OUTERMOST;
			return 0;
		}
	}
	ret = read_rule(table, frame, rule);
	free(frame);
	return ret;
}

const struct cfi_rule *cfi_table__find(struct cfi_table *table, u64 offset)
{
	const struct cfi_rule **known =
		hash_map__findnew(&table->rules, &offset, sizeof(offset), sizeof(*known), NULL);
	struct cfi_rule rule = {};

	if (!known || *known)
		return known ? *known : NULL;
	if (load_rule(table, offset, &rule))
		return NULL;
	rule.in_python = table->is_python;
	return *known = intern(table, &rule, sizeof(rule));
}
