/* Finding the files that some INPUTs hold, and the repetition of each. */
#ifndef LOAD_WALK_H
#define LOAD_WALK_H

#include "input/input_file.h"
#include "input/inputs.h"

typedef struct {
    /* Ordered by path. Those of each archive follow, when that has been walked. */
    VECTOR(InputFile) files;
    VECTOR(InputRun *) runs;
    VECTOR(const char *) warnings;
    /* If set, counts the files as they are found. */
    atomic_size_t *tally;

    /* For each INPUT that is a file below the root, the way to it from there. */
    const char **ways;
    Arena arena;
} Walk;

/* Release the walk whether or not these fail. `tally` may be NULL. */
bool walk_inputs_counting(Walk *walk, const Inputs *inputs, atomic_size_t *tally, Error *error);
bool walk_inputs(Walk *walk, const Inputs *inputs, Error *error);
/* Adds the members of a named file that proved to be an archive, as if it were their directory. */
bool walk_bundle(Walk *walk, const Inputs *inputs, size_t file, Bundle *bundle, Error *error);
/* Adds a file once more, as if it had been named. */
void walk_name_again(Walk *walk, size_t file);
void walk_release(Walk *walk);

#endif
