// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/synthesize-bpf.h"

#include <bpf/bpf.h>
#include <unistd.h>

#include "util/base/put.h"
#include "util/btf/btf-type.h"
#include "util/sys/bpf-info.h"

struct functions {
	u64 starts[BPF_FUNCTIONS_MAX];
	u32 sizes[BPF_FUNCTIONS_MAX];
	u8 tags[BPF_FUNCTIONS_MAX][BPF_TAG_SIZE];
	struct bpf_func_info types[BPF_FUNCTIONS_MAX];
};

/* Caches the last BTF. The programs of one object have consecutive IDs and share their BTF. */
struct recent_btf {
	u32 id;
	struct btf *btf;
};

static const struct btf *btf_by_id(struct recent_btf *recent, u32 id)
{
	if (id != recent->id) {
		btf__free(recent->btf);
		*recent = (struct recent_btf){ id, id ? btf__load_from_kernel_by_id(id) : NULL };
	}
	return recent->btf;
}

static void add_program(const struct synthesizer *to, int fd, struct recent_btf *recent)
{
	struct functions all = {};
	struct bpf_prog_info info = {
		.nr_jited_ksyms = BPF_FUNCTIONS_MAX,
		.jited_ksyms = (uintptr_t)all.starts,
		.nr_jited_func_lens = BPF_FUNCTIONS_MAX,
		.jited_func_lens = (uintptr_t)all.sizes,
		.nr_prog_tags = BPF_FUNCTIONS_MAX,
		.prog_tags = (uintptr_t)all.tags,
		.nr_func_info = BPF_FUNCTIONS_MAX,
		.func_info_rec_size = sizeof(*all.types),
		.func_info = (uintptr_t)all.types,
	};
	u32 len = sizeof(info);
	struct buf name = {};

	if (bpf_obj_get_info_by_fd(fd, &info, &len))
		return;
	/* The addresses are 0 if kptr_restrict hides them, and the sizes are 0 without the JIT. */
	for (int i = 0; i < BPF_FUNCTIONS_MAX && all.starts[i] && all.sizes[i]; i++) {
		const struct btf *btf =
			all.types[i].type_id ? btf_by_id(recent, info.btf_id) : NULL;
		const char *own =
			btf ? btf_type__name(btf, btf__type_by_id(btf, all.types[i].type_id)) :
			      info.name;

		/* Use the same name as kallsyms: bpf_prog_TAG_NAME. */
		buf__truncate(&name, 0);
		put__text(&name, "bpf_prog_");
		for (int byte = 0; byte < BPF_TAG_SIZE; byte++)
			put__hex(&name, all.tags[i][byte], 2, '0');
		buf__printf(&name, "%s%s", *own ? "_" : "", own);
		synthesize__bpf_symbol(to, all.starts[i], all.sizes[i], buf__text(&name));
	}
	buf__exit(&name);
}

void synthesize__bpf_programs(const struct synthesizer *to)
{
	struct recent_btf recent = {};

	for (u32 id = 0; !bpf_prog_get_next_id(id, &id);) {
		int fd = bpf_prog_get_fd_by_id(id);

		if (fd >= 0) {
			add_program(to, fd, &recent);
			close(fd);
		}
	}
	btf__free(recent.btf);
}
