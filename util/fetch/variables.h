/* SPDX-License-Identifier: GPL-2.0-only */
/* The variables that a probe can see at one place, and where their values are. */
#ifndef UTIL_FETCH_VARIABLES_H
#define UTIL_FETCH_VARIABLES_H

#include "util/fetch/ctype.h"
#include "util/fetch/fetch.h"
#include "util/image/places.h"

struct btf_type;

struct variable {
	const char *name;
	struct ctype type;
	struct probe_fetch at; /* gives its address if it is @in_memory, and else its value */
	bool in_memory;
	bool has_upper; /* bytes 8 to 15 of a value are in the register @upper */
	u8 upper;
	bool param;
	const char *missing; /* why, with FETCH_MISSING */
};

struct scope {
	const char *function; /* NULL if nothing describes the place */
	/* The parameters in order, then the locals, outermost first. */
	VEC(struct variable) variables;
	struct ctype result;
	bool is_marker;		/* its variables are the arguments of a USDT marker */
	bool on_c_entry;	/* the parameters are where the C calling convention puts them */
	struct debuginfo *info; /* with @unit, where static variables are looked for; or NULL */
	Dwarf_Die unit;
	u64 addr;
	struct arena names;
};

/* These leave scope->function NULL, and succeed, where their source says nothing of the place. */
int scope__from_dwarf(struct scope *scope, struct image *image, const struct place *place,
		      struct error *err);
int scope__from_btf(struct scope *scope, const struct btf *btf, const struct place *place,
		    struct error *err);
/* The same, where the function's type has been found already. */
int scope__from_prototype(struct scope *scope, const struct btf *btf,
			  const struct btf_type *prototype, const struct place *place,
			  struct error *err);
/* Adds the arguments of the system call whose wrapper starts at @place, in place of its own. */
int scope__unwrap_syscall(struct scope *scope, const struct btf *btf, const struct place *place,
			  struct error *err);

/* Looks among the variables, and then for a static or global one. */
bool scope__find(const struct scope *scope, const char *name, struct variable *variable);
bool scope__find_static(const struct scope *scope, const char *name, struct variable *variable);
void scope__exit(struct scope *scope);

/* Hands out the registers and stack slots of a call, to each parameter in turn. */
struct call_layout {
	u32 registers, floats, stack;
	bool lost; /* after a parameter whose rules are not known here */
};

struct call_layout call_layout__start(struct ctype result);
/* Says where @param, of which only the type is read, is on entry. */
void call_layout__next(struct call_layout *layout, struct variable *param);
void variable__place_result(struct variable *result);

#endif
