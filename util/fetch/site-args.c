// SPDX-License-Identifier: GPL-2.0-only
#include "util/fetch/site-args.h"

#include <stdio.h>
#include <string.h>

#include "util/base/text.h"
#include "util/fetch/abi.h"
#include "util/fetch/expression.h"
#include "util/spec/words.h"

/*
 * Returns whether @arg needs no debug information. That includes $retval with an explicit type,
 * which is fetched the same way in every function.
 */
static bool is_raw(const struct perf_probe_arg *arg)
{
	return arg->kind == PROBE_ARG_REGISTER || arg->kind == PROBE_ARG_CONSTANT ||
	       (arg->kind == PROBE_ARG_RETVAL && !arg->nr_steps &&
		(arg->type.size || arg->type.format == PROBE_FORMAT_STRING));
}

bool site_args__need_scope(const struct perf_probe_point *point)
{
	vec__for_each(arg, &point->args) {
		if (!is_raw(arg) || (arg->length && !is_raw(arg->length)))
			return true;
	}
	return point->timing == TIMING_TO_RETURN;
}

static bool names_variable(const struct perf_probe_arg *arg)
{
	return !is_raw(arg) &&
	       ((arg->kind != PROBE_ARG_RETVAL && arg->kind != PROBE_ARG_NUMBERED) ||
		arg->nr_steps);
}

bool site_args__name_variables(const struct perf_probe_point *point)
{
	vec__for_each(arg, &point->args) {
		if (names_variable(arg) || (arg->length && names_variable(arg->length)))
			return true;
	}
	return false;
}

/* The kernel reserves some names for the fields that every probe event has. */
static bool name_is_taken(const struct site_args *args, const char *name)
{
	static const char *const reserved[] = { "common_type",		"common_flags",
						"common_preempt_count", "common_pid",
						"common_tgid",		"__probe_ip",
						"__probe_ret_ip",	"__probe_func" };

	for (size_t i = 0; i < ARRAY_SIZE(reserved); i++) {
		if (strcmp(name, reserved[i]) == 0)
			return true;
	}
	for (size_t i = 0; i < args->nr; i++) {
		if (strcmp(name, args->fields[i].name) == 0)
			return true;
	}
	return false;
}

/* As in perf, a field without NAME= is named after its last member, or else its variable. */
static int name_field(struct site_args *args, const struct perf_probe_arg *arg, const char *name,
		      struct error *err)
{
	char *out = args->fields[args->nr].name, plain[PROBE_ARG_NAME_MAX + 1] = "";

	for (u32 i = 0; i < arg->nr_steps; i++)
		name = arg->steps[i].member ?: name;
	snprintf(plain, sizeof(plain), "%s", arg->name ?: name);
	/* The kernel accepts only C identifiers, but Go has names such as &buf and ~p0. */
	memcpy(out, words__make_identifier(plain), sizeof(plain));
	if (arg->name && name_is_taken(args, out))
		return error__set(err, EEXIST, "the event has a field %s already", out);
	for (u8 number = 2; name_is_taken(args, out); number++)
		snprintf(out, PROBE_ARG_NAME_MAX + 1, "%.*s_%u", PROBE_ARG_NAME_MAX - 4, plain,
			 number);
	return 0;
}

/* Adds the field and the fetch for @arg. See expression__resolve() for @length. */
static int add_field(struct site_args *args, const struct perf_probe_arg *arg,
		     struct variable variable, struct variable *length, struct error *err)
{
	if (args->nr == PROBE_ARGS_MAX)
		return error__set(err, E2BIG, "that makes more than %d fields", PROBE_ARGS_MAX);
	args->fields[args->nr] = (struct probe_trace_arg){};
	if (name_field(args, arg, variable.name, err) ||
	    expression__resolve(arg, &variable, &args->fields[args->nr], length, err))
		return error__code(err);
	args->fetches[args->nr] = variable.at;
	args->missing[args->nr++] = variable.at.base == FETCH_MISSING ? variable.missing : NULL;
	return 0;
}

/*
 * Expands $params or $vars. A parameter gets a field even if it has no value, because the BPF
 * program receives its arguments by position.
 */
static int add_all(struct site_args *args, const struct perf_probe_arg *arg,
		   const struct scope *scope, struct error *err)
{
	vec__for_each(variable, &scope->variables) {
		struct perf_probe_arg one = { .user = arg->user };
		struct ctype_shape shape =
			variable->type.ops ? ctype__shape(variable->type) : (struct ctype_shape){};
		bool whole = shape.kind != CTYPE_VOID && shape.kind < CTYPE_ARRAY &&
			     shape.size <= sizeof(u64);

		if (!variable->param &&
		    (arg->kind == PROBE_ARG_PARAMS || !whole || variable->at.base == FETCH_MISSING))
			continue;
		if (!whole)
			one.type = (struct probe_arg_type){ .format = 'x', .size = sizeof(u64) };
		if (add_field(args, &one, *variable, NULL, err))
			return error__prefix(err, "%s", variable->name);
	}
	return 0;
}

static int explain_no_variable(const struct scope *scope, const char *name, struct error *err)
{
	struct buf names = {};

	error__set(err, ENOENT, "%s has no variable %s here", scope->function, name);
	if (strcmp(name, "arg0") == 0)
		return error__hint(err, "the first is %sarg1", scope->is_marker ? "" : "$");
	vec__for_each(variable, &scope->variables)
		buf__add_item(&names, variable->name);
	error__hint(err, "it has %s%s", names.data ?: "none",
		    scope->info || scope->is_marker ?
			    "" :
			    "; local and global variables need the kernel's DWARF");
	buf__exit(&names);
	return error__code(err);
}

static int explain_no_register(const char *name, struct error *err)
{
	struct buf names = {};

	error__set(err, ENOENT, "there is no register %s", name);
	for (int i = 0; i < host_abi.nr_registers; i++)
		buf__printf(&names, " %%%s", host_abi.registers[i].name);
	error__hint(err, "there are%s", buf__text(&names));
	buf__exit(&names);
	return error__code(err);
}

/* Resolves $argN. Without debug information, uses the C calling convention's Nth register. */
static int find_parameter(const struct scope *scope, u32 number, struct variable *variable,
			  struct error *err)
{
	const char *name = variable->name;
	u32 nr = 0;

	vec__for_each(each, &scope->variables) {
		if (each->param && ++nr == number) {
			*variable = *each;
			variable->name = name;
			return 0;
		}
	}
	if (scope->function)
		return error__set(err, ENOENT, "%s has %u parameter%s", scope->function, nr,
				  text__plural(nr));
	if (!scope->on_c_entry || number > host_abi.nr_args) {
		error__set(
			err, ENODATA,
			"without DWARF, only the first %d parameters of a C function are known, and only on its entry",
			host_abi.nr_args);
		return error__hint(err, "name a register instead, such as %%%s",
				   host_abi.registers[host_abi.args[0]].name);
	}
	variable->at =
		(struct probe_fetch){ .base = FETCH_REGISTER, .value = host_abi.args[number - 1] };
	return 0;
}

static int find_variable(const struct perf_probe_arg *arg, const struct scope *scope,
			 struct variable *variable, struct error *err)
{
	*variable = (struct variable){ .name = arg->var };
	switch (arg->kind) {
	case PROBE_ARG_REGISTER:
		variable->at = (struct probe_fetch){ .base = FETCH_REGISTER,
						     .value = abi__find_register(arg->var) };
		return variable->at.value < 0 ? explain_no_register(arg->var, err) : 0;
	case PROBE_ARG_RETVAL:
		if (!is_raw(arg))
			variable->type = scope->result;
		variable__place_result(variable);
		return 0;
	case PROBE_ARG_NUMBERED:
		return find_parameter(scope, arg->number, variable, err);
	case PROBE_ARG_CONSTANT:
		variable->at = (struct probe_fetch){ .base = FETCH_CONSTANT, .value = arg->number };
		return 0;
	default:
		return scope__find(scope, arg->var, variable) ?
			       0 :
			       explain_no_variable(scope, arg->var, err);
	}
}

/*
 * Adds the hidden length field for the counted string @arg. @length is the struct member that holds
 * the length, unless @arg has an explicit LENGTH.
 */
static int add_length(struct site_args *args, const struct perf_probe_arg *arg,
		      const struct scope *scope, struct variable length, struct error *err)
{
	struct perf_probe_arg hidden = arg->length ? *arg->length : (struct perf_probe_arg){};
	char name[PROBE_ARG_NAME_MAX + 1];
	size_t nr_counted = 0;

	for (size_t i = 0; i < args->nr; i++)
		nr_counted += args->fields[i].form == FORM_COUNTED;
	if (nr_counted > COUNTED_STRINGS_MAX)
		return error__set(err, E2BIG, "a probe can have %d strings with a length at most",
				  COUNTED_STRINGS_MAX);
	if (arg->length && find_variable(arg->length, scope, &length, err))
		return error__code(err);
	/* Assume an untyped length is an int, with garbage in the register's upper half. */
	if (!length.type.ops)
		hidden.type = (struct probe_arg_type){ .format = 's', .size = sizeof(int) };
	snprintf(name, sizeof(name), "__length%zu", nr_counted);
	hidden.name = name;
	if (add_field(args, &hidden, length, NULL, err))
		return error__prefix(err, "its length");
	args->fields[args->nr - 1].hidden = true;
	return 0;
}

static int add_arg(struct site_args *args, const struct perf_probe_arg *arg,
		   const struct scope *scope, struct error *err)
{
	struct variable variable, length = {};

	if (arg->kind == PROBE_ARG_PARAMS || arg->kind == PROBE_ARG_VARS)
		return add_all(args, arg, scope, err);
	if (find_variable(arg, scope, &variable, err) ||
	    add_field(args, arg, variable, &length, err))
		return error__code(err);
	return args->fields[args->nr - 1].form == FORM_COUNTED ?
		       add_length(args, arg, scope, length, err) :
		       0;
}

#define SWAP(a, b)                  \
	do {                        \
		typeof(a) was_ = a; \
		(a) = (b);          \
		(b) = was_;         \
	} while (0)

/* Hidden fields go last, because a BPF program receives its ARGs by position. */
static void move_hidden_to_end(struct site_args *args)
{
	for (size_t i = 1; i < args->nr; i++) {
		for (size_t at = i; at && args->fields[at - 1].hidden && !args->fields[at].hidden;
		     at--) {
			SWAP(args->fields[at - 1], args->fields[at]);
			SWAP(args->fetches[at - 1], args->fetches[at]);
			SWAP(args->missing[at - 1], args->missing[at]);
		}
	}
}

/*
 * Makes the last field a span's result. The result does not exist yet on entry, and the program at
 * the span's end does not know which function is returning. So on entry the field is set to the
 * result's width and sign: see insn/span-abi.h.
 */
static void defer_result(struct site_args *args)
{
	struct probe_trace_arg *field = &args->fields[args->nr - 1];
	const bool known = !args->missing[args->nr - 1];

	field->at_end = SPAN_FIELD_RESULT;
	args->fetches[args->nr - 1] = (struct probe_fetch){
		.base = FETCH_CONSTANT,
		.value = known ? 8 * field->size | (field->is_signed ? FETCH_RESULT_SIGNED : 0) : 0,
	};
}

static int defer_asked_result(struct site_args *args, bool again, struct error *err)
{
	const struct probe_trace_arg *field = &args->fields[args->nr - 1];
	const struct probe_fetch *fetch = &args->fetches[args->nr - 1];

	if (again || field->string || field->hidden || field->block_size || fetch->nr_loads ||
	    fetch->bit_size || (fetch->base == FETCH_REGISTER && fetch->value != host_abi.result))
		return error__set(err, EINVAL, "with --slower-than, $retval is one plain number");
	defer_result(args);
	return 0;
}

/*
 * Adds the implicit retval field of a timed call. All functions of a glob share one event, so their
 * field is an s64 whatever they return, and is 0 if the result is not a number.
 */
static int add_result(struct site_args *args, const struct perf_probe_point *point,
		      const struct scope *scope, struct error *err)
{
	const struct perf_probe_arg arg = { .kind = PROBE_ARG_RETVAL, .var = "retval" };
	struct variable result = { .name = arg.var, .type = scope->result };
	const bool glob = perf_probe_point__is_glob(point);

	variable__place_result(&result);
	if (result.missing || result.has_upper ||
	    (result.type.ops && ctype__shape(result.type).kind >= CTYPE_ARRAY)) {
		if (!glob)
			return 0;
		result = (struct variable){ .name = arg.var, .missing = "" };
	}
	if (add_field(args, &arg, result, NULL, err))
		return error__code(err);
	defer_result(args);
	args->missing[args->nr - 1] = NULL;
	if (glob) {
		struct probe_trace_arg *field = &args->fields[args->nr - 1];

		strcpy(field->type, "s64");
		*field->c_type = '\0';
		field->size = sizeof(s64);
		field->is_signed = true;
	}
	return 0;
}

static int add_duration(struct site_args *args, struct error *err)
{
	const struct perf_probe_arg arg = { .name = "duration",
					    .type = { .format = 'u', .size = sizeof(u64) } };

	if (add_field(args, &arg, (struct variable){ .at.base = FETCH_CONSTANT }, NULL, err))
		return error__hint(
			err, "--slower-than adds it; give the ARG another name, as in d=duration");
	args->fields[args->nr - 1].at_end = SPAN_FIELD_DURATION;
	return 0;
}

int site_args__resolve(struct site_args *args, const struct perf_probe_point *point,
		       const struct scope *scope, struct error *err)
{
	bool lacks_result = point->timing == TIMING_TO_RETURN;

	vec__for_each(arg, &point->args) {
		const bool deferred =
			arg->kind == PROBE_ARG_RETVAL && point->timing == TIMING_TO_RETURN;

		if (add_arg(args, arg, scope, err) ||
		    (deferred && defer_asked_result(args, !lacks_result, err)))
			return error__prefix(err, "argument \"%s\"", arg->text);
		lacks_result &= !deferred;
	}
	if (lacks_result && add_result(args, point, scope, err))
		return error__code(err);
	if (point->timing && add_duration(args, err))
		return error__code(err);
	move_hidden_to_end(args);
	return 0;
}
