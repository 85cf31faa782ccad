/* SPDX-License-Identifier: GPL-2.0-only */
/* x86-64 functions that start with awkward instructions. insns-main.c says what each does. */
	.macro function name
	.globl \name
	.type \name, @function
	.balign 16
\name:
	.endm
	.macro end name
	ret
	.size \name, . - \name
	.endm

	.text
function moved_lock
	lock incl (%rdi)
end moved_lock

function moved_segment
	.byte 0x2e, 0x2e
	lea 1(%rdi), %rax
end moved_segment

function moved_avx_refused
	vmovd %edi, %xmm0
	vpxor %xmm1, %xmm1, %xmm1
	movd %xmm0, %eax
end moved_avx_refused

function moved_avx_jump
	vmovq %xmm0, %rax
end moved_avx_jump

function moved_avx_return
	vcmpltsd %xmm1, %xmm0, %xmm0
	vmovq %xmm0, %rcx
	mov %rcx, %rax
end moved_avx_return

function stuck_xadd
	lock xadd %esi, (%rdi)
	mov %esi, %eax
end stuck_xadd

function stuck_before_loop
	lock incl (%rdi)
1:	dec %esi
	jnz 1b
end stuck_before_loop

function stuck_before_far_entry
	lock incl (%rdi)
.Lfar_entry:
	mov %esi, %eax
end stuck_before_far_entry
	.skip 1024, 0xcc
function far_caller
	jmp .Lfar_entry
end far_caller

function harms_avx
	vmovq %xmm0, %rax
1:	pause
	test %rax, %rax
	jz 1b
end harms_avx

function harms_xchg
	xchg %r8, %rax
end harms_xchg

function harms_pushf
	pushf
	pop %rax
	and $0x100, %eax
end harms_pushf

function harms_rep
	rep movsb
end harms_rep

function own_pid
	mov $39, %eax
	jmp harms_syscall
end own_pid

function harms_syscall
	syscall
end harms_syscall

	.section .note.GNU-stack, "", @progbits
