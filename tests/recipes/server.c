// SPDX-License-Identifier: GPL-2.0-only
/*
 * The server of Documentation/recipes.md. It answers each path that it reads from stdin:
 *
 *	/item	allocates and frees 4 KiB
 *	/login	leaks 256 bytes
 *	/search	allocates and frees 1 MiB
 *	/report	waits for a lock that a backup thread holds for 0.6 s
 */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t backup_has_lock;
static void *volatile block;

static void render_page(void)
{
	block = malloc(4096);
	free(block);
}

static void new_session(void)
{
	block = malloc(256);
}

static void load_index(void)
{
	block = malloc(1 << 20);
	free(block);
}

static void *backup(void *arg)
{
	pthread_setname_np(pthread_self(), "backup");
	pthread_mutex_lock(&table_lock);
	sem_post(&backup_has_lock);
	usleep(600000);
	pthread_mutex_unlock(&table_lock);
	return arg;
}

static void read_table(void)
{
	pthread_mutex_lock(&table_lock);
	pthread_mutex_unlock(&table_lock);
}

static void handle(const char *path)
{
	pthread_t thread;

	if (!strcmp(path, "/item")) {
		render_page();
	} else if (!strcmp(path, "/login")) {
		new_session();
	} else if (!strcmp(path, "/search")) {
		load_index();
	} else if (!strcmp(path, "/report")) {
		pthread_create(&thread, NULL, backup, NULL);
		sem_wait(&backup_has_lock);
		read_table();
		pthread_join(thread, NULL);
	}
}

int main(void)
{
	char path[64];

	sem_init(&backup_has_lock, 0, 0);
	setlinebuf(stdout);
	while (scanf("%63s", path) == 1) {
		handle(path);
		puts(path);
	}
	return 0;
}
