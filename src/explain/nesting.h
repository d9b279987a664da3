/* How much of each pass runs inside each other, going by the stacks of both builds. */
#ifndef EXPLAIN_NESTING_H
#define EXPLAIN_NESTING_H

#include "judge/match.h"

typedef struct {
    const Repetitions *sides;
    JobSet jobs;
} StackSource;

/* Zeroed knows of no pass. */
typedef struct {
    size_t count;
    /* For each pass, the cost of the stacks that have it, in one repetition of each side. */
    double *seen;
    /* The same, for each pair of an inner and an outer pass. */
    double *shared;
} Nesting;

/* Reads the stacks that carry `metric`. Passes are then known by their place in `passes`. */
bool nesting_read(Nesting *nesting, StackSource source, const char *metric,
                  const char *const *passes, size_t count, Error *error);
bool nesting_knows(const Nesting *nesting, size_t pass);
/* The fraction of one pass that lies within another. */
double nesting_inside(const Nesting *nesting, size_t inner, size_t outer);
void nesting_release(Nesting *nesting);

#endif
