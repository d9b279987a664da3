/* Working out which jobs of a build that has ended waited for which, by the files that they read
 * and wrote. */
#ifndef WRAP_DEPENDENCIES_H
#define WRAP_DEPENDENCIES_H

#include "compile/compile.h"
#include "wrap/commands.h"

/* The caller sets the first two, and zeroes the rest. */
typedef struct {
    /* Microseconds since 1970. */
    int64_t build_start;
    const Commands *commands;
    /* Lists of the jobs that wrote a file, under each thing that it may be known by. */
    Map writers;
    /* By path: each file that a job read, and the fresh interface files of each directory. */
    Map files, directories;
    /* A set of the commands and archives that have been described, by ID. */
    Map described;
    Arena arena;
} Dependencies;

typedef struct Dependent Dependent;

/* Takes in a job that succeeded, whose inputs have been listed. */
const Dependent *dependencies_add(Dependencies *dependencies, Compile *compile,
                                  const Manifest *manifest);
/* Once all have been: a job's SETTING_NEEDS, which lasts as long as these. */
const char *dependencies_describe(Dependencies *dependencies, const Dependent *job);
void dependencies_release(Dependencies *dependencies);

#endif
