// SPDX-License-Identifier: GPL-2.0-only
#include "util/sym/vdso.h"

#include <sys/auxv.h>

#include "util/sym/elf-file.h"

bool vdso__read(struct vdso *vdso)
{
	// NOLINTNEXTLINE(performance-no-int-to-ptr)
	const Elf64_Ehdr *ehdr = (const void *)getauxval(AT_SYSINFO_EHDR);
	Elf *elf;

	*vdso = (struct vdso){};
	if (!ehdr)
		return false;
	/* The section headers are at the end of the image, so they give its size. */
	buf__add(&vdso->image, ehdr, ehdr->e_shoff + ehdr->e_shnum * sizeof(Elf64_Shdr));
	elf_version(EV_CURRENT);
	elf = elf_memory(vdso->image.data, vdso->image.len);
	vdso->id = elf__build_id(elf);
	elf_end(elf);
	return vdso->image.len;
}

void vdso__exit(struct vdso *vdso)
{
	buf__exit(&vdso->image);
}
