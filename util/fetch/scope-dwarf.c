// SPDX-License-Identifier: GPL-2.0-only
/* Finds the variables that are in scope at a place, from DWARF. */
#include "util/base/text.h"
#include "util/fetch/location.h"
#include "util/sym/die.h"

#define NO_FRAME_YET "has no value yet on entry; probe a line of the function"

struct reader {
	struct scope *scope;
	struct location_context context;
	struct instance *instance;
	bool on_entry;		   /* the place is the entry of the function that owns the frame */
	bool follows_abi;	   /* the parameters are where the calling convention puts them */
	bool is_go, has_go_result; /* $retval is a Go function's first result */
	bool public;		   /* external, so the compiler cannot change its convention */
	bool is_rust;
};

static struct variable variable_of(Dwarf_Die *die)
{
	return (struct variable){ .name = dwarf_diename(die),
				  .type = ctype__of_die(die),
				  .param = dwarf_tag(die) == DW_TAG_formal_parameter,
				  .missing = "has been optimised away" };
}

static bool is_go_result(Dwarf_Die *param)
{
	Dwarf_Attribute attr;
	bool flag = false;

	dwarf_formflag(dwarf_attr_integrate(param, DW_AT_variable_parameter, &attr), &flag);
	return flag;
}

static void forget_place(struct variable *variable, const char *why)
{
	variable->at = (struct probe_fetch){};
	variable->missing = why;
}

/*
 * Finds the parameter @declared in @copy, one instance of its function, and sets the location of
 * @param from it. Returns the result of location__find(), or false if @copy lacks the parameter.
 */
static bool locate_param(const struct reader *reader, Dwarf_Die *copy, Dwarf_Die *declared,
			 struct variable *param)
{
	die__for_each_child(die, copy) {
		if (dwarf_tag(die) == DW_TAG_formal_parameter &&
		    die__origin(die).addr == declared->addr)
			return location__find(&reader->context, die, param);
	}
	return false;
}

/* Returns whether @shape is a Rust reference to a slice, a str or a trait object. */
static bool is_wide_pointer(struct ctype_shape shape)
{
	const char *name = shape.kind == CTYPE_STRUCT ? dwarf_diename(&shape.target.die) : NULL;

	return name && shape.size == 2 * sizeof(void *) && (*name == '&' || *name == '*');
}

/*
 * Returns whether a Rust parameter is passed as in C. Rust guarantees no calling convention. In
 * practice it passes numbers and pointers as C does, and a wide pointer as two words. The exception
 * is a parameter that the optimiser has changed. DWARF's location for it, @described, is then
 * missing or differs from the C location, @passed.
 */
static bool rust_follows_c(const struct variable *described, bool in_frame,
			   const struct variable *passed)
{
	const struct ctype_shape shape = ctype__shape(passed->type);

	if (!shape.size ||
	    (shape.kind >= CTYPE_ARRAY && (!is_wide_pointer(shape) || passed->in_memory)))
		return false;
	return in_frame || shape.kind == CTYPE_FLOAT ||
	       (described->in_memory == passed->in_memory &&
		probe_fetch__equal(&described->at, &passed->at));
}

/* Rust compilers differ in whether they return a two-word struct through a hidden parameter. */
static bool rust_result_is_plain(struct ctype result)
{
	const struct ctype_shape shape = ctype__shape(result);

	return shape.size <= 8 ||
	       (shape.kind == CTYPE_STRUCT && (shape.size > 16 || is_wide_pointer(shape)));
}

/*
 * Adds the function's parameters to the scope. In code built with -O0, DWARF locates each parameter
 * in the stack slot that the prologue will copy it to. A probe after the prologue could be at the
 * top of a loop, and fire many times for one call. So the probe stays on the entry, and the
 * parameters are located by the calling convention.
 */
static int add_params(struct reader *reader, Dwarf_Die *declaration, struct call_layout *layout)
{
	die__for_each_child(die, declaration) {
		struct variable param = variable_of(die), passed = param;
		bool in_frame;

		/* Parameters after a template parameter pack cannot be located by position. */
		layout->lost |= dwarf_tag(die) == DW_TAG_GNU_formal_parameter_pack;
		if (!param.param)
			continue;
		call_layout__next(layout, &passed);
		if (reader->is_go && !reader->has_go_result && is_go_result(die)) {
			reader->scope->result = param.type;
			reader->has_go_result = true;
		}
		in_frame = locate_param(reader, &reader->instance->die, die, &param);
		layout->lost |= reader->is_rust && !rust_follows_c(&param, in_frame, &passed);
		/* Go lists results as parameters too, and calls unnamed ones ~r0, ~r1 and so on. */
		if (!param.name || text__after(param.name, "~r"))
			continue;
		if (reader->follows_abi && !(reader->is_rust && layout->lost) &&
		    (in_frame || (reader->public && param.at.base == FETCH_MISSING)))
			param = passed;
		else if (reader->on_entry && in_frame)
			forget_place(&param, NO_FRAME_YET);
		if (vec__append(&reader->scope->variables, param))
			return -ENOMEM;
	}
	return 0;
}

static int add_locals(const struct reader *reader, Dwarf_Die *block, int depth)
{
	const struct location_context *context = &reader->context;

	die__for_each_child(die, block) {
		struct variable local;

		if (dwarf_tag(die) != DW_TAG_variable || dwarf_hasattr(die, DW_AT_declaration) ||
		    dwarf_hasattr_integrate(die, DW_AT_artificial) || !dwarf_diename(die))
			continue;
		local = variable_of(die);
		if (location__find(context, die, &local) && reader->on_entry)
			forget_place(&local, NO_FRAME_YET);
		if (vec__append(&reader->scope->variables, local))
			return -ENOMEM;
	}
	die__for_each_child(die, block) {
		if (dwarf_tag(die) == DW_TAG_lexical_block && depth < CTYPE_DEPTH_MAX &&
		    dwarf_haspc(die, context->addr - context->info->bias) > 0)
			return add_locals(reader, die, depth + 1);
	}
	return 0;
}

int scope__from_dwarf(struct scope *scope, struct image *image, const struct place *place,
		      struct error *err)
{
	struct debuginfo *info = image__debuginfo(image);
	struct reader reader = { .scope = scope };
	struct call_layout layout;
	Dwarf_Die origin, unit;
	size_t len;

	if (info && debuginfo__list(info, err))
		return error__code(err);
	reader.instance =
		info ? place->instance ?: debuginfo__function_at(info, place->addr) : NULL;
	if (!reader.instance)
		return 0;
	origin = die__origin(&reader.instance->die);
	/* DWARF from an assembler lists functions, but not their parameters or return types. */
	if (!dwarf_diecu(&origin, &unit, NULL, NULL) ||
	    dwarf_srclang(&unit) == DW_LANG_Mips_Assembler)
		return 0;
	*scope = (struct scope){ .function = dwarf_diename(&origin) ?: "the function",
				 .result = ctype__of_die(&origin),
				 .info = info,
				 .unit = unit,
				 .addr = place->addr };
	reader.context =
		(struct location_context){ info, place->addr, instance__host(reader.instance) };
	reader.on_entry = reader.context.host->entry == place->addr;
	/* Exclude Rust closures, whose parameter lists omit the captured variables. */
	reader.is_rust = dwarf_srclang(&unit) == DW_LANG_Rust && *scope->function != '{';
	reader.follows_abi =
		reader.on_entry && !place->inlined &&
		(die__is_c(&origin) || die__is_cxx(&origin) || reader.is_rust) &&
		func_symbol__piece(place->function.name ?: "", &len) == FUNCTION_WHOLE &&
		die__number(&origin, DW_AT_calling_convention, DW_CC_normal) == DW_CC_normal;
	reader.public = dwarf_hasattr_integrate(&origin, DW_AT_external);
	reader.is_go = dwarf_srclang(&unit) == DW_LANG_Go;
	layout = call_layout__start(scope->result);
	if (reader.is_rust)
		layout.lost = !rust_result_is_plain(scope->result);
	if (add_params(&reader, &origin, &layout) || add_locals(&reader, &reader.instance->die, 0))
		return error__nomem(err);
	return 0;
}

static bool find_in_unit(const struct scope *scope, Dwarf_Die *unit, const char *name,
			 bool public_only, struct variable *variable)
{
	const struct location_context context = { .info = scope->info, .addr = scope->addr };

	die__for_each_child(die, unit) {
		if (dwarf_tag(die) == DW_TAG_variable && !dwarf_hasattr(die, DW_AT_declaration) &&
		    die__is_named(die, name) &&
		    (!public_only || dwarf_hasattr_integrate(die, DW_AT_external))) {
			*variable = variable_of(die);
			location__find(&context, die, variable);
			return true;
		}
	}
	return false;
}

bool scope__find_static(const struct scope *scope, const char *name, struct variable *variable)
{
	Dwarf_Die own = scope->unit;

	if (find_in_unit(scope, &own, name, false, variable))
		return true;
	debuginfo__for_each_unit(unit, scope->info) {
		if (find_in_unit(scope, &unit.die, name, true, variable))
			return true;
	}
	return false;
}
