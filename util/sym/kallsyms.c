// SPDX-License-Identifier: GPL-2.0-only
#include "util/sym/kallsyms.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A line is "ADDRESS TYPE NAME". For a module's symbol, a tab and "[MODULE]" follow. */
static bool parse_line(char *line, struct kallsym *sym)
{
	char *p = line;
	u64 addr = 0;

	/* strtoull() would double the time. Letters have bit 6 set, and 'a' ends in 1. */
	for (; isxdigit((u8)*p); p++)
		addr = addr << 4 | ((*p & 15) + 9 * (*p >> 6));
	sym->addr = addr;
	if (p == line || p[0] != ' ' || !p[1] || p[2] != ' ')
		return false;
	sym->type = p[1];
	sym->name = p + 3;
	sym->module = NULL;
	p += 3 + strcspn(p + 3, "\t\r\n");
	if (p[0] == '\t' && p[1] == '[') {
		sym->module = p + 2;
		p[2 + strcspn(p + 2, "]\r\n")] = '\0';
	}
	*p = '\0';
	return true;
}

int kallsyms__for_each(const char *path, kallsyms_fn fn, void *arg)
{
	FILE *file = fopen(path, "re");
	struct kallsym sym;
	char *line = NULL;
	size_t size = 0;
	int ret = 0;

	if (!file)
		return -errno;
	while (!ret && getline(&line, &size, file) > 0) {
		if (parse_line(line, &sym))
			ret = fn(&sym, arg);
	}
	if (!ret && ferror(file))
		ret = -errno;
	free(line);
	fclose(file);
	return ret;
}
