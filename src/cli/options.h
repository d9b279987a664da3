/* Command lines, described by tables that also give the help text. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/amount.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

/* Some named alternatives: `count` structs of `size` bytes, each beginning with its name. */
typedef struct {
    const void *items;
    size_t count, size;
} Choices;

#define CHOICES(array) {(array), COUNT_OF(array), sizeof((array)[0])}

typedef struct {
    const char *name;
    char letter;          /* or 0 */
    const char *argument; /* its name in the help; NULL for a flag */
    const char *help;
    /* The argument must be one of these, if there are any. The first is the default. */
    Choices choices;
} Option;

/* What the user gave for one option. */
typedef struct {
    const Option *option;
    /* Each argument, in order; "" each time for a flag. */
    VECTOR(const char *) values;
} Given;

typedef struct {
    const Option *options;
    size_t count;
    /* One for each option, filled by parsing. */
    Given *given;
} OptionGroup;

/* As the first word, it asks a tool to check the rest of its command line and do nothing else. */
#define ONLY_CHECK_WORD "--only-check-options"

/* Takes that word off the line, if it is there. */
bool options_take_only_check(int *argc, char ***argv);
/* Ends the line at the first "--", and gives what follows; NULL if there is none. */
char **options_take_command(int *argc, char **argv);
/* Reads options from anywhere on the line, leaving the operands at the end from `*first_operand`.
 * The error is the first mistake; the options after it are still read. */
bool options_parse(const OptionGroup *groups, size_t count, int argc, char **argv,
                   int *first_operand, Error *error);
void options_print(FILE *out, const OptionGroup *group);
void options_release(const OptionGroup *group);

/* The last argument, or NULL if the option was not given. */
const char *option_text(const Given *given);
/* The alternative that was chosen. */
const void *option_choice(const Given *given);
/* These leave the result as it is if the option was not given. */
bool option_number(const Given *given, unsigned least, unsigned most, unsigned *value,
                   Error *error);
bool option_duration(const Given *given, Amount *seconds, Error *error);
bool option_percent(const Given *given, const char *expected, Amount *percent, Error *error);
/* Words an error about the option's argument, and gives false. */
bool option_fail(const Given *given, const char *expected, Error *error);

#endif
