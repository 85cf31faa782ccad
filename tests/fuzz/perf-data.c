// SPDX-License-Identifier: GPL-2.0-only
/* A recording, through one of the commands that read it. The input's length picks which. */
#include "tests/fuzz/reading.h"

/* The names in a recording lead only to files below the working folder. */
#define NO_FILES "--symfs", ".", "--kallsyms", "/dev/null"

static const struct fuzzed_command commands[] = {
	{ cmd_script, { "script", "--header", NO_FILES } },
	{ cmd_script, { "script", "--json", NO_FILES } },
	{ cmd_report, { "report", NO_FILES } },
	{ cmd_report, { "report", "--folded", NO_FILES } },
	{ cmd_report, { "report", "--hist", "period", NO_FILES } },
	{ cmd_export, { "export", "--format=pprof", "-o/dev/null", NO_FILES } },
	{ cmd_export, { "export", "--format=firefox", "-o/dev/null", NO_FILES } },
	{ cmd_export, { "export", "--format=perfetto", "-o/dev/null", NO_FILES } },
	{ cmd_evlist, { "evlist", "-v", "--trace-fields" } },
	{ cmd_pack, { "pack", "-o", "packed.data", NO_FILES } },
	{ cmd_repair, { "repair" } },
};

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	fuzzed_command__run(&commands[size % ARRAY_SIZE(commands)], data, size);
	return 0;
}
