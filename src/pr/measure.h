/* Measuring two commits: one build of each and a replay, or else repeated builds. */
#ifndef PR_MEASURE_H
#define PR_MEASURE_H

#include "pr/steps.h"

#define TOO_LITTLE_REPLAYED "too little could be replayed; repeating the whole builds instead"

typedef struct {
    /* What to compare. */
    const char *sides[SIDE_COUNT];
    /* How the head's build failed, or NULL. What it compiled until then can still be compared. */
    const char *head_failure;
    /* The sides are the rounds of a replay, and that left some jobs out. */
    bool is_replayed, is_incomplete;
} Measured;

bool measure_will_replay(const Bench *bench);
/* Has the tools check the options that the recipe gives them. */
bool measure_check_options(const Bench *bench, const Config *config, Error *error);

/* These give ENDING_FAILED, with the error set, for a head that cannot even start its build. */

/* Builds the two compilers, if the recipe has a toolchain. */
Ending measure_build_toolchains(Bench *bench, Error *error);
/* Writes into the directory of that number in the bench's data. */
Ending measure_config(const Bench *bench, const Config *config, size_t number, Measured *measured,
                      Error *error);

/* Replays the two collected builds that `measured` names into `output`, and has it name the rounds
 * instead. ENDING_FAILED asks for whole builds. */
Ending measure_replay(const Bench *bench, const char *output, Measured *measured, Error *error);

/* "NAME: " for messages, or "" if it has no name. */
const char *config_prefix(const Config *config, Arena *arena);

#endif
