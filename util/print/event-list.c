// SPDX-License-Identifier: GPL-2.0-only
#include "util/print/event-list.h"

#include <event-parse.h>

#include "util/base/put.h"
#include "util/print/escape.h"

/* The names of the flags, indexed by bit number. */
static const char *const sample_bits[] = {
	"IP",
	"TID",
	"TIME",
	"ADDR",
	"READ",
	"CALLCHAIN",
	"ID",
	"CPU",
	"PERIOD",
	"STREAM_ID",
	"RAW",
	"BRANCH_STACK",
	"REGS_USER",
	"STACK_USER",
	"WEIGHT",
	"DATA_SRC",
	"IDENTIFIER",
	"TRANSACTION",
	"REGS_INTR",
	"PHYS_ADDR",
	"AUX",
	"CGROUP",
	"DATA_PAGE_SIZE",
	"CODE_PAGE_SIZE",
	"WEIGHT_STRUCT",
	NULL,
};
static const char *const read_bits[] = {
	"TOTAL_TIME_ENABLED", "TOTAL_TIME_RUNNING", "ID", "GROUP", "LOST", NULL,
};
static const char *const branch_bits[] = {
	"USER",	    "KERNEL",	 "HV",	      "ANY",	  "ANY_CALL",	"ANY_RETURN", "IND_CALL",
	"ABORT_TX", "IN_TX",	 "NO_TX",     "COND",	  "CALL_STACK", "IND_JUMP",   "CALL",
	"NO_FLAGS", "NO_CYCLES", "TYPE_SAVE", "HW_INDEX", "PRIV_SAVE",	"COUNTERS",   NULL,
};

struct member {
	const char *name;
	u64 value;
	bool hex;
	const char *const *bits;
};

static void add_bits(const char *const *names, u64 value, struct buf *out)
{
	for (int bit = 0; names[bit]; bit++) {
		if (!(value >> bit & 1))
			continue;
		value &= ~(1ULL << bit);
		buf__printf(out, "%s%s", names[bit], value ? "|" : "");
	}
	if (value)
		buf__printf(out, "%#" PRIx64, value);
}

#define DECIMAL(field)                               \
	{                                            \
		.name = #field, .value = attr->field \
	}
#define HEX(field)                                                \
	{                                                         \
		.name = #field, .value = attr->field, .hex = true \
	}
#define BITS(field, list)                                            \
	{                                                            \
		.name = #field, .value = attr->field, .bits = (list) \
	}

void attr__add(const struct perf_event_attr *attr, const char *equals, struct buf *out)
{
	const struct member members[] = {
		DECIMAL(type),
		DECIMAL(size),
		HEX(config),
		{ .name = "{ sample_period, sample_freq }", .value = attr->sample_period },
		BITS(sample_type, sample_bits),
		BITS(read_format, read_bits),
		DECIMAL(disabled),
		DECIMAL(inherit),
		DECIMAL(pinned),
		DECIMAL(exclusive),
		DECIMAL(exclude_user),
		DECIMAL(exclude_kernel),
		DECIMAL(exclude_hv),
		DECIMAL(exclude_idle),
		DECIMAL(mmap),
		DECIMAL(comm),
		DECIMAL(freq),
		DECIMAL(inherit_stat),
		DECIMAL(enable_on_exec),
		DECIMAL(task),
		DECIMAL(watermark),
		DECIMAL(precise_ip),
		DECIMAL(mmap_data),
		DECIMAL(sample_id_all),
		DECIMAL(exclude_host),
		DECIMAL(exclude_guest),
		DECIMAL(exclude_callchain_kernel),
		DECIMAL(exclude_callchain_user),
		DECIMAL(mmap2),
		DECIMAL(comm_exec),
		DECIMAL(use_clockid),
		DECIMAL(context_switch),
		DECIMAL(write_backward),
		DECIMAL(namespaces),
		DECIMAL(ksymbol),
		DECIMAL(bpf_event),
		DECIMAL(aux_output),
		DECIMAL(cgroup),
		DECIMAL(text_poke),
		DECIMAL(build_id),
		DECIMAL(inherit_thread),
		DECIMAL(remove_on_exec),
		DECIMAL(sigtrap),
		{ .name = "{ wakeup_events, wakeup_watermark }", .value = attr->wakeup_events },
		DECIMAL(bp_type),
		{ .name = "{ bp_addr, config1 }", .value = attr->config1, .hex = true },
		{ .name = "{ bp_len, config2 }", .value = attr->config2, .hex = true },
		BITS(branch_sample_type, branch_bits),
		HEX(sample_regs_user),
		DECIMAL(sample_stack_user),
		DECIMAL(clockid),
		HEX(sample_regs_intr),
		DECIMAL(aux_watermark),
		DECIMAL(sample_max_stack),
		DECIMAL(aux_sample_size),
		DECIMAL(sig_data),
	};
	const char *comma = "";

	for (const struct member *member = members; member < members + ARRAY_SIZE(members);
	     member++) {
		if (!member->value)
			continue;
		buf__printf(out, "%s%s%s", comma, member->name, equals);
		if (member->bits)
			add_bits(member->bits, member->value, out);
		else
			buf__printf(out, member->hex ? "%#" PRIx64 : "%" PRIu64, member->value);
		comma = ", ";
	}
}

static void add_trace_fields(const struct data_event *event, struct buf *out)
{
	const struct tep_format_field *field = event->format ? event->format->format.fields : NULL;

	if (event->attr.type != PERF_TYPE_TRACEPOINT)
		put__text(out, "(not a tracepoint)");
	else
		put__text(out, field ? "trace_fields: " : "(no trace field)");
	for (; field; field = field->next) {
		escape__terminal(out, field->name);
		put__text(out, field->next ? "," : "");
	}
}

static void add_event(const struct data_event *event, const struct event_list_conf *conf,
		      struct buf *out)
{
	escape__terminal(out, event->name);
	if (conf->verbose) {
		put__text(out, ": ");
		attr__add(&event->attr, ": ", out);
	} else if (conf->frequency) {
		buf__printf(out, ": sample_%s=%llu", event->attr.freq ? "freq" : "period",
			    event->attr.sample_period);
	}
	if (conf->trace_fields) {
		put__text(out, conf->verbose || conf->frequency ? ", " : ": ");
		add_trace_fields(event, out);
	}
}

void event_list__add(const struct data_events *events, const struct event_list_conf *conf,
		     struct buf *out)
{
	vec__for_each(pos, &events->list) {
		const struct data_event *event = *pos, *leader = event->leader;
		bool grouped = conf->groups && leader->nr_members > 1;

		if (grouped && event == leader) {
			escape__terminal(out, leader->group_name ?: "");
			put__text(out, "{");
		}
		add_event(event, conf, out);
		if (grouped)
			put__text(out, event->index + 1 < leader->index + leader->nr_members ?
					       "," :
					       "}\n");
		else
			put__text(out, "\n");
	}
}
