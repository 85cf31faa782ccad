// SPDX-License-Identifier: GPL-2.0-only
#include <bpf/btf.h>
#include <bpf/libbpf.h>

#include "tests/unit/unit.h"
#include "util/base/file.h"
#include "util/btf/btf-check.h"
#include "util/object/legacy-maps.h"
#include "util/object/library-log.h"
#include "util/object/line-info.h"

#define ROUNDS 20000

static void read_object(struct buf *image)
{
	assert_int_equal(
		file__read(image, "%s/tests/bpf/legacy-maps.o", getenv("BUILD") ?: "build"), 0);
	library_log__start();
}

UNIT_TEST(old_maps_become_ordinary_ones)
{
	struct bpf_object *object;
	struct buf image = {};
	struct bpf_map *map;
	struct error err;
	size_t len;

	read_object(&image);
	assert_int_equal(legacy_maps__rewrite(&image, &err), 0);
	len = image.len;
	assert_int_equal(legacy_maps__rewrite(&image, &err), 0);
	assert_int_equal(image.len, len);

	object = bpf_object__open_mem(image.data, image.len, NULL);
	assert_non_null(object);
	map = bpf_object__find_map_by_name(object, "seen");
	assert_non_null(map);
	assert_int_equal(bpf_map__type(map), BPF_MAP_TYPE_HASH);
	assert_int_equal(bpf_map__key_size(map), 8);
	assert_int_equal(bpf_map__value_size(map), 2);
	assert_int_equal(bpf_map__max_entries(map), 100);
	assert_int_equal(bpf_map__map_flags(map), BPF_F_NO_PREALLOC);
	assert_int_equal(bpf_map__max_entries(bpf_object__find_map_by_name(object, "hidden")), 3);
	assert_int_equal(bpf_map__max_entries(bpf_object__find_map_by_name(object, "modern")), 5);
	bpf_object__close(object);
	buf__exit(&image);
}

UNIT_TEST(damaged_objects_fail_cleanly)
{
	unsigned short seed[3] = { 1 };
	struct buf whole = {};
	int refused = 0;

	read_object(&whole);
	for (int round = 0; round < ROUNDS; round++) {
		struct error err = {};
		struct buf image = {};

		buf__add(&image, whole.data, whole.len);
		for (unsigned int times = 1 + pick(seed, 8); times--;)
			image.data[pick(seed, image.len)] =
				pick(seed, 2) ? pick(seed, 32) : pick(seed, 256);
		library_log__start();
		if (legacy_maps__rewrite(&image, &err) || line_info__add_places(&image, &err)) {
			assert_true(err.code && err.message[0]);
			refused++;
		}
		buf__exit(&image);
	}
	assert_in_range(refused, ROUNDS / 10, ROUNDS - ROUNDS / 10);
	buf__exit(&whole);
}

UNIT_TEST(btf_that_would_crash_libbpf_is_refused)
{
	for (int fault = 0; fault < 5; fault++) {
		struct btf *btf = btf__new_empty();
		int number = btf__add_int(btf, "int", 4, 0);

		btf__add_const(btf, fault == 1 ? 2 : fault == 4 ? 3 : number);
		btf__add_struct(btf, "s", 4);
		btf__add_field(btf, "a", fault == 2 ? 4 : 2, 0, 0);
		btf_members(btf__type_by_id(btf, 3))->name_off += fault == 3 ? 100 : 0;
		assert_int_equal(btf_check__is_sound(btf), fault == 0);
		btf__free(btf);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(old_maps_become_ordinary_ones),
		cmocka_unit_test(damaged_objects_fail_cleanly),
		cmocka_unit_test(btf_that_would_crash_libbpf_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
