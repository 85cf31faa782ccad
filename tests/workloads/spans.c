// SPDX-License-Identifier: GPL-2.0-only
/*
 * Calls for --slower-than to time.
 *
 *	spans naps N	serve(i, "call i") for each i below N, in two threads; each tenth sleeps 20
 *ms. Prints i, and the nanoseconds as measured within the call and around it. spans deep N
 *descend(N), which calls descend(N - 1) and so on down to 0
 *	spans jumps N	step_risky(i), of which each odd one leaves by longjmp; then step_quit(),
 *which exits spans tails N	step_head(i), which jumps to step_tail(i), after a step_risky() that
 *left by longjmp spans markers N	passes spans:begin(i, "call i"), and for even i sleeps 2 ms
 *and passes spans:done twice
 */
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sdt.h>
#include <time.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))
#ifdef __clang__
#define TAIL_CALLS
#else
#define TAIL_CALLS __attribute__((optimize("optimize-sibling-calls")))
#endif

int serve(long index, char *text);
long descend(long depth);
short step_risky(long index);
void step_quit(void);
long step_tail(long index);
long step_head(long index);

static __thread long inside;
static volatile long sink;
static jmp_buf back;
static long count;

static long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000 + time.tv_nsec;
}

KEEP int serve(long index, char *text)
{
	const long start = now();

	*text = 'X';
	if (index % 10 == 9)
		usleep(20000);
	inside = now() - start;
	return (int)-index;
}

static void *serve_half(void *odd)
{
	for (long i = !!odd; i < count; i += 2) {
		char text[32];
		long start;

		snprintf(text, sizeof(text), "call %ld", i);
		start = now();
		sink = serve(i, text);
		printf("%ld %ld %ld\n", i, inside, now() - start);
	}
	return NULL;
}

KEEP long descend(long depth)
{
	if (depth)
		sink = descend(depth - 1);
	return depth;
}

KEEP short step_risky(long index)
{
	if (index % 2)
		longjmp(back, 1);
	sink = index;
	return (short)-index;
}

KEEP void step_quit(void)
{
	exit(0);
}

KEEP long step_tail(long index)
{
	sink = index;
	return index;
}

KEEP TAIL_CALLS long step_head(long index)
{
	sink = index;
	return step_tail(index + 1000);
}

static KEEP void take_steps(long index, int tails)
{
	if (!setjmp(back))
		sink = step_risky(tails ? 1 : index);
	if (tails)
		sink = step_head(index);
}

static void pass_markers(long index)
{
	char text[32];

	snprintf(text, sizeof(text), "call %ld", index);
	DTRACE_PROBE2(spans, begin, index, (char *)text);
	if (index % 2)
		return;
	usleep(2000);
	DTRACE_PROBE(spans, done);
	DTRACE_PROBE(spans, done);
}

int main(int argc, char **argv)
{
	pthread_t other;

	if (argc != 3)
		return 2;
	count = atol(argv[2]);
	if (strcmp(argv[1], "naps") == 0) {
		if (pthread_create(&other, NULL, serve_half, argv))
			return 2;
		serve_half(NULL);
		return pthread_join(other, NULL);
	}
	if (strcmp(argv[1], "deep") == 0)
		return descend(count) != count;
	for (long i = 0; i < count; i++) {
		if (strcmp(argv[1], "markers") == 0)
			pass_markers(i);
		else
			take_steps(i, strcmp(argv[1], "tails") == 0);
	}
	if (strcmp(argv[1], "jumps") == 0)
		step_quit();
	return 0;
}
