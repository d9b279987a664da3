/* The main of a tool that reads stats: the common options, and the registry that they set up. */
#ifndef CLI_TOOL_H
#define CLI_TOOL_H

#include "cli/options.h"
#include "load/load.h"
#include "merge/repetitions.h"

typedef enum {
    COMMON_OUTPUT,
    COMMON_JOBS,
    COMMON_SELECT_STAT,
    COMMON_EXCLUDE_STAT,
    COMMON_SELECT_MODULE,
    COMMON_EXCLUDE_TIMERS,
    COMMON_RULES,
    COMMON_ROOT,
    COMMON_KEEP_GOING,
    COMMON_OPTION_COUNT
} CommonOption;

/* One run of a tool. */
typedef struct {
    Given *common;
    /* One for each of the tool's own options. */
    Given *own;
    const char *const *operands;
    size_t operand_count;
    /* What follows "--", for a tool that takes a command; otherwise NULL. */
    char **command;
    /* It is to check its command line, and do nothing else. */
    bool only_checks;

    Policy policy;
    Registry *registry;
    LoadOptions load;
    char *root;
    /* Printed if the tool gives STATUS_TROUBLE, unless it is empty. */
    Error error;
} Invocation;

typedef struct {
    const char *name;
    /* The help's opening and closing paragraphs. */
    const char *synopsis, *statuses;
    const Option *options;
    size_t option_count;
    bool takes_command;
    /* `run` heeds `only_checks`. */
    bool can_only_check;
    /* Gives the exit status. */
    int (*run)(Invocation *invocation);
} Tool;

int tool_main(const Tool *tool, int argc, char **argv);

/* Reads some of the operands into a build, which the caller has initialised. */
bool invocation_load(Invocation *invocation, Build *build, const char *const *paths, size_t count,
                     bool are_runs);
/* Settles a build's repetitions and warns of its gaps. Fails if no job counts. Release the
 * repetitions whether or not this fails. */
bool invocation_settle(Invocation *invocation, Repetitions *repetitions, Build *build,
                       unsigned divide_by);
/* Compiles each argument of an option. */
bool invocation_patterns(Invocation *invocation, const Given *given, Patterns *patterns);
/* Reads --by into `keys`, which is left as it is if the option was not given. */
bool invocation_keys(Invocation *invocation, const Given *by, Keys *keys);

/* Warns about a module or file. Any part but the reason may be NULL or empty. */
void message_about_work(const char *module, const char *file, const char *reason,
                        const char *detail);

#endif
