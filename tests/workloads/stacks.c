// SPDX-License-Identifier: GPL-2.0-only
/*
 * stacks WAY...: reaches leaf(), which calls getpriority(), once in each of those ways. It is built
 * twice: with frame pointers, and as stacks-bare without.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define FRAME __attribute__((noinline, used))
/* After a call, keeps that from becoming a jump. */
#define STAY() __asm__ volatile("" ::: "memory")

static FRAME void leaf(void)
{
	getpriority(PRIO_PROCESS, 0); // NOLINT(bugprone-signal-handler): it is a bare system call
	STAY();
}

static FRAME void inner(void)
{
	leaf();
	STAY();
}

static FRAME void outer(void)
{
	inner();
	STAY();
}

static FRAME void other(void)
{
	inner();
	STAY();
}

/* These two have no CFI. The first jumps to inner(), and the second makes no frame. */
void jumper(void);
void frameless(void);
#ifdef __x86_64__
__asm__(".text; .type jumper, @function; jumper: nop; jmp inner; .size jumper, . - jumper;"
	".type frameless, @function; frameless: nop; ret; .size frameless, . - frameless");
/* push %rbp; mov %rsp,%rbp; call *%rdi; pop %rbp; ret */
static const unsigned char jit_code[] = { 0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d, 0xc3 };
#else
__asm__(".text; .type jumper, @function; jumper: mov x9, x9; b inner; .size jumper, . - jumper;"
	".type frameless, @function; frameless: mov x9, x9; ret; .size frameless, . - frameless");
/* stp x29, x30, [sp, #-48]!; mov x29, sp; blr x0; ldp x29, x30, [sp], #48; ret */
static const unsigned int jit_code[] = { 0xa9bd7bfd, 0x910003fd, 0xd63f0000, 0xa8c37bfd,
					 0xd65f03c0 };
#endif

static FRAME void by_jump(void)
{
	jumper();
	frameless();
	STAY();
}

static FRAME void recurse(long depth)
{
	if (depth > 1)
		recurse(depth - 1);
	else
		leaf();
	STAY();
}

static FRAME void big(long size)
{
	char secret[size];

	memset(secret, 'S', size);
	__asm__ volatile("" ::"r"(secret) : "memory");
	leaf();
	STAY();
}

static FRAME void handler(int signal)
{
	(void)signal;
	leaf();
	STAY();
}

static FRAME void by_signal(void)
{
	signal(SIGUSR1, handler);
	kill(getpid(), SIGUSR1);
	STAY();
}

/* The vDSO has to ask the kernel for this clock. */
static FRAME void by_vdso(void)
{
	struct timespec time;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
	STAY();
}

static FRAME void by_jit(void)
{
	char *code = mmap(NULL, sizeof(jit_code), PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	memcpy(code, jit_code, sizeof(jit_code));
	__builtin___clear_cache(code, code + sizeof(jit_code));
	((void (*)(void (*)(void)))code)(leaf);
	/* On arm64, only a frame record of its own leads on from here. */
	__asm__ volatile("" ::"r"(__builtin_frame_address(0)) : "memory");
}

static FRAME void *in_thread(void *arg)
{
	outer();
	return arg;
}

static FRAME void by_fork(void)
{
	if (!fork()) {
		outer();
		_exit(0);
	}
	wait(NULL);
	STAY();
}

/* The next library is likely to get the same address. */
static FRAME void by_library(const char *path)
{
	void *library = dlopen(path, RTLD_NOW);

	((void (*)(void (*)(void)))dlsym(library, "call_back"))(leaf);
	dlclose(library);
	STAY();
}

int main(int argc, char **argv)
{
	pthread_t thread;

	for (int i = 1; i < argc; i++) {
		const char *way = argv[i], *value = strchrnul(way, '=') + 1;

		if (strcmp(way, "plain") == 0)
			outer();
		else if (strcmp(way, "other") == 0)
			other();
		else if (strcmp(way, "jump") == 0)
			by_jump();
		else if (strcmp(way, "signal") == 0)
			by_signal();
		else if (strcmp(way, "vdso") == 0)
			by_vdso();
		else if (strcmp(way, "jit") == 0)
			by_jit();
		else if (strcmp(way, "fork") == 0)
			by_fork();
		else if (strcmp(way, "thread") == 0 &&
			 !pthread_create(&thread, NULL, in_thread, NULL))
			pthread_join(thread, NULL);
		else if (strncmp(way, "depth=", 6) == 0)
			recurse(atol(value));
		else if (strncmp(way, "big=", 4) == 0)
			big(atol(value));
		else if (strncmp(way, "library=", 8) == 0)
			by_library(value);
		else if (strncmp(way, "exec=", 5) == 0)
			execv(value, argv + i);
		else if (strcmp(way, "sleep") == 0)
			usleep(20000);
		else if (strcmp(way, "stop") == 0)
			raise(SIGSTOP);
		else
			return 2;
	}
	return 0;
}
