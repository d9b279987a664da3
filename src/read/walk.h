/* Finding the files that some INPUTs hold, and the repetition of each. */
#ifndef READ_WALK_H
#define READ_WALK_H

#include "model/run_marker.h"

/* One repetition, as one INPUT holds it. */
typedef struct {
    size_t input;
    unsigned number;
    /* It is a run-N directory, and not just the files of an INPUT. */
    bool is_directory;
    bool is_marked;
    RunMarker marker;
} InputRun;

typedef struct {
    const char *path;
    /* Its path below the root, less run-N. */
    const char *relative;
    const InputRun *run;
    /* Given as an INPUT, and not found by walking. */
    bool is_named;
} InputFile;

typedef struct {
    const char *const *paths;
    size_t count;
    /* Each INPUT is a repetition. */
    bool are_runs;
    /* Canonical, or NULL for each INPUT's own. */
    const char *root;
} Inputs;

typedef struct {
    VECTOR(InputFile) files; /* ordered by path */
    VECTOR(InputRun *) runs;

    Arena arena;
} Walk;

/* Release the walk whether or not this fails. */
bool walk_inputs(Walk *walk, const Inputs *inputs, Error *error);
void walk_release(Walk *walk);

#endif
