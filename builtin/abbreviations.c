// SPDX-License-Identifier: GPL-2.0-only
#include "builtin/abbreviations.h"

#include <string.h>

#include "util/base/text.h"

/*
 * The long options that each command had in each release, oldest release first. Every option is
 * followed by a space. When making a release, append a row for each command whose options changed.
 */
static const struct {
	const char *command, *options;
} released[] = {
	/* 0.1.0 */
	{ "record",
	  "help event filter set attach skip clang-path clang-opt vmlinux pid tid all-cpus cpu "
	  "no-inherit inherit call-graph freq count data sample-cpu raw-samples clockid payload "
	  "weight maps sort top hist json output compression-level max-size mmap-pages "
	  "no-buildid-cache dry-run printk quiet verbose " },
	{ "stat",
	  "help event filter set attach skip clang-path clang-opt vmlinux pid tid all-cpus cpu "
	  "no-inherit inherit freq count interval-print interval-count clear sort top hist json "
	  "printk quiet verbose " },
	{ "check",
	  "help event filter set attach skip clang-path clang-opt vmlinux pid quiet verbose " },
	{ "report",
	  "help input force sort show-nr-samples children no-children call-graph inverted "
	  "percent-limit quiet stdio stats folded flamegraph comms pid tid cpu time max-stack "
	  "inline no-inline kallsyms symfs header header-only no-pager " },
	{ "script",
	  "help input force fields hide-call-graph ns json comms pid tid cpu time max-stack "
	  "inline no-inline kallsyms symfs header header-only no-pager " },
	{ "evlist", "help input force verbose freq group trace-fields " },
	{ "repair", "help input force " },
	/* 0.2.0 */
	{ "record",
	  "help event filter slower-than until set attach skip map-size target-only "
	  "skip-missing clang-path clang-opt vmlinux off-cpu pid tree tid uid cgroup all-cpus "
	  "cpu no-inherit inherit call-graph freq count data sample-cpu raw-samples clockid "
	  "payload weight maps sort hist top json output compression-level max-size mmap-pages "
	  "no-buildid-cache dry-run overwrite trigger switch-output-event after max-dumps "
	  "switch-output switch-max-files on-file printk quiet verbose " },
	{ "trace",
	  "help event filter slower-than until set attach skip map-size target-only "
	  "skip-missing clang-path clang-opt vmlinux off-cpu pid tree tid uid cgroup all-cpus "
	  "cpu no-inherit inherit call-graph freq count data sample-cpu raw-samples clockid "
	  "payload weight fields ns json max-stack no-inline output compression-level max-size "
	  "mmap-pages no-buildid-cache dry-run printk quiet verbose " },
	{ "stat",
	  "help event filter slower-than until set attach skip map-size target-only "
	  "skip-missing clang-path clang-opt vmlinux off-cpu pid tree tid uid cgroup all-cpus "
	  "cpu no-inherit inherit freq count interval-print interval-count clear sort hist top "
	  "json folded flamegraph printk quiet verbose " },
	{ "check", "help event filter slower-than until set attach skip map-size target-only "
		   "skip-missing clang-path clang-opt vmlinux pid quiet verbose " },
	{ "list", "help pid json raw-dump no-pager verbose " },
	{ "report",
	  "help input force sort show-nr-samples children no-children call-graph inverted "
	  "percent-limit quiet stdio stats folded flamegraph hist maps top json extract comms "
	  "dsos symbols pid tid cpu time weight max-stack inline no-inline kallsyms symfs "
	  "header header-only no-pager event " },
	{ "script",
	  "help input force fields hide-call-graph ns json comms dsos symbols pid tid cpu time "
	  "weight max-stack inline no-inline kallsyms symfs header header-only no-pager " },
	{ "diff",
	  "help sort percent-limit flamegraph quiet force comms dsos symbols pid tid cpu time "
	  "weight max-stack inline no-inline kallsyms symfs no-pager " },
	{ "export",
	  "help format output input force label quiet comms dsos symbols pid tid cpu time "
	  "weight max-stack inline no-inline kallsyms symfs " },
	{ "pack", "help input force output kallsyms symfs quiet " },
};

/* Returns the option that starts with the @len bytes at @start, or NULL if none or several do. */
static const char *find_only(const char *options, const char *start, size_t len)
{
	const char *found = NULL;

	for (const char *option = options; *option; option = strchr(option, ' ') + 1) {
		if (strncmp(option, start, len) != 0)
			continue;
		if (found)
			return NULL;
		found = option;
	}
	return found;
}

bool abbreviations__meant(const char *command, const char *word, const char *name)
{
	const char *start = text__after(word, "--");

	for (size_t i = 0; start && i < ARRAY_SIZE(released); i++) {
		const char *found =
			strcmp(released[i].command, command) == 0 ?
				find_only(released[i].options, start, strcspn(start, "=")) :
				NULL;

		if (found)
			return *(text__after(found, name) ?: "") == ' ';
	}
	return false;
}
