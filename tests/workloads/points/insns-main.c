// SPDX-License-Identifier: GPL-2.0-only
/* Calls each function of insns.S 100 times, and names those whose results were wrong. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define CALLS 100

#define EXPECT(condition) ((condition) ? 0 : puts(#condition))

void moved_lock(int *counter);
long moved_segment(long n);
int moved_avx_refused(int n);
long moved_avx_jump(double d);
long moved_avx_return(double a, double b);
int stuck_xadd(int *counter, int n);
void stuck_before_loop(int *counter, int turns);
int stuck_before_far_entry(int *counter, int n);
int far_caller(int *counter, int n);
long harms_avx(double d);
long harms_xchg(long a, long b, long c, long d, long result);
long harms_pushf(void);
void harms_rep(char *to, const char *from, long unused, long size);
int own_pid(void);

int main(void)
{
	for (int i = 0; i < CALLS; i++) {
		const double d = 1.5 + i;
		char text[8] = "";
		int counter = 0;
		long bits;

		memcpy(&bits, &d, sizeof(bits));
		moved_lock(&counter);
		EXPECT(moved_segment(i) == i + 1);
		EXPECT(moved_avx_refused(i) == i);
		EXPECT(moved_avx_jump(d) == bits);
		EXPECT(moved_avx_return(1, d) == -1);
		EXPECT(stuck_xadd(&counter, 2) == 1);
		stuck_before_loop(&counter, 3);
		EXPECT(stuck_before_far_entry(&counter, i) == far_caller(&counter, i));
		EXPECT(counter == 5);
		EXPECT(harms_avx(d) == bits);
		EXPECT(harms_xchg(0, 0, 0, 0, bits) == bits);
		EXPECT(harms_pushf() == 0);
		harms_rep(text, "copied", 0, sizeof("copied"));
		EXPECT(strcmp(text, "copied") == 0);
		EXPECT(own_pid() == getpid());
	}
	return 0;
}
