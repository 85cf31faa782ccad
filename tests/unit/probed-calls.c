// SPDX-License-Identifier: GPL-2.0-only
/* The calls that a thread was in, against a plain stack for each moment. */
#include "tests/unit/unit.h"

#include "util/stacks/probed-calls.h"

#define CALLS	 5000
#define DEPTH	 20
#define LATENESS 50

UNIT_TEST(every_recent_moment_has_its_calls_and_old_ones_go)
{
	static u64 stacks[CALLS + 1]
			 [DEPTH]; /* at each time, that of the call at each depth, or 0 */
	unsigned short seed[3] = { 1, 7, 17 };
	struct probed_calls calls = {}, child = {};

	for (u64 now = 1; now <= CALLS; now++) {
		const u64 horizon = now > LATENESS ? now - LATENESS : 0;
		const u64 asked = horizon + nrand48(seed) % (now - horizon + 1);
		const int depth = nrand48(seed) % DEPTH;
		const struct probed_call *call;

		memcpy(stacks[now], stacks[now - 1], depth * sizeof(u64));
		stacks[now][depth] = now;
		assert_int_equal(
			probed_calls__add(&calls, (struct probed_call){ now, .cfa = DEPTH - depth },
					  horizon),
			0);
		call = probed_calls__innermost(&calls, asked);
		for (int at = DEPTH; at--;) {
			if (!stacks[asked][at])
				continue;
			assert_int_equal(call ? call->time : 0, stacks[asked][at]);
			call = probed_calls__outer(&calls, call);
		}
		assert_null(call);
		assert_in_range(calls.log.nr, 1, 4 * (LATENESS + DEPTH));
	}
	assert_int_equal(probed_calls__inherit(&child, &calls), 0);
	assert_in_range(child.log.nr, 1, DEPTH);
	assert_int_equal(probed_calls__innermost(&child, CALLS + 1)->time, CALLS);
	probed_calls__exit(&child);
	probed_calls__exit(&calls);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_recent_moment_has_its_calls_and_old_ones_go),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
