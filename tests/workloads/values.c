// SPDX-License-Identifier: GPL-2.0-only
/* Calls functions with known addresses, errors and strings that have lengths. */
#include <arpa/inet.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

#define PROBED	   __attribute__((noinline))
#define USE(value) __asm__ volatile("" : : "g"(value) : "memory")

struct text {
	const char *data;
	size_t len;
};

struct peer {
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

struct link {
	long value;
	const struct link *next;
};

PROBED void on_peer(const struct peer *peer, in_addr_t addr, const struct in6_addr *addr6,
		    uint64_t wide)
{
	USE(peer);
	USE(addr);
	USE(addr6);
	USE(wide);
}

PROBED void on_error(int error, long result)
{
	USE(error);
	USE(result);
}

PROBED void on_callback(void (*callback)(int, long))
{
	USE(callback);
}

PROBED void on_text(struct text text, int number, const struct text *other)
{
	USE(text.data);
	USE(text.len);
	USE(number);
	USE(other);
}

PROBED void on_buffer(const char *buf, int len)
{
	USE(buf);
	USE(len);
}

PROBED void on_link(const struct link *link)
{
	USE(link);
}

PROBED int refuse(void)
{
	USE(0);
	return -EBUSY;
}

static void meet(const char *v4, const char *v6, int port)
{
	struct peer peer = { .v4.sin_port = htons(port) };

	inet_pton(AF_INET, v4, &peer.v4.sin_addr);
	inet_pton(AF_INET6, v6, &peer.v6.sin6_addr);
	on_peer(&peer, peer.v4.sin_addr.s_addr, &peer.v6.sin6_addr, htobe64(0x100000000L + port));
}

static char *put(char *to, const char *text, size_t len)
{
	return memcpy(to, text, len);
}

int main(void)
{
	const long page = getpagesize();
	char *pages =
		mmap(NULL, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char *end = pages + 2 * page;

	meet("192.168.1.200", "2001:db8::1", 443);
	meet("10.0.0.1", "::ffff:10.0.0.1", 8080);
	meet("255.255.255.255", "fe80:1111:2222:3333:4444:5555:6666:7777", 256);

	on_error(ENOENT, -EAGAIN);
	on_error(-EPERM, 2);
	on_error(0, -512);
	on_error(-1000, -1);
	on_error(41, 1L << 40);

	on_callback(on_error);
	on_callback(NULL);

	on_link(&(struct link){ 1, &(struct link){ 2, NULL } });
	on_link(&(struct link){ 3, NULL });
	on_link(NULL);

	/* No NUL follows these for two pages, and then nothing is mapped. */
	munmap(end, page);
	memset(pages, 'x', 2 * page);
	put(pages, "hello, world", 12);
	put(end - 3, "end", 3);
	on_text((struct text){ pages, 5 }, 1, &(struct text){ pages + 7, 5 });
	on_text((struct text){ end - 3, 3 }, 2, &(struct text){ NULL, 0 });
	on_buffer(pages, 4);
	on_buffer(put(pages, "a\0b", 3), 3);
	on_buffer(pages, -1);
	on_buffer(pages + 12, 512);
	on_buffer(pages + 12, 513);
	return refuse() != -EBUSY;
}
