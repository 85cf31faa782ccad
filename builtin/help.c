// SPDX-License-Identifier: GPL-2.0-only
/* perf bpf help and perf bpf version. */
#include <bpf/libbpf.h>
#include <elfutils/libdwfl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

#include "builtin/builtin.h"
#include "util/base/text.h"

void help__open_page(const char *command)
{
	/* Where make install, make deb and make man put the pages, relative to the binary. */
	static const struct {
		const char *folder, *suffix;
	} places[] = { { "../share/man/man1", "" }, { "../share/man/man1", ".gz" }, { "man", "" } };
	char *self = realpath("/proc/self/exe", NULL);

	for (size_t i = 0; self && i < ARRAY_SIZE(places); i++) {
		char *page = text__printf("%.*s%s/perf-bpf%s%s.1%s", (int)(basename(self) - self),
					  self, places[i].folder, command ? "-" : "", command ?: "",
					  places[i].suffix);

		if (page && access(page, R_OK) == 0)
			execlp("man", "man", "-l", page, NULL);
		free(page);
	}
	free(self);
}

int cmd_version(int argc __maybe_unused, char **argv __maybe_unused)
{
	puts("perf-bpf version " VERSION);
	printf("libbpf %u.%u\n", libbpf_major_version(), libbpf_minor_version());
	printf("elfutils %s\n", dwfl_version(NULL));
	printf("libzstd %s\n", ZSTD_versionString());
	/* These libraries have no function that returns their version at run time. */
	puts("built with " BUILT_WITH);
	return EXIT_SUCCESS;
}
