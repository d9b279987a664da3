/* The compiles that ran in every repetition of both sides, each with all of its jobs. */
#ifndef JUDGE_COMPILES_H
#define JUDGE_COMPILES_H

#include "judge/comparison.h"
#include "merge/repetitions.h"

/* On each side, the jobs of one identity, or of a regrouped Swift module. Some may not be counted.
 */
typedef struct {
    const Job *first[SIDE_COUNT], *end[SIDE_COUNT];
    bool is_swift;
} Recurrence;

typedef struct {
    const Repetitions *sides;
    bool skips_doubtful;
    VECTOR(Recurrence) list;
    /* By series: those to read. The caller sets it. */
    const bool *is_wanted;
    Measurements measurements;
    Buffer scratch;
} Compiles;

void compiles_init(Compiles *compiles, const Repetitions sides[SIDE_COUNT], bool skips_doubtful);
void compiles_release(Compiles *compiles);

/* `run` counts the old side's repetitions and then the new side's. */
typedef void RunVisitor(size_t run, const Measurements *measurements, void *context);
/* Visits each counted job of one compile. */
bool compiles_read(Compiles *compiles, size_t index, RunVisitor *visit, void *context,
                   Error *error);

#endif
