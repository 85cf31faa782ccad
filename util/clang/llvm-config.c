// SPDX-License-Identifier: GPL-2.0-only
#include "util/clang/llvm-config.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/spec/perf-config.h"

#define CONFIG_SIZE_MAX MiB

static int set_text(char **slot, const char *value, struct error *err)
{
	bool given = value && *value;

	free(*slot);
	*slot = given ? strdup(value) : NULL;
	return given && !*slot ? error__nomem(err) : 0;
}

static int take_key(const char *key, const char *value, void *arg, struct error *err)
{
	struct llvm_config *config = arg;

	if (strcmp(key, "llvm.clang-path") == 0)
		return set_text(&config->clang_path, value, err);
	if (strcmp(key, "llvm.clang-opt") == 0)
		return set_text(&config->clang_opt, value, err);
	if (strcmp(key, "llvm.dump-obj") == 0) {
		if (!text__to_bool(value ?: "true", &config->dump_obj))
			return error__set(err, EINVAL, "%s takes true or false, not \"%s\"", key,
					  value);
	} else if (text__after(key, "llvm.")) {
		pr_warning("the perfconfig key %s has no effect here", key);
	}
	return 0;
}

/* The file can name a program to run, so it is ignored unless its owner is trusted. */
static int read_file(struct llvm_config *config, const char *path, struct error *err)
{
	int fd = file__open_regular(path), ret = 0;
	struct buf text = {};
	struct stat st;

	if (fd < 0)
		return 0;
	if (fstat(fd, &st) || !file__has_trusted_owner(&st))
		pr_warning("%s belongs to another user, and is not read", path);
	else if ((ret = file__read_fd(fd, CONFIG_SIZE_MAX, &text)))
		error__sys(err, -ret, "cannot read %s", path);
	else if ((ret = perf_config__parse(buf__text(&text), take_key, config, err)))
		error__prefix(err, "%s", path);
	buf__exit(&text);
	close(fd);
	return ret;
}

static bool is_set(const char *variable)
{
	bool value = false;

	return text__to_bool(getenv(variable) ?: "", &value) && value;
}

int llvm_config__read(struct llvm_config *config, struct error *err)
{
	const char *only = getenv("PERF_CONFIG"), *home = getenv("HOME");
	char *path;
	int ret;

	if (only)
		return read_file(config, only, err);
	ret = is_set("PERF_CONFIG_NOSYSTEM") ? 0 : read_file(config, "/etc/perfconfig", err);
	if (ret || !home || is_set("PERF_CONFIG_NOGLOBAL"))
		return ret;
	path = text__printf("%s/.perfconfig", home);
	ret = path ? read_file(config, path, err) : error__nomem(err);
	free(path);
	return ret;
}

void llvm_config__exit(struct llvm_config *config)
{
	free(config->clang_path);
	free(config->clang_opt);
	*config = (struct llvm_config){};
}
