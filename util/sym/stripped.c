// SPDX-License-Identifier: GPL-2.0-only
#include "util/sym/stripped.h"

#include <lzma.h>

#include "util/base/buf.h"
#include "util/sym/go-table.h"

#define UNPACKED_MAX (256 * MiB)
#define UNPACK_STEP  (256 * KiB)

static bool unpack_xz(const Elf_Data *packed, struct buf *out)
{
	lzma_stream stream = LZMA_STREAM_INIT;
	lzma_ret ret = lzma_stream_decoder(&stream, UNPACKED_MAX, 0);

	stream.next_in = packed->d_buf;
	stream.avail_in = packed->d_size;
	while (ret == LZMA_OK && out->len < UNPACKED_MAX &&
	       (stream.next_out = (u8 *)buf__reserve(out, UNPACK_STEP))) {
		stream.avail_out = UNPACK_STEP;
		ret = lzma_code(&stream, LZMA_FINISH);
		buf__commit(out, UNPACK_STEP - stream.avail_out);
	}
	lzma_end(&stream);
	return ret == LZMA_STREAM_END;
}

/* MiniDebugInfo: .gnu_debugdata is an xz-compressed ELF file with the functions not in .dynsym. */
static int for_each_mini_symbol(const struct elf_file *file, elf_symbol_fn fn, void *arg)
{
	GElf_Shdr shdr;
	const Elf_Data *packed =
		elf_getdata(elf_file__section_by_name(file, ".gnu_debugdata", &shdr), NULL);
	struct elf_file mini = { .fd = -1 };
	struct buf image = {};
	int ret = 0;

	if (packed && packed->d_buf && unpack_xz(packed, &image))
		mini.elf = elf_memory(image.data, image.len);
	if (gelf_getehdr(mini.elf, &mini.ehdr))
		ret = elf_file__for_each_symbol(&mini, SHT_SYMTAB, fn, arg);
	elf_file__close(&mini);
	buf__exit(&image);
	return image.failed ? -ENOMEM : ret;
}

int stripped__for_each_symbol(const struct elf_file *file, const struct elf_file *debug,
			      elf_symbol_fn fn, void *arg)
{
	if (debug->elf && !elf_file__is_stripped(debug))
		return elf_file__for_each_symbol(debug, SHT_SYMTAB, fn, arg);
	return for_each_mini_symbol(file, fn, arg) ?: go_table__for_each_function(file, fn, arg);
}
