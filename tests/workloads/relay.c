// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs a command by an exec from its second thread, which so takes over the first one's tid.
 *
 *	relay GATE COMMAND [ARGS]
 */
#include <pthread.h>

#include "gate.h"

static void *run(void *arg)
{
	char **argv = arg;

	pass_gate(argv[1]);
	execv(argv[2], argv + 2);
	_exit(2);
}

int main(int argc, char **argv)
{
	pthread_t thread;

	if (argc > 2 && !pthread_create(&thread, NULL, run, argv))
		pthread_join(thread, NULL);
	return 2;
}
