/* Deciding which repetitions and jobs of a build count, and listing what does not. */
#ifndef MERGE_REPETITIONS_H
#define MERGE_REPETITIONS_H

#include "base/map.h"
#include "model/build.h"

typedef enum {
    GAP_FAILED,   /* counted if it failed in every repetition, since its time was spent */
    GAP_SKIPPED,  /* a damaged file */
    GAP_MISSING,  /* absent from some repetitions, and left out of all */
    GAP_UNEVEN,   /* counted, though --divide-by does not divide its number as it does others' */
    GAP_REUSED,   /* counted, though it generated no code */
    GAP_NO_STATS, /* counted, though it lacks its passes */
    GAP_RUN_FAILED,
    GAP_RUN_DROPPED,
} GapKind;

/* Work that the build's figures lack. */
typedef struct {
    GapKind kind;
    const Job *job;
    size_t count; /* of jobs in one repetition */
    /* Our own words. The job's note may say more, in anyone's. */
    const char *reason;
} Gap;

typedef struct {
    Build *build;
    /* The numbers of the complete repetitions. A job's `sample` is an index into them. */
    VECTOR(unsigned) runs;
    /* How many repetitions each sample holds, where they could not be told apart; otherwise 1. */
    unsigned divisor;
    /* No job occurs as often as the divisor says. */
    bool lacks_repetitions;
    /* A set of producers and samples in which some job was not asked for its report. */
    Map unreported;
    VECTOR(Gap) gaps;
    Arena arena;
} Repetitions;

/* Sets each job's `is_counted` and `sample`. `divide_by` is 1 unless the user gave it. There may
 * be no complete repetition. Release the result whether or not this fails. */
bool repetitions_settle(Repetitions *repetitions, Build *build, unsigned divide_by, Error *error);
/* Settles again, without the repetitions whose numbers `other` lacks. */
void repetitions_keep_shared(Repetitions *repetitions, const Repetitions *other);
bool repetitions_have(const Repetitions *repetitions, unsigned run);
/* False if a sample lacks the passes of some of a producer's jobs, which other samples have. */
bool repetitions_have_passes(const Repetitions *repetitions, const char *producer, size_t sample);
void repetitions_release(Repetitions *repetitions);

static inline size_t repetitions_count(const Repetitions *repetitions)
{
    return repetitions->runs.count * repetitions->divisor;
}

#endif
