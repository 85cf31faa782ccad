// SPDX-License-Identifier: GPL-2.0-only
/*
 * Serves the files below the working folder by HTTP, on loopback only. It prints its port, and then
 * each path that it is asked for.
 */
#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static void answer(int client)
{
	char request[4096] = "", path[256] = "";
	struct stat st = {};
	size_t len = 0;
	ssize_t got;
	int fd;

	while (!strstr(request, "\r\n\r\n") &&
	       (got = read(client, request + len, sizeof(request) - 1 - len)) > 0)
		len += got;
	sscanf(request, "GET /%255[0-9a-z/]", path);
	puts(path);
	fflush(stdout);
	fd = path[0] == '/' ? -1 : open(path, O_RDONLY);
	fstat(fd, &st);
	dprintf(client, "HTTP/1.1 %s\r\nContent-Length: %jd\r\nConnection: close\r\n\r\n",
		fd < 0 ? "404 Not Found" : "200 OK", (intmax_t)st.st_size);
	while (sendfile(client, fd, NULL, st.st_size) > 0)
		;
	close(fd);
}

int main(void)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	int server = socket(AF_INET, SOCK_STREAM, 0), client;
	socklen_t size = sizeof(address);

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	signal(SIGPIPE, SIG_IGN);
	if (bind(server, (struct sockaddr *)&address, size) || listen(server, 8) ||
	    getsockname(server, (struct sockaddr *)&address, &size))
		return 1;
	printf("%d\n", ntohs(address.sin_port));
	fflush(stdout);
	while ((client = accept(server, NULL, NULL)) >= 0) {
		answer(client);
		close(client);
	}
	return 1;
}
