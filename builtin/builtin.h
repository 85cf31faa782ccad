/* SPDX-License-Identifier: GPL-2.0-only */
/* The subcommands. Each is called with its own name as argv[0], and returns the exit status. */
#ifndef BUILTIN_BUILTIN_H
#define BUILTIN_BUILTIN_H

/* The exit status for a wrong command line, the same as perf's. */
#define EXIT_USAGE 129

int cmd_check(int argc, char **argv);
int cmd_diff(int argc, char **argv);
int cmd_evlist(int argc, char **argv);
int cmd_export(int argc, char **argv);
int cmd_list(int argc, char **argv);
int cmd_report(int argc, char **argv);
int cmd_script(int argc, char **argv);
int cmd_record(int argc, char **argv);
int cmd_stat(int argc, char **argv);
int cmd_trace(int argc, char **argv);
int cmd_pack(int argc, char **argv);
int cmd_repair(int argc, char **argv);
int cmd_version(int argc, char **argv);

/*
 * Execs man on the page of @command, or on perf-bpf(1) if @command is NULL. Returns only if the
 * page or man is missing.
 */
void help__open_page(const char *command);

#endif
