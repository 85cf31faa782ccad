// SPDX-License-Identifier: GPL-2.0-only
#include "builtin/options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "builtin/abbreviations.h"
#include "builtin/builtin.h"
#include "util/base/buf.h"
#include "util/base/text.h"

#define HELP_COLUMN 32

static int has_arg(const struct option_def *def)
{
	if (!def->arg)
		return no_argument;
	return def->arg[0] == '[' ? optional_argument : required_argument;
}

static void print_help(const struct command_line *cmd)
{
	printf("usage: perf bpf %s\n\n", cmd->usage);
	for (size_t i = 0; i < cmd->nr_options; i++) {
		const struct option_def *def = &cmd->options[i];
		int width;

		if (def->id < OPT_LONG_ONLY)
			width = printf("  -%c%s", def->id, def->name ? ", " : "");
		else
			width = printf("      ");
		if (def->name)
			width += printf("--%s", def->name);
		if (def->arg)
			width += printf("%s%s", text__after(def->arg, "[=") ? "" : " ", def->arg);
		printf("%*s%s\n", max(HELP_COLUMN - width, 2), "", def->help);
	}
}

static int name_option(const struct command_line *cmd, int id, int long_index, struct error *err)
{
	for (size_t i = 0; i < cmd->nr_options; i++) {
		const struct option_def *def = &cmd->options[i];

		if (def->id == id && def->name && (long_index >= 0 || id >= OPT_LONG_ONLY))
			return error__prefix(err, "--%s", def->name);
	}
	return error__prefix(err, "-%c", id);
}

/* getopt_long() returns '?' for several different mistakes. Works out which one @word is. */
static int explain_refusal(const struct command_line *cmd, const char *command, const char *word,
			   struct error *err)
{
	const char *name = text__after(word, "--");
	int len = name ? strcspn(name, "=") : 0, matches = 0;
	struct buf names = {};

	for (size_t i = 0; name && i < cmd->nr_options; i++) {
		if (cmd->options[i].name && strncmp(cmd->options[i].name, name, len) == 0)
			buf__printf(&names, "%s--%s", matches++ ? ", " : "", cmd->options[i].name);
	}
	if (!name)
		error__set(err, EINVAL, "unknown option -%c", optopt);
	else if (optopt)
		error__set(err, EINVAL, "--%.*s takes no value", len, name);
	else if (matches)
		error__set(err, EINVAL, "--%.*s is ambiguous: %s", len, name, buf__text(&names));
	else
		error__set(err, EINVAL, "unknown option --%.*s", len, name);
	buf__exit(&names);
	if (cmd->perf_has_more)
		return error__hint(
			err,
			"'perf bpf %s -h' lists the options; 'perf %s' has more, and reads the same file",
			command, command);
	return error__hint(err, "'perf bpf %s -h' lists the options", command);
}

/*
 * For each option, @letters needs 3 bytes and @longs one entry. Both also need room for -h and for
 * a terminator.
 */
static void fill_getopt_tables(const struct command_line *cmd, char *letters, struct option *longs)
{
	letters = stpcpy(letters, "+:h");
	*longs++ = (struct option){ "help", no_argument, NULL, 'h' };
	for (size_t i = 0; i < cmd->nr_options; i++) {
		const struct option_def *def = &cmd->options[i];

		if (def->id < OPT_LONG_ONLY)
			letters += sprintf(letters, "%c%.*s", def->id, has_arg(def), "::");
		if (def->name)
			*longs++ = (struct option){ def->name, has_arg(def), NULL, def->id };
	}
	*longs = (struct option){};
}

/*
 * Returns the long options that getopt_long() should match @word against. If an earlier release
 * accepted @word as an abbreviation, that is only the option it stood for, so that newer options
 * cannot make it ambiguous.
 */
static const struct option *options_for(const char *command, const char *word,
					const struct option *longs, struct option only[2])
{
	for (const struct option *option = longs; word && option->name; option++) {
		if (abbreviations__meant(command, word, option->name)) {
			only[0] = *option;
			return only;
		}
	}
	return longs;
}

int options__parse(const struct command_line *cmd, int argc, char **argv, void *state, int *status)
{
	char letters[3 * cmd->nr_options + sizeof("+:h")];
	struct option longs[cmd->nr_options + 2];
	struct error err;
	int ret = 0;

	fill_getopt_tables(cmd, letters, longs);
	while (!ret) {
		const char *word = argv[optind];
		struct option only[2] = {};
		int long_index = -1,
		    id = getopt_long(argc, argv, letters, options_for(argv[0], word, longs, only),
				     &long_index);

		if (id == -1)
			return optind;
		if (id == 'h') {
			print_help(cmd);
			*status = EXIT_SUCCESS;
			return -1;
		}
		if (id == '?')
			ret = explain_refusal(cmd, argv[0], word, &err);
		else if (id == ':')
			ret = error__set(&err, EINVAL, "%s needs a value", word);
		else if (cmd->take(id, optarg, state, &err))
			ret = name_option(cmd, id, long_index, &err);
	}
	error__print(&err);
	*status = EXIT_USAGE;
	return -1;
}
