/* SPDX-License-Identifier: GPL-2.0 */
/* What a command is. Each defines itself, with COMMAND(), in its own file. */
#ifndef QC_CLI_COMMAND_H
#define QC_CLI_COMMAND_H

#include "base/value.h"
#include "base/text.h"

#define MAX_OPTIONS 24
#define MAX_OPERANDS 256

/**
 * struct option_spec - one option of one command
 * @name: without the dashes
 * @letter: or 0
 * @value: what help calls its value, or NULL for a switch. Completion knows
 *	FILE, CMD and INTERFACE, and a PCT may end in a percent sign
 * @help: one line
 * @least: its smallest number
 * @most: its largest, or 0 if the value is no number
 * @whole: the number has no fraction
 * @repeats: it may be given several times; arguments.each then has them all
 */
struct option_spec {
	const char *name;
	char letter;
	const char *value;
	const char *help;
	double least;
	double most;
	bool whole;
	bool repeats;
};

#define A_YEAR (365.0 * 24 * 3600)
#define SECONDS_OPTION(name, help)               \
	{                                        \
		name, 0, "S", help, 0.01, A_YEAR \
	}

/**
 * struct arguments - a command line; arrays go by the command's option ids
 * @option: as typed, "" for a switch, or NULL
 * @number: of those that take one
 * @each: the values of the one option that repeats
 * @nr_each: how many
 * @operand: up to a NULL
 * @operands: how many
 * @before_dashes: how many of them came before any "--"
 * @json: --json
 * @help: --help
 */
struct arguments {
	const char *option[MAX_OPTIONS];
	double number[MAX_OPTIONS];
	const char *each[MAX_OPERANDS];
	unsigned int nr_each;
	const char *operand[MAX_OPERANDS + 1];
	unsigned int operands;
	unsigned int before_dashes;
	bool json;
	bool help;
};

struct command {
	const char *name;
	const char *operands;
	const char *summary;
	const char *details;
	/* Besides --json and --help, and up to the first without a name. */
	struct option_spec options[MAX_OPTIONS];
	unsigned int min_operands;
	unsigned int max_operands;
	/* Returns an enum qc_status, or -1 after filling @err. */
	int (*run)(const struct arguments *args, struct qc_error *err);
};

/* The linker gathers these into the one table that drives dispatch and help. */
#define COMMAND(id)                                                            \
	static const struct command id##_command;                              \
	static const struct command *id##_entry                                \
		__attribute__((used, section("qc_commands"))) = &id##_command; \
	static const struct command id##_command

/* In the order of their files' names. */
extern const struct command *const commands[] __asm__("__start_qc_commands");
extern const struct command *const commands_end[] __asm__("__stop_qc_commands");

/* @argv starts at the command's name. */
int parse_arguments(struct arguments *args, const struct command *command, int argc, char **argv,
		    struct qc_error *err);
void print_options(const struct command *command);

static inline double number_or(const struct arguments *args, unsigned int id, double otherwise)
{
	return args->option[id] ? args->number[id] : otherwise;
}

/* One line on stderr. */
qc_printf(1, 2) void say(const char *format, ...);

#endif /* QC_CLI_COMMAND_H */
