# shellcheck shell=bash
# The direct caller is in a -g stack exactly once, at whichever instruction the sample is.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

before_at_each_instruction() {
	aarch64-linux-gnu-gcc --sysroot="$("$TOP/scripts/arm64" root)" -x assembler -o steps - <<-'EOF'
		.macro begin name
			.globl \name
			.type \name, %function
			\name:
		.endm
		.macro enter
			stp x29, x30, [sp, -16]!
			.cfi_def_cfa_offset 16
			.cfi_offset x29, -16
			.cfi_offset x30, -8
			mov x29, sp
		.endm
		.macro leave
			ldp x29, x30, [sp], 16
			.cfi_restore x29
			.cfi_restore x30
			.cfi_def_cfa_offset 0
			ret
		.endm

		begin main; .cfi_startproc
			enter; bl outer; mov x0, 0; leave
		.cfi_endproc; .size main, . - main

		begin outer; .cfi_startproc
			enter; bl framed; bl bare; bl late; mov x0, 2; bl again; leave
		.cfi_endproc; .size outer, . - outer

		begin framed; .cfi_startproc
			enter; bl leaf; mov x30, 5; leave
		.cfi_endproc; .size framed, . - framed

		begin leaf; .cfi_startproc
			mov x0, 1; ret
		.cfi_endproc; .size leaf, . - leaf

		// It has no CFI.
		begin bare
			mov x0, 1; ret
		.size bare, . - bare

		// Its CFI comes after the whole prologue.
		begin late; .cfi_startproc
			stp x29, x30, [sp, -16]!; mov x29, sp; mov x0, 1
			.cfi_def_cfa_offset 16; .cfi_offset x29, -16; .cfi_offset x30, -8
			leave
		.cfi_endproc; .size late, . - late

		begin again; .cfi_startproc
			cbnz x0, 1f; ret
		1:	enter; sub x0, x0, 1; bl again; leave
		.cfi_endproc; .size again, . - again
	EOF
	local place sections=()
	for place in framed+{0,4,8,12,16,20} leaf+{0,4} bare+{0,4} late+{0,4,8,12} again+4; do
		sections+=("exec=./steps;force=yes;${place/+/_}=$place" 1)
	done
	object a.o "${sections[@]}"
}
guest_at_each_instruction() {
	record -g -e a.o ./steps
}
check_at_each_instruction() {
	expect_status 0 perf-bpf script -i perf.data -F event,ip,sym
	awk -v RS= '{ line = ""
		for (i = 3; i <= NF && $(i - 2) != "main"; i += 2) line = line " " $i
		print line }' out | uniq -c | tr -s ' ' >stacks.txt
	diff - stacks.txt <<-'EOF'
		 3 framed outer main
		 2 leaf framed outer main
		 3 framed outer main
		 2 bare outer main
		 4 late outer main
		 1 again again again outer main
	EOF
	expect_status 0 perf-bpf report --folded -i perf.data
	expect_equal 'stacks through outer' "$(grep -cE ';main;outer;(framed|framed;leaf|bare|late|again;again;again) 1$' out)" 15
}
