/* The environment that makes a build's compilers come to stats-launch. */
#ifndef WRAP_INTERCEPTION_H
#define WRAP_INTERCEPTION_H

#include "base/error.h"
#include "base/words.h"

/* What the user asked of every compile. Each word may begin with "LANGUAGE=". */
typedef struct {
    Words flags, compilers, measured;
    /* In microseconds; NULL for the compiler's own. */
    const char *granularity;
    /* Turn no compiler's reports on. */
    bool is_jobs_only;
    /* Keep what is done only for a cold cache out of the compiles. */
    bool is_steady;
    /* Reach, through the environment, compilers that are not caught. */
    bool reaches_uncaught;
    /* Keep only what the build writes itself, or runs through stats-launch. */
    bool catches_nothing;
} CompileOptions;

typedef struct {
    Words environment, command;
    /* Compilers are caught by their names. Otherwise only those that stats-launch is given are. */
    bool catches;
    /* The first --compiler or --measure, as an absolute path; or NULL. */
    const char *chosen;
    /* Of the build that is running, as VARIABLE_SHARED and VARIABLE_PAD have them. */
    const char *shared, *pad;
    /* Its log of commands, or NULL. */
    const char *command_log;
    int log_descriptor;
    Arena arena;
} Interception;

/* Makes our environment and `command` into the build's. Release it whether or not this fails. */
bool interception_init(Interception *interception, const CompileOptions *options,
                       char *const *command, Error *error);
/* Sends what follows into a repetition's directory, which must be empty. */
bool interception_begin_run(Interception *interception, const char *directory, Error *error);
/* Warns of an option that no compile used. Fails if a compiler that was named never came to be. */
bool interception_check_run(Interception *interception, Error *error);
/* From now on, a straggler is not measured. */
void interception_end_run(Interception *interception);
void interception_release(Interception *interception);

#endif
