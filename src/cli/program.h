/* The main of every tool: its command line, help and errors. tool.h adds to it for reading stats.
 */
#ifndef CLI_PROGRAM_H
#define CLI_PROGRAM_H

#include "cli/options.h"

typedef struct {
    /* One for each of the program's options. */
    Given *given;
    /* Those for its shared options, which follow them. */
    Given *shared;
    /* Those for its common options. */
    Given *common;
    const char *const *operands;
    size_t operand_count;
    /* What follows "--", for a program that takes a command; otherwise NULL. */
    char **command;
    /* It is to check its command line, and do nothing else. */
    bool only_checks;
    /* Printed if the program gives STATUS_TROUBLE, unless it is empty. */
    Error error;
    const void *context; /* the program's */
} CommandLine;

typedef struct {
    const Option *options;
    size_t count;
} OptionTable;

typedef struct {
    const char *name;
    /* The help's opening and closing paragraphs. */
    const char *synopsis, *statuses;
    const Option *options;
    size_t option_count;
    /* More options, which another program has too, or NULL. */
    const OptionTable *shared;
    /* More again, which the help lists apart, with --help itself. */
    OptionTable common;
    bool takes_command;
    /* A write that fails ends in status 2, not in a signal, unless a command would inherit that. */
    bool survives_failed_writes;
    /* `run` heeds `only_checks`. */
    bool can_only_check;
    /* Gives the exit status. */
    int (*run)(CommandLine *line);
    /* If set, it is called in place of `run` when the options cannot be parsed. */
    void (*refuse)(const CommandLine *line);
    const void *context;
} Program;

/* Parses the command line, and answers --help and --version or runs the program. */
int program_main(const Program *program, int argc, char **argv);

#endif
