// SPDX-License-Identifier: GPL-2.0-only
/*
 * Waits N times for MS milliseconds, and is busy for BUSY_MS before each wait.
 *
 *	waits HOW N MS [BUSY_MS]
 *
 *	sleep	in nanosleep()
 *	read	in a read() of a timer, each time after 50 reads that take no time
 *	glib	in GLib's g_poll()
 *	dbus	in D-Bus's poll wrapper
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#define QUICK_READS 50

typedef int (*poll_fn)(void *fds, int nr, int ms);

static long now_us(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

static struct timespec span(int ms)
{
	return (struct timespec){ ms / 1000, ms % 1000 * 1000000L };
}

static int by_sleep(void *fds, int nr, int ms)
{
	struct timespec time = span(ms);

	return fds || nr || nanosleep(&time, NULL);
}

static __attribute__((noinline)) int by_read(void *fds, int nr, int ms)
{
	int zero = open("/dev/zero", O_RDONLY), timer = timerfd_create(CLOCK_MONOTONIC, 0);
	long word, got = 0;

	for (int i = 0; i < QUICK_READS; i++)
		got += read(zero, &word, 1);
	timerfd_settime(timer, 0, &(struct itimerspec){ .it_value = span(ms) }, NULL);
	got += read(timer, &word, sizeof(word));
	close(zero);
	close(timer);
	return fds || nr || got != QUICK_READS + sizeof(word);
}

static poll_fn from_library(const char *name, const char *function)
{
	void *library = dlopen(name, RTLD_NOW);

	return library ? (poll_fn)dlsym(library, function) : NULL;
}

int main(int argc, char **argv)
{
	const char *how = argc > 3 ? argv[1] : "";
	poll_fn wait = strcmp(how, "sleep") == 0 ? by_sleep :
		       strcmp(how, "read") == 0	 ? by_read :
		       strcmp(how, "glib") == 0	 ? from_library("libglib-2.0.so.0", "g_poll") :
		       strcmp(how, "dbus") == 0	 ? from_library("libdbus-1.so.3", "_dbus_poll") :
						   NULL;

	for (long n = wait ? atol(argv[2]) : 0; n; n--) {
		for (long end = now_us() + (argc > 4 ? 1000 * atol(argv[4]) : 0); now_us() < end;)
			;
		if (wait(NULL, 0, atoi(argv[3])))
			return 2;
	}
	return wait ? 0 : 2;
}
