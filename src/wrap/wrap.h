/* Running a build several times, each with a directory of its own for the compilers' stats. */
#ifndef WRAP_WRAP_H
#define WRAP_WRAP_H

#include "wrap/collection.h"
#include "wrap/interception.h"

typedef struct {
    char *const *command;
    const char *directory;
    CollectMode mode;
    unsigned repeats, warmups;
    /* A shell command to run before every build, or NULL. */
    const char *prepare;
    CompileOptions compiles;
    /* Record with perf, and give `perf record` these flags too. */
    bool uses_perf;
    Words perf_flags;
    /* Canonical, or NULL for the working directory. */
    const char *root;
} WrapOptions;

/* Reports its own errors, and gives the exit status: the build's, if that failed. Where we were
 * asked to stop, `interruption` gets the signal, for the caller to end by. */
int wrap_build(const WrapOptions *options, int *interruption);

#endif
