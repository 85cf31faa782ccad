// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/line-info.h"

#include <bpf/btf.h>
#include <linux/bpf.h>
#include <string.h>

#include "util/object/elf-image.h"

/* The header of .BTF.ext. Its offsets are relative to the end of the header. */
struct ext_header {
	u16 magic;
	u8 version, flags;
	u32 header_len;
	u32 func_info_offset, func_info_len;
	u32 line_info_offset, line_info_len;
};

/* Line info starts with the record size. Then each section has this header and its records. */
struct ext_section {
	u32 name, nr_records;
};

static int add_place(struct btf *btf, char *record)
{
	struct bpf_line_info info;
	struct buf text = {};
	const char *file, *source;
	int offset;

	memcpy(&info, record, sizeof(info));
	file = btf__str_by_offset(btf, info.file_name_off);
	source = btf__str_by_offset(btf, info.line_off);
	if (!file || !source || !BPF_LINE_INFO_LINE_NUM(info.line_col))
		return 0;
	source += strspn(source, " \t");
	buf__printf(&text, "%.256s:%u" LINE_INFO_MARK "%.256s", basename(file),
		    BPF_LINE_INFO_LINE_NUM(info.line_col), source);
	offset = text.failed ? -ENOMEM : btf__add_str(btf, text.data);
	buf__exit(&text);
	if (offset < 0)
		return offset;
	info.line_off = offset;
	memcpy(record, &info, sizeof(info));
	return 0;
}

static int add_places(struct btf *btf, char *ext, size_t size)
{
	struct ext_section section;
	struct ext_header header;
	u32 record_size;
	u64 at, end;
	int ret = 0;

	if (size < sizeof(header))
		return 0;
	memcpy(&header, ext, sizeof(header));
	at = (u64)header.header_len + header.line_info_offset;
	end = at + header.line_info_len;
	if (end > size || header.line_info_len < sizeof(record_size))
		return 0;
	memcpy(&record_size, ext + at, sizeof(record_size));
	at += sizeof(record_size);
	while (!ret && record_size >= sizeof(struct bpf_line_info) && at + sizeof(section) <= end) {
		memcpy(&section, ext + at, sizeof(section));
		at += sizeof(section);
		for (; !ret && section.nr_records-- && at + record_size <= end; at += record_size)
			ret = add_place(btf, ext + at);
	}
	return ret;
}

static int rewrite(struct elf_image *elf, struct btf *btf, struct error *err)
{
	size_t ext = elf_image__find(elf, ".BTF.ext");
	int ret;

	if (!ext || !elf_image__find(elf, ".BTF"))
		return 0;
	ret = add_places(btf, elf_image__data(elf, ext), elf->sections.items[ext].sh_size);
	if (ret)
		return error__sys(err, -ret, "cannot extend its line information");
	return elf_image__set_btf(elf, btf, err) ?: elf_image__commit(elf, err);
}

int line_info__add_places(struct buf *image, struct error *err)
{
	struct elf_image elf;
	struct btf *btf = elf_image__open(&elf, image, err) ? NULL : elf_image__btf(&elf, err);
	int ret = btf ? rewrite(&elf, btf, err) : error__code(err);

	btf__free(btf);
	elf_image__close(&elf);
	return ret;
}
