/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * EMBED() links the file @path into the program. Its bytes run from SYMBOL up to SYMBOL_end, and a
 * NUL follows them.
 */
#ifndef UTIL_BASE_EMBED_H
#define UTIL_BASE_EMBED_H

#define EMBED(symbol, path)                                                                     \
	__asm__(".pushsection .rodata\n.balign 8\n" #symbol ":\n.incbin \"" path "\"\n" #symbol \
		"_end:\n.byte 0\n.popsection");                                                 \
	extern const char(symbol)[] __attribute__((visibility("hidden"))),                      \
		symbol##_end[] __attribute__((visibility("hidden")))

/* Embeds the BPF object that the build compiles from util/@name.bpf.c. */
#define EMBED_BPF(symbol, name) EMBED(symbol, BUILD_DIR "/util/" name ".bpf.o")

#endif
