/* The main of a tool that reads no stats, and so has none of tool.h's common options. */
#ifndef CLI_PROGRAM_H
#define CLI_PROGRAM_H

#include "cli/options.h"

typedef struct {
    /* One for each of the program's options. */
    Given *given;
    /* Those for its shared options, which follow them. */
    Given *shared;
    const char *const *operands;
    size_t operand_count;
    /* What follows "--", for a program that takes a command; otherwise NULL. */
    char **command;
    /* It is to check its command line, and do nothing else. */
    bool only_checks;
    /* Printed if the program gives STATUS_TROUBLE, unless it is empty. */
    Error error;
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
    bool takes_command;
    /* `run` heeds `only_checks`. */
    bool can_only_check;
    /* Gives the exit status. */
    int (*run)(CommandLine *line);
    /* If set, it is called in place of `run` when the options cannot be parsed. */
    void (*refuse)(const CommandLine *line);
} Program;

/* Parses the command line, and answers --help and --version or runs the program. */
int program_main(const Program *program, int argc, char **argv);

/* Prints the help, listing both groups of options, or else the version. */
bool program_print_about(const Program *program, const OptionGroup groups[2], bool is_help,
                         Error *error);

#endif
