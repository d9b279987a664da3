/* The commits that a search has built. Each stays for later pairs, while the disk has room. */
#ifndef HISTORY_BUILDS_H
#define HISTORY_BUILDS_H

#include "base/map.h"
#include "pr/steps.h"

typedef struct {
    /* Its directories' name, which has the same length for all. */
    const char *name;
    /* What the recipe's toolchain built, and the collected build. NULL until they are there. */
    const char *compiler, *collection;
    unsigned last_use;
} Built;

/* The caller sets the first group, and zeroes the rest. */
typedef struct {
    /* Its base is what a toolchain compiles, unless there is a workload. */
    const Bench *bench;

    const Config *config;
    const char *area;
    Map by_commit;
    VECTOR(Built *) list;
    unsigned uses, config_count;
    uintmax_t largest_bytes;
} Builds;

/* Forgets the builds so far, but not their toolchains. */
void builds_use_config(Builds *builds, const Config *config);
/* Finds or adds a commit. The last two that were asked for are never deleted to make room. */
Built *builds_find(Builds *builds, const char *commit);
/* Sets `failed` for ENDING_FAILED, and the error for ENDING_TROUBLE. */
Ending builds_make(Builds *builds, const char *commit, Step *failed, Error *error);
void builds_release(Builds *builds);

#endif
