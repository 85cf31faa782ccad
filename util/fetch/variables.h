/* SPDX-License-Identifier: GPL-2.0-only */
/* A scope is the set of variables that a probe can see at one place, with their locations. */
#ifndef UTIL_FETCH_VARIABLES_H
#define UTIL_FETCH_VARIABLES_H

#include "util/fetch/ctype.h"
#include "util/fetch/fetch.h"
#include "util/image/places.h"

struct btf_type;

struct variable {
	const char *name;
	struct ctype type;
	struct probe_fetch at; /* fetches the address if @in_memory is set, else the value */
	bool in_memory;
	bool has_upper; /* bytes 8 to 15 of the value are in the register @upper */
	u8 upper;
	bool param;
	const char *missing; /* why there is no value, if at.base is FETCH_MISSING */
};

struct scope {
	const char *function; /* the function's name; NULL if no DWARF or BTF describes it */
	/* The parameters in order, then the local variables from the outermost block inward. */
	VEC(struct variable) variables;
	struct ctype result;
	bool is_marker;		/* the variables are a USDT marker's arguments */
	bool on_c_entry;	/* the parameters are where the C calling convention puts them */
	struct debuginfo *info; /* DWARF to search for static variables, @unit first; or NULL */
	Dwarf_Die unit;
	u64 addr;
	struct arena names;
};

/*
 * Fill in @scope for @place from DWARF or from BTF. If that source does not describe the place,
 * they succeed and leave scope->function NULL. Free the scope with scope__exit().
 */
int scope__from_dwarf(struct scope *scope, struct image *image, const struct place *place,
		      struct error *err);
int scope__from_btf(struct scope *scope, const struct btf *btf, const struct place *place,
		    struct error *err);
/* Like scope__from_btf(), for a function whose BTF @prototype is already known. */
int scope__from_prototype(struct scope *scope, const struct btf *btf,
			  const struct btf_type *prototype, const struct place *place,
			  struct error *err);
/* If @place is a syscall wrapper, replaces the variables in @scope with the syscall's arguments. */
int scope__unwrap_syscall(struct scope *scope, const struct btf *btf, const struct place *place,
			  struct error *err);

/* Finds the variable @name in @scope, or else a static or global one. Returns false if none. */
bool scope__find(const struct scope *scope, const char *name, struct variable *variable);
bool scope__find_static(const struct scope *scope, const char *name, struct variable *variable);
void scope__exit(struct scope *scope);

/* Assigns argument registers and stack slots to a function's parameters, one at a time. */
struct call_layout {
	u32 registers, floats, stack;
	bool lost; /* an earlier parameter is passed by unknown rules, so later ones are too */
};

struct call_layout call_layout__start(struct ctype result);
/* Sets the location on entry of @param, the next parameter, according to its type. */
void call_layout__next(struct call_layout *layout, struct variable *param);
void variable__place_result(struct variable *result);

#endif
