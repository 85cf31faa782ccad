// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/check.h"

#include <bpf/libbpf.h>

#include "util/object/bpf-file.h"
#include "util/object/listing.h"

typedef VEC(struct error) errors_t;

static int find_events(struct bpf_file *file, struct probe_set *set, errors_t *errors)
{
	struct error err;

	vec__for_each(program, &file->programs) {
		if (!program__find(program, set, &err) && !program__create(program, set, &err))
			continue;
		program->unplaced = true;
		program->tevs.nr = 0;
		/* Its arguments come from its sites. */
		if (program->spec.point.args.nr) {
			program->left_out = "its arguments were not found";
			bpf_program__set_autoload(program->prog, false);
		}
		program__blame(file, program, &err);
		if (vec__append(errors, err))
			return -ENOMEM;
	}
	return 0;
}

/* libbpf stops at the first rejection, so it starts again without that program. */
static int verify(struct bpf_file *file, errors_t *errors, bool *verified)
{
	struct program *rejected = NULL;
	struct error err;

	for (bool again = false; bpf__load(file, &err); again = true) {
		rejected = bpf_file__rejected(file);
		/* What comes after the programs, such as an array of them, may miss that one. */
		if (!rejected && again)
			break;
		if (vec__append(errors, err))
			return -ENOMEM;
		if (!rejected)
			return 0;
		rejected->rejected = true;
		rejected->left_out = "it is rejected";
		if (bpf_file__open(file, &err))
			return vec__append(errors, err);
	}
	*verified = true;
	return 0;
}

int bpf__check(struct bpf_file *file, struct probe_set *set, struct error *err)
{
	errors_t errors = {};
	bool verified = false;
	int ret;

	if (find_events(file, set, &errors) || verify(file, &errors, &verified))
		ret = error__nomem(err);
	else
		ret = file->object ? listing__print(file, verified, err) : 0;
	vec__for_each(error, &errors) {
		if (ret)
			error__print(err);
		*err = *error;
		ret = error__code(err);
	}
	vec__exit(&errors);
	return ret ?: bpf_file__check_use(file, err);
}
